"""The linear models, against scikit-learn's own pipeline."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from corpuslens_analyses.models import linear
from corpuslens_analyses.models.ngrams import count_ngrams, fit_ngrams
from planted import corpus


@given(st.lists(st.text("aB cé😀", max_size=12), min_size=1, max_size=6))
def test_ngram_counts_equal_scikit_learns(texts):
    texts = [*texts, "ab"]
    expected = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5)).fit_transform(texts)
    used = [column for column in count_ngrams(texts).counts.T.toarray().tolist() if any(column)]
    assert sorted(used) == sorted(expected.T.toarray().tolist())


def test_tf_idf_equals_scikit_learns_also_for_rows_without_words():
    counts = np.random.default_rng(0).poisson(0.2, (40, 30)).astype(np.float32)
    counts[[0, 17, 39]] = 0
    train, test = linear.weigh(sparse.csr_matrix(counts[:20]), sparse.csr_matrix(counts[20:]))
    used = counts[:, (counts[:20] > 0).sum(axis=0) >= 2]
    expected = TfidfTransformer(sublinear_tf=True).fit(used[:20]).transform(used).toarray()
    assert sparse.vstack([train, test]).toarray() == pytest.approx(expected, abs=1e-6)


def test_the_baseline_scores_new_texts_as_scikit_learn_does():
    frame = corpus(300)
    texts, labels = frame["text"].tolist(), (frame["label"] == "abusive").to_numpy()
    tests = [*texts[200:], "", "ж"]
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
    plain = make_pipeline(
        grams, LogisticRegression(C=4, class_weight="balanced", solver="newton-cg")
    )
    expected = plain.fit(texts[:200], labels[:200]).decision_function(tests)
    (model,) = fit_ngrams(texts[:200], [labels[:200]])
    assert model.log_odds(count_ngrams(tests)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("tests", [[], [""], ["some words"]])
def test_without_ngrams_the_baseline_gives_the_majority(tests):
    (model,) = fit_ngrams(["", " ", ""], [[True, True, False]])
    assert model.log_odds(count_ngrams(tests)).tolist() == [1.0] * len(tests)
