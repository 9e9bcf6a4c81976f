import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from corpuslens_analyses.models import probe
from planted import corpus, dataset_of
from support import make_bench


def test_the_probe_scores_as_a_plain_scikit_learn_model_does(small_encoder, float32):
    frame = corpus(200)
    dataset = dataset_of(frame)
    bench = make_bench(dataset, encoders={"en": str(small_encoder)})
    first, second, test = (
        probe.features(bench, dataset, rows) for rows in np.split(np.arange(200), [100, 160])
    )
    train, labels, texts = probe.stacked([first, second]), dataset.is_abusive[:160], frame["text"]
    words = TfidfVectorizer(min_df=2, sublinear_tf=True).fit(texts[:160])
    model = LogisticRegression(C=4, class_weight="balanced", tol=1e-6)
    model.fit(sparse.hstack([words.transform(texts[:160]), train.vectors]), labels)
    expected = model.decision_function(sparse.hstack([words.transform(texts[160:]), test.vectors]))
    assert probe.probe_scores(train, labels, test) == pytest.approx(expected, abs=0.05)
    from_texts = probe.text_features(bench, "en", list(texts[160:]))
    scores = probe.fit_probe(train, labels).log_odds(from_texts)
    assert scores == pytest.approx(expected, abs=0.05)
