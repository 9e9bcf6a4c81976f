"""Cross-validation of the linear model: at random, under a harder split, or on one feature."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.shortcuts.intervals import Sides, across_folds, bootstrapped
from corpuslens_analyses.methods.shortcuts.results import HarderSplit, Score
from corpuslens_analyses.models import folds
from corpuslens_analyses.models.folds import Positions
from corpuslens_analyses.models.linear import Sparse
from corpuslens_analyses.models.splits import enough
from corpuslens_analyses.text import similar
from corpuslens_analyses.workbench import Workbench, shared

STEP = "trying shortcuts"
_LARGEST_FOLD = 0.6  # Past this share, too little is left to train on for a fair comparison.
_MOST_REPEATS = 4
_ENOUGH_PREDICTIONS = 10_000


@shared
def distinct(bench: Workbench, dataset: Dataset) -> Positions:
    """One row for each group of duplicates on each side, in random order."""
    rows, groups = similar.shuffled_rows(bench, dataset), similar.duplicate_groups(bench, dataset)
    return similar.without_copies(rows, groups, dataset.is_abusive)


class Texts(NamedTuple):
    """What the linear model is cross-validated on."""

    counts: Sparse
    labels: Sides
    groups: Positions  # Duplicates with different labels are all here, and share a number.
    seed: int

    def only(self, kept: Sides) -> "Texts":
        return Texts(self.counts[kept], self.labels[kept], self.groups[kept], self.seed)

    def predict(self, cut: Positions | None = None, choose: folds.Chooser | None = None) -> Sides:
        """Without a cut, the folds are random."""
        cut = folds.at_random(self.labels, self.seed) if cut is None else cut
        return folds.predict(self.counts, self.labels, cut, self.groups, choose)

    @property
    def seeds(self) -> range:
        """One for each repeat. With few texts, the luck of a single cut can hide a real gap."""
        repeats = min(_MOST_REPEATS, max(1, _ENOUGH_PREDICTIONS // len(self.labels)))
        return range(self.seed, self.seed + repeats)

    def predict_repeatedly(self) -> list[Sides]:
        return [self.predict(folds.at_random(self.labels, seed)) for seed in self.seeds]

    def score(self, *repeats: Sides, units: Positions | None = None) -> Score:
        return bootstrapped(self.labels, repeats, _mean, seed=self.seed, units=units)

    def score_from_few(self, training: int, choose: folds.Chooser | None = None) -> Score:
        """Each model learns from the same number of texts, so a larger dataset scores no higher."""
        cut = folds.at_random(self.labels, self.seed)
        predicted = folds.predict(self.counts, self.labels, cut, self.groups, choose, training)
        return across_folds(self.labels, predicted, cut, self.seed)


def _mean(*scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.mean(scores, axis=0))


def split_by_value(
    texts: Texts, at_random: Sequence[Sides], values: "pd.Series[Any]"
) -> HarderSplit | None:
    """`at_random` holds the predictions under each random split of all the texts."""
    known = values.notna().to_numpy()
    if not enough(texts.labels[known]):
        return None
    units = pd.factorize(values[known])[0]
    further = [_dealt_anew(units, seed) for seed in texts.only(known).seeds[1:]]
    return _harder_split(texts, at_random, known, [folds.by_group(values[known]), *further], units)


def _dealt_anew(units: Positions, seed: int) -> Positions:
    """Each unit joins the smallest fold. Large units come first, in an order that varies."""
    sizes = np.bincount(units)
    blurred = sizes * np.random.default_rng(seed).uniform(0.5, 1, len(sizes))
    fold_of, filled = np.empty_like(sizes), np.zeros(folds.FOLDS)
    for unit in np.argsort(-blurred):
        fold_of[unit] = filled.argmin()
        filled[fold_of[unit]] += sizes[unit]
    return fold_of[units]


def split_by_time(
    texts: Texts, at_random: Sequence[Sides], times: "pd.Series[Any]"
) -> HarderSplit | None:
    known = times.notna().to_numpy()
    if not enough(texts.labels[known]):
        return None
    return _harder_split(texts, at_random, known, [folds.by_time(times[known])], None)


def _harder_split(
    texts: Texts,
    at_random: Sequence[Sides],
    known: Sides,
    cuts: Sequence[Positions],
    units: Positions | None,
) -> HarderSplit | None:
    if np.bincount(cuts[0]).max() > _LARGEST_FOLD * known.sum():
        return None
    if not known.all():
        texts = texts.only(known)
        at_random = texts.predict_repeatedly()
    apart = [texts.predict(cut) for cut in cuts]

    def gap(*scores: NDArray[np.float64]) -> NDArray[np.float64]:
        return _mean(*scores[: len(at_random)]) - _mean(*scores[len(at_random) :])

    return HarderSplit(
        texts=len(texts.labels),
        random=texts.score(*at_random),
        held_apart=texts.score(*apart, units=units),
        gap=bootstrapped(texts.labels, [*at_random, *apart], gap, seed=texts.seed, units=units),
    )


def alone(texts: Texts, values: "pd.Series[Any]", *, are_units: bool = True) -> Score | None:
    """The score from one categorical feature, or None if too few texts have it.

    If the values are units, such as authors, the interval allows for a few dominant ones.
    """
    from scipy import sparse

    known = values.notna().to_numpy()
    if not enough(texts.labels[known]):
        return None
    codes = pd.factorize(values[known])[0]
    one_hot = sparse.csr_matrix((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
    feature = texts.only(known)._replace(counts=one_hot)
    return feature.score(feature.predict(), units=codes if are_units else None)
