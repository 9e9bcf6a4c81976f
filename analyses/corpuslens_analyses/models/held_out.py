"""The test sets of a language, and what models say about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.ngrams import Ngrams, count_ngrams
from corpuslens_analyses.models.predictors import FineTuned, Predictor, log_odds
from corpuslens_analyses.models.splits import split
from corpuslens_analyses.text.cleaning import normalise, normalised
from corpuslens_analyses.text.columns import Strings, to_arrow
from corpuslens_analyses.text.similar import near_groups
from corpuslens_analyses.workbench import Workbench, shared

FEWEST_TESTS = 10
_FEWEST_IN_COMBINED = 50  # A smaller test set would shrink every part of the combined one.

Flags = NDArray[np.bool_]
# By test set: log-odds of abuse, with one row per seed and one column per text.
Readings = dict[str, NDArray[np.float64]]


@dataclass(frozen=True)
class HeldOut:
    """A dataset's test texts. Predictions are made for all, so they outlast a new dataset."""

    dataset: Dataset
    texts: list[str]
    abusive: Flags
    kept: NDArray[np.intp]  # Those that resemble no training text of any dataset.
    overlap: dict[str, float]

    @cached_property
    def distinct(self) -> NDArray[np.intp]:
        """Those of `kept` that are left if near duplicates among them count once."""
        spelled = normalise([self.texts[i] for i in self.kept], self.dataset.language)
        return self.kept[np.unique(near_groups(to_arrow(spelled)))]

    @cached_property
    def ngrams(self) -> Ngrams:
        """They are counted once, for the baselines of all the datasets."""
        return count_ngrams(self.texts)


@shared
def held_out_sets(bench: Workbench, language: str) -> dict[str, HeldOut]:
    """By slug, for the datasets that leave enough to test on."""
    datasets = bench.with_text(language)
    if not datasets:
        return {}
    tests = [to_arrow(normalised(bench, d).iloc[split(bench, d).test]) for d in datasets]
    trainings = [to_arrow(normalised(bench, d).iloc[split(bench, d).train]) for d in datasets]
    queries = pa.concat_arrays(tests)
    # Both have one row per dataset, and one column per test text of any dataset.
    leaks = _resembling(queries, trainings)
    copies = np.array([pc.is_in(queries, to_arrow(normalised(bench, d))) for d in datasets])
    sets = {}
    for dataset, own in zip(datasets, _positions(tests), strict=True):
        rows = split(bench, dataset).test
        abusive, kept = dataset.is_abusive[rows], np.flatnonzero(~leaks[:, own].any(axis=0))
        if len(kept) >= FEWEST_TESTS and 0 < abusive[kept].sum() < len(kept):
            shares = (copies[:, own] | leaks[:, own]).mean(axis=1).tolist()
            overlap = {d.slug: s for d, s in zip(datasets, shares, strict=True) if d is not dataset}
            texts = classifiers.texts_at(bench, dataset, rows)
            sets[dataset.slug] = HeldOut(dataset, texts, abusive, kept, overlap)
    return sets


def _resembling(queries: Strings, corpora: list[Strings]) -> Flags:
    """For each corpus, which queries are near duplicates of its texts. One pass serves them all."""
    groups = near_groups(pa.concat_arrays([queries, *corpora]))
    asked, *known = (groups[part] for part in _positions([queries, *corpora]))
    return np.array([np.isin(asked, one) for one in known])


def _positions(parts: list[Strings]) -> list[slice]:
    """Where each part lies once they are joined."""
    return list(starmap(slice, pairwise(accumulate(map(len, parts), initial=0))))


def combined_parts(sets: dict[str, HeldOut]) -> dict[str, NDArray[np.intp]]:
    """By slug: the test texts that make up the combined test set, equally many of each."""
    large = {s: t for s, t in sets.items() if len(t.kept) >= _FEWEST_IN_COMBINED} or sets
    size = min((len(test.kept) for test in large.values()), default=0)
    return {slug: test.kept[:size] for slug, test in large.items()}


def read_by(
    bench: Workbench, sets: dict[str, HeldOut], models: Mapping[str, Sequence[Predictor]]
) -> dict[str, Readings]:
    """What each named model says about the test sets. A model has one predictor for each seed."""
    # The calls for one test set are adjacent, so that its frozen states are used again.
    pairs = [
        (one, test.texts)
        for test in sets.values()
        for all_seeds in models.values()
        for one in all_seeds
    ]
    scores = iter(log_odds(bench, pairs))
    readings: dict[str, Readings] = {name: {} for name in models}
    for slug in sets:
        for name, all_seeds in models.items():
            readings[name][slug] = np.array([next(scores) for _ in all_seeds])
    return readings


@shared
def predictions(bench: Workbench, language: str) -> dict[str, Readings]:
    """The readings of each dataset's classifiers, by the slug that they were trained on."""
    trained = classifiers.trained(bench, language)
    models = {slug: [FineTuned(one) for one in all_seeds] for slug, all_seeds in trained.items()}
    return read_by(bench, held_out_sets(bench, language), models)
