"""How well each of a dataset's own classes is recognised."""

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.held_out import HeldOut
from corpuslens_analyses.models.ngrams import fit_ngrams
from corpuslens_analyses.models.splits import split
from corpuslens_analyses.result import Result
from corpuslens_analyses.stats import wilson
from corpuslens_analyses.workbench import Workbench

FEWEST_OF_A_CLASS = 10
_MOST_TOLD_APART = 12  # Each class costs one linear model.


class ClassScores(Result):
    """A share is None if the class has too few texts."""

    texts: int
    right_side: float | None = None  # Called abusive if the class is abusive, or else neutral.
    right_side_interval: tuple[float, float] | None = None
    own_f1: float | None = None  # When an n-gram model must name the class, not just the side.


def by_class(
    bench: Workbench, test: HeldOut, log_odds: NDArray[np.float64]
) -> dict[str, ClassScores]:
    """`log_odds` are a model's on the dataset's own test set, with one row per seed."""
    dataset = test.dataset
    codes = dataset.codes[split(bench, dataset).test][test.distinct]
    right = ((log_odds > 0) == test.abusive).mean(axis=0)[test.distinct]
    own_f1 = _own_f1(bench, test, codes)

    def scores(code: int) -> ClassScores:
        outcomes = right[codes == code]
        if len(outcomes) < FEWEST_OF_A_CLASS:
            return ClassScores(texts=len(outcomes))
        return ClassScores(
            texts=len(outcomes),
            right_side=outcomes.mean(),
            right_side_interval=wilson(round(outcomes.sum()), len(outcomes)),
            own_f1=own_f1.get(code),
        )

    return {name: scores(code) for code, name in enumerate(dataset.classes)}


def _own_f1(bench: Workbench, test: HeldOut, codes: NDArray[np.intp]) -> dict[int, float]:
    """By class. With two classes, the side already says it all."""
    dataset = test.dataset
    rows = split(bench, dataset).train
    sizes = np.bincount(dataset.codes[rows])
    largest = np.argsort(-sizes, kind="stable")[:_MOST_TOLD_APART]
    learned = largest[sizes[largest] >= FEWEST_OF_A_CLASS]
    if len(dataset.classes) <= 2 or len(learned) < 2:
        return {}
    targets = [dataset.codes[rows] == code for code in learned]
    call = classifiers.texts_at(bench, dataset, rows), targets
    (models,) = bench.run(fit_ngrams, [call], "fitting baselines")
    scores = [model.log_odds(test.ngrams)[test.distinct] for model in models]
    named = learned[np.argmax(scores, axis=0)]
    return {code: _f1(codes == code, named == code) for code in learned.tolist()}


def _f1(truth: NDArray[np.bool_], called: NDArray[np.bool_]) -> float:
    return float(2 * (truth & called).sum() / max(1, truth.sum() + called.sum()))
