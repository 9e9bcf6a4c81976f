"""The quick estimate of the words that push most, against Partition SHAP on the same texts."""

from collections import Counter

import numpy as np

from corpuslens_analyses.methods.explanations import survey
from corpuslens_analyses.methods.explanations.measure import listable
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.attribution import Masking
from corpuslens_analyses.models.predictors import log_odds
from corpuslens_analyses.models.splits import split
from timing import table
from validation.lab import Lab

_DATASETS = ("edos", "stormfront")
_TEXTS = 100
_WORDS = range(4, 11)  # Partition SHAP is slow on longer texts.
_TOP = 8


def against_partition(lab: Lab) -> str:
    columns = ("Dataset", "Texts", "Words estimated", "Pearson's r", f"Shared of the top {_TOP}")
    return table(columns, [_compared(slug, lab) for slug in _DATASETS])


def _compared(slug: str, lab: Lab) -> list[object]:
    dataset = lab.dataset(slug)
    bench = lab.bench([dataset])
    held_out = classifiers.texts_at(bench, dataset, split(bench, dataset).test_side)
    texts = [text for text in held_out if len(text.split()) in _WORDS][:_TEXTS]
    predictor, words = classifiers.predictor_of(bench, dataset), listable(bench, dataset)
    quick = Counter(survey.pushes(bench, predictor, texts, dataset.language, words))

    passages = survey.passages_of(texts, dataset.language)
    maskings = [Masking(one.words, one.separator) for one in passages]
    scores = log_odds(bench, [(predictor, masking.texts) for masking in maskings])
    exact: Counter[str] = Counter()
    for passage, masking, own in zip(passages, maskings, scores, strict=True):
        for tokens, weight in zip(passage.tokens, masking.attribution(own).weights, strict=True):
            exact.update({token: weight for token in tokens if token in words})

    correlation = np.corrcoef(list(quick.values()), [exact[word] for word in quick])[0, 1]
    tops = ({word for word, _ in counted.most_common(_TOP)} for counted in (quick, exact))
    return [slug, len(texts), len(quick), f"{correlation:.2f}", len(set.intersection(*tops))]


FIGURES = {"word-pushes": against_partition}
