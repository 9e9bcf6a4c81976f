"""How the dataset's classifier does on unanimous and on disputed texts."""

import numpy as np

from corpuslens_analyses import stats
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.own_test import tested_classifier
from corpuslens_analyses.result import Result
from corpuslens_analyses.stats import MIN_ROWS, Estimate
from corpuslens_analyses.workbench import Workbench

_MOST_TEXTS = 600  # Of each kind.


class Score(Result):
    texts: int
    accuracy: Estimate
    f1: Estimate | None  # None if the texts are all on one side.


def measure(dataset: Dataset, bench: Workbench) -> dict[str, Score]:
    """The scores on held-out texts, for each of the two kinds that has enough of them."""
    votes = dataset.votes_on_rows
    if votes is None or classifiers.trainable(dataset, bench):
        return {}
    abusive_votes = votes["count"] * votes["label"].isin(dataset.abusive)
    cast = np.bincount(votes["row"], votes["count"], len(dataset.rows))
    abusive = np.bincount(votes["row"], abusive_votes, len(dataset.rows))
    is_disputed = (abusive > 0) & (abusive < cast)
    held_out = classifiers.held_out(bench, dataset)
    scores = {}
    for kind, chosen in (("unanimous", (cast >= 2) & ~is_disputed), ("disputed", is_disputed)):
        rows = held_out[chosen[held_out]][:_MOST_TEXTS]
        if len(rows) < MIN_ROWS:
            continue
        texts, truth = classifiers.texts_at(bench, dataset, rows), dataset.is_abusive[rows]
        predicted = tested_classifier(bench, dataset).call(bench, texts) >= 0
        right = int(np.count_nonzero(predicted == truth))
        f1 = stats.macro_scores(truth, predicted, seed=bench.settings.seed).f1
        scores[kind] = Score(
            texts=len(rows),
            accuracy=Estimate(right / len(rows), *stats.wilson(right, len(rows))),
            f1=f1 if 0 < truth.sum() < len(rows) else None,
        )
    return scores
