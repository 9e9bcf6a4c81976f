"""The quick word model, which reads every text, and its estimate of the disputed labels."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses import needs
from corpuslens_analyses.auc import auc_of
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods.label_errors import confident
from corpuslens_analyses.models import folds
from corpuslens_analyses.models.linear import Sparse, fit_probabilities
from corpuslens_analyses.text import similar
from corpuslens_analyses.text.terms import terms
from corpuslens_analyses.workbench import Workbench

MIN_TEXTS, MIN_CLASS, MOST_CLASSES = 200, 50, 20
LEAST_AUC = 0.65  # Below it, nearly every contradiction would be the model's own error.
_TRAINING = 40_000  # Texts in one round. Every text is scored, however many there are.


class WordModel(NamedTuple):
    classes: list[str]
    # Positions in the dataset, in random order and without copies. The other arrays follow them.
    rows: NDArray[np.intp]
    labels: NDArray[np.intp]
    groups: similar.Groups
    chances: NDArray[np.float64]  # One column for each class, from a model that lacked the text.
    auc: float
    joint: NDArray[np.float64]
    suspects: NDArray[np.intp]  # Places in `rows`, with the clearest case first.


def word_model(bench: Workbench, dataset: Dataset) -> WordModel:
    """Raises NotAssessed if the texts are too few, or if their words say too little."""
    if lack := needs.text(dataset, bench):
        raise NotAssessed(lack)
    classes, rows = _learnable(bench, dataset)
    given = dataset.rows["label"].iloc[rows].cat.set_categories(classes)
    labels = np.asarray(given.cat.codes, dtype=np.intp)
    groups = similar.duplicate_groups(bench, dataset)[rows]
    counts = terms(bench, dataset).counts_at(rows)
    call = counts, labels, groups, len(classes), bench.settings.seed
    (chances,) = bench.run(_out_of_fold, [call], "fitting word models")
    auc = float(np.mean([auc_of(labels == i, chances[:, i]).value for i in range(len(classes))]))
    if auc < LEAST_AUC:
        raise NotAssessed(
            f"a word model hardly predicts these labels (its AUC is {auc:.2f}, and guessing gives "
            "0.5), so it cannot tell which of them to doubt.",
            "If the words alone should give the labels away, check that the two line up.",
        )
    joint = confident.estimate_joint(labels, chances)
    suspects = confident.rank_suspects(labels, chances, joint)
    return WordModel(classes, rows, labels, groups, chances, auc, joint, suspects)


def _learnable(bench: Workbench, dataset: Dataset) -> tuple[list[str], NDArray[np.intp]]:
    """The classes that are large enough, and their rows."""
    rows = similar.distinct_rows(bench, dataset)
    # Without a word there is no evidence against a label.
    rows = rows[terms(bench, dataset).counts_at(rows).getnnz(axis=1) > 0]
    given = dataset.rows["label"].iloc[rows]
    sizes = given.value_counts()
    fewest = math.ceil(MIN_CLASS * max(1, len(rows) / _TRAINING))
    largest = sizes[sizes >= fewest].index[:MOST_CLASSES]
    classes = [name for name in dataset.classes if name in largest]
    rows = rows[given.isin(classes).to_numpy()]
    if len(classes) < 2 or len(rows) < MIN_TEXTS:
        raise NotAssessed(
            f"a model needs {MIN_TEXTS} texts with words, in at least two classes of {fewest:,} "
            "texts each. Duplicates count as one text."
        )
    return classes, rows


def _out_of_fold(
    counts: Sparse, labels: NDArray[np.intp], groups: similar.Groups, classes: int, seed: int
) -> NDArray[np.float64]:
    chance, chances = np.random.default_rng(seed), np.empty((len(labels), classes))
    for train, test in folds.rounds(folds.at_random(labels, seed), groups):
        used = chance.permutation(train)[:_TRAINING]
        chances[test] = fit_probabilities(counts[used], labels[used], counts[test], classes)
    return chances
