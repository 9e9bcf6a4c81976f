"""Whether the dataset's own test split differs from its training split, in classes or in words."""

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses import stats
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.shortcuts.results import DeclaredSplits, Score
from corpuslens_analyses.methods.shortcuts.scoring import STEP, Texts
from corpuslens_analyses.models.folds import Positions
from corpuslens_analyses.text import similar
from corpuslens_analyses.text.terms import terms
from corpuslens_analyses.workbench import Workbench

TRAINING = 200  # Texts that the model of words learns from, whatever the size of the splits.
LEAST_A_SPLIT, _MOST_A_SPLIT = 125, 2000
# A dataset that is published without its test split is tested on its validation split.
_TEST_NAMES = ("test|h[eo]ld ?out", "val|dev")


def declared_splits(bench: Workbench, dataset: Dataset) -> DeclaredSplits | None:
    if not dataset.has("split"):
        return None
    is_train = _named(dataset, "train")
    candidates = (_named(dataset, pattern) & ~is_train for pattern in _TEST_NAMES)
    is_test = next((chosen for chosen in candidates if chosen.any()), np.zeros_like(is_train))
    rows, groups = similar.shuffled_rows(bench, dataset), similar.duplicate_groups(bench, dataset)
    train, test = (
        similar.without_copies(rows[chosen[rows]], groups, dataset.codes)
        for chosen in (is_train, is_test)
    )
    if min(len(train), len(test)) < stats.MIN_ROWS:
        return None
    counts = np.array(
        [np.bincount(dataset.codes[part], minlength=len(dataset.classes)) for part in (train, test)]
    )
    shares = counts / counts.sum(axis=1, keepdims=True)
    gaps = np.abs(shares[0] - shares[1])
    return DeclaredSplits(
        train=len(train),
        test=len(test),
        shares=dict(zip(dataset.classes, map(tuple, shares.T), strict=True)),
        shifted=dataset.classes[gaps.argmax()],
        class_gap=_largest_gap(gaps, counts),
        told_apart=_told_apart(bench, dataset, train, test),
    )


def _named(dataset: Dataset, pattern: str) -> NDArray[np.bool_]:
    return dataset.rows["split"].str.contains(pattern, na=False).to_numpy(dtype=bool)


def _largest_gap(gaps: NDArray[np.float64], counts: NDArray[np.intp]) -> Score:
    """With Agresti and Caffo's standard errors, and allowing for the number of classes."""
    from scipy.special import ndtri

    sizes = counts.sum(axis=1, keepdims=True) + 2
    smoothed = (counts + 1) / sizes
    comparisons = len(gaps) if len(gaps) > 2 else 1  # Two classes have one difference.
    errors = np.sqrt((smoothed * (1 - smoothed) / sizes).sum(axis=0))
    margins = ndtri(1 - 0.025 / comparisons) * errors
    low, high = np.clip([(gaps - margins).max(), (gaps + margins).max()], 0, 1)
    return Score(value=gaps.max(), low=low, high=high)


def _told_apart(
    bench: Workbench, dataset: Dataset, train: Positions, test: Positions
) -> Score | None:
    each = min(len(train), len(test), _MOST_A_SPLIT)
    if each < LEAST_A_SPLIT:
        return None
    rows = np.concatenate([train[:each], test[:each]])
    counts, groups = terms(bench, dataset).counts_at(rows), similar.duplicate_groups(bench, dataset)
    texts = Texts(counts, np.arange(len(rows)) >= each, groups[rows], bench.settings.seed)
    return bench.run(_from_few, [(texts,)], STEP)[0]


def _from_few(texts: Texts) -> Score:
    return texts.score_from_few(TRAINING)
