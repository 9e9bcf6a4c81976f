"""Ways to cut rows into folds, and predictions for each fold from the others."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpuslens_analyses.models.linear import Sparse, fit_scores

FOLDS = 5
Positions: TypeAlias = NDArray[np.intp]
Chooser: TypeAlias = Callable[[Sparse, NDArray[np.bool_]], Positions]


def at_random(labels: NDArray[np.bool_] | Positions, seed: int) -> Positions:
    """A fold for each row, with every label spread evenly."""
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    return _numbered(splitter.split(labels, labels), len(labels))


def by_group(groups: "pd.Series[Any]") -> Positions:
    """Each group in one fold, with the folds as equal in size as that allows."""
    from sklearn.model_selection import GroupKFold

    codes, names = pd.factorize(groups)
    if len(names) <= FOLDS:
        return codes
    return _numbered(GroupKFold(FOLDS).split(codes, groups=codes), len(codes))


def _numbered(splits: Iterable[tuple[Positions, Positions]], size: int) -> Positions:
    folds = np.empty(size, dtype=np.intp)
    for fold, (_, test) in enumerate(splits):
        folds[test] = fold
    return folds


def by_time(times: "pd.Series[Any]") -> Positions:
    """Periods with equally many rows. Rows with the same time stay together."""
    earlier = times.rank(method="min").to_numpy() - 1
    return np.asarray(earlier * FOLDS // len(times), dtype=np.intp)


def rounds(folds: Positions, groups: Positions) -> Iterator[tuple[Positions, Positions]]:
    """The training and the test rows of each round.

    `groups` has one number for all duplicates of a text. No training row is in a test row's group,
    or the model could look the answer up.
    """
    for fold in np.unique(folds):
        test = np.flatnonzero(folds == fold)
        yield np.flatnonzero(~np.isin(groups, groups[test])), test


def predict(
    counts: Sparse,
    labels: NDArray[np.bool_],
    folds: Positions,
    groups: Positions,
    choose: Chooser | None = None,
    most: int | None = None,
) -> NDArray[np.bool_]:
    """Each row's label by the linear model. `choose` picks columns from the training rows.

    With `most`, each round draws only that many training rows.
    """
    predicted = np.zeros(len(labels), dtype=bool)
    for train, test in rounds(folds, groups):
        if most:
            train = np.random.default_rng(test[0]).permutation(train)[:most]
        used = counts[:, choose(counts[train], labels[train])] if choose else counts
        predicted[test] = fit_scores(used[train], labels[train], used[test]) > 0
    return predicted
