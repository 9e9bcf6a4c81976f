"""Scores mixes on one half of every dataset's test texts."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpuslens_analyses.auc import auc_of
from corpuslens_analyses.methods.mixes.examples import Examples, Mix, joined, mixed
from corpuslens_analyses.methods.mixes.scoring import Draws, Resamples
from corpuslens_analyses.methods.mixes.shelves import Shelves
from corpuslens_analyses.models.predictors import Scores
from corpuslens_analyses.models.probe import fit_probe
from corpuslens_analyses.workbench import Workbench

_AT_ONCE = 16  # Training sets that are held in memory together.


class Reading(NamedTuple):
    f1: Draws
    auc: float
    scores: Scores


class Panel:
    def __init__(self, bench: Workbench, shelves: Shelves, half: int) -> None:
        self.bench, self.shelves = bench, shelves
        self.tests = {slug: halves[half] for slug, halves in shelves.halves.items()}
        chance = np.random.default_rng(bench.settings.seed)
        self._resamples = {slug: Resamples(one.labels, chance) for slug, one in self.tests.items()}
        self._readings: dict[Mix, dict[str, Reading]] = {}

    def prepare(self, mixes: Sequence[Mix]) -> None:
        """A fit does not depend on the test sets, so it outlasts a new dataset."""
        missing = [mix for mix in mixes if mix not in self._readings]
        for start in range(0, len(missing), _AT_ONCE):
            self._fit(missing[start : start + _AT_ONCE])

    def readings(self, mix: Mix) -> dict[str, Reading]:
        """By the slug of the test set."""
        self.prepare([mix])
        return self._readings[mix]

    def adjusted_f1(self, mix: Mix) -> Draws:
        """The mean over the left-out test sets, corrected for how hard those are.

        Without the correction, a mix would win by holding the hardest datasets.
        """
        readings = self.readings(mix)
        leads = (readings[slug].f1 - self._usual_f1[slug] for slug in self.shelves.left_out(mix))
        return np.clip(_mean(self._usual_f1.values()) + _mean(leads), 0, 1)

    def gain(self, mix: Mix, part: Mix) -> Draws:
        """How far a mix scores above a part of it, on the same test sets."""
        whole, alone = self.readings(mix), self.readings(part)
        return _mean(whole[slug].f1 - alone[slug].f1 for slug in self.shelves.left_out(mix))

    @cached_property
    def _usual_f1(self) -> dict[str, Draws]:
        """For each test set, the mean score of the single datasets to which it is new."""
        by_test: dict[str, list[Draws]] = {}
        for teacher in self.shelves.pools:
            for slug in self.shelves.left_out((teacher,)):
                by_test.setdefault(slug, []).append(self.readings((teacher,))[slug].f1)
        return {slug: _mean(scores) for slug, scores in by_test.items()}

    @cached_property
    def _all_tests(self) -> Examples:
        return joined(list(self.tests.values()))

    def _fit(self, mixes: Sequence[Mix]) -> None:
        trainings = [mixed(self.shelves.pools, mix, self.shelves.cap) for mix in mixes]
        calls = [(one.features, one.labels) for one in trainings]
        probes = self.bench.run(fit_probe, calls, "trying mixes")
        ends = np.cumsum([len(test.texts) for test in self.tests.values()])[:-1]
        for mix, probe in zip(mixes, probes, strict=True):
            scores = probe.log_odds(self._all_tests.features)
            parts = zip(self.tests, np.split(scores, ends), strict=True)
            self._readings[mix] = {slug: self._reading(slug, part) for slug, part in parts}

    def _reading(self, slug: str, scores: Scores) -> Reading:
        auc = auc_of(self.tests[slug].labels, scores).value
        return Reading(self._resamples[slug].f1(scores), auc, scores)


def _mean(draws: Iterable[Draws]) -> Draws:
    return np.asarray(np.mean(list(draws), axis=0))
