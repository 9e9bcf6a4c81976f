"""A dataset's classifier and its n-gram baseline, on that dataset's own test texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpuslens_analyses.auc import auc_of, has_both_sides
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.ngrams import NgramModel, count_ngrams, fit_ngrams
from corpuslens_analyses.models.predictors import Predictor, Scores, log_odds
from corpuslens_analyses.models.splits import split
from corpuslens_analyses.workbench import Workbench, shared


@dataclass(frozen=True, eq=False)
class Tested:
    """A Predictor that has read a test set, and does not read those texts again."""

    model: Predictor
    known: dict[str, float]

    def call(self, bench: Workbench, texts: Sequence[str]) -> Scores:
        scores = self.known
        if new := [text for text in dict.fromkeys(texts) if text not in scores]:
            (read,) = log_odds(bench, [(self.model, new)])
            scores = scores | dict(zip(new, read.tolist(), strict=True))
        return np.array([scores[text] for text in texts])


@shared
def tested_classifier(bench: Workbench, dataset: Dataset) -> Tested:
    """For the analyses that read held-out rows. The first of those are the test set."""
    model = classifiers.predictor_of(bench, dataset)
    texts = classifiers.texts_at(bench, dataset, split(bench, dataset).test)
    (scores,) = log_odds(bench, [(model, texts)])
    return Tested(model, dict(zip(texts, scores.tolist(), strict=True)))


@shared
def baseline(bench: Workbench, dataset: Dataset) -> NgramModel:
    """It learns from the same texts as the classifier."""
    rows = split(bench, dataset).train
    call = classifiers.texts_at(bench, dataset, rows), [dataset.is_abusive[rows]]
    ((model,),) = bench.run(fit_ngrams, [call], "fitting baselines")
    return model


@shared
def trails_baseline(bench: Workbench, dataset: Dataset) -> bool:
    """Whether the interval of the classifier's AUC lies below the baseline's AUC.

    The encoder then reads these texts badly, and the classifier's faults are not the dataset's.
    """
    rows = np.intersect1d(split(bench, dataset).test, classifiers.held_out(bench, dataset))
    texts, truth = classifiers.texts_at(bench, dataset, rows), dataset.is_abusive[rows]
    if not has_both_sides(truth):
        return False
    _, high = auc_of(truth, tested_classifier(bench, dataset).call(bench, texts)).interval
    return high < auc_of(truth, baseline(bench, dataset).log_odds(count_ngrams(texts))).value
