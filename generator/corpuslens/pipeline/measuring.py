"""Measures each dataset with each analysis, or takes the result from the cache."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from corpuslens.cache import Cache, digest
from corpuslens.jobs import is_built_in
from corpuslens.pipeline.turns import Turn, needs_a_model, take_turns
from corpuslens.processes import release_memory
from corpuslens.progress import Progress
from corpuslens.versions import code_version
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.models import hub, of_model
from corpuslens_analyses.result import Evidence, Result, WithEvidence
from corpuslens_analyses.workbench import Reads, Workbench

T = TypeVar("T")
Outcome: TypeAlias = WithEvidence[Result] | str  # A string is the reason why there is no result.
_MODELS = {"encoder": ("Encoder", hub.encoder), "vectors": ("Word vectors", hub.vectors)}
_NOTHING_TO_COMPARE = (
    "it is only a reference here, and the audited data has no such result to compare it with."
)


@dataclass
class Measured:
    outcomes: dict[str, dict[str, Outcome]]  # By analysis, then by slug.
    models: dict[str, str] = field(default_factory=dict)  # Name and revision, by role.

    def results(self, analysis: str) -> dict[str, Result]:
        outcomes = self.outcomes[analysis].items()
        return {slug: one.result for slug, one in outcomes if not isinstance(one, str)}

    def evidence(self, slug: str) -> dict[str, Evidence]:
        outcomes = ((analysis, by_slug[slug]) for analysis, by_slug in self.outcomes.items())
        return {analysis: one.evidence for analysis, one in outcomes if not isinstance(one, str)}


def measure_all(
    analyses: Mapping[str, Analysis[Any]],
    left_out: Mapping[str, str],
    references: Collection[str],
    bench: Workbench,
    cache: Cache,
    progress: Progress,
    finished: Callable[[str, Measured], None] = lambda analysis, measured: None,
) -> Measured:
    """`finished` is called once for each analysis that had anything to measure, as soon as it has
    an outcome for every dataset."""
    measured = Measured({})
    # All models are fetched first, so one that can't be had stops the build before any long step.
    due: list[Turn] = []
    for key, analysis in analyses.items():
        if key in left_out:
            reasons = {dataset.slug: left_out[key] for dataset in bench.datasets}
        else:
            reasons = reasons_to_skip(analysis, references, bench, cache)
        measured.outcomes[key] = dict(reasons)
        datasets = [dataset for dataset in bench.datasets if dataset.slug not in reasons]
        due += [Turn(analysis, dataset) for dataset in datasets]
        for language in dict.fromkeys(dataset.language for dataset in datasets):
            measured.models |= _fetch_inputs(analysis, language, bench)

    version = functools.cache(code_version)
    left = Counter(turn.analysis.id for turn in due)
    left_of_language = Counter(turn.dataset.language for turn in due)
    spent: defaultdict[str, float] = defaultdict(float)

    def measure(turn: Turn) -> Outcome:
        made_from = turn.analysis.id, version(turn.analysis.measure), *_identity(turn.dataset)
        work = functools.partial(_outcome, *turn, bench)
        return _remembered(work, bench, cache, f"results/{digest(*made_from)}")

    def done(turn: Turn, outcome: Outcome, seconds: float) -> None:
        key, language = turn.analysis.id, turn.dataset.language
        measured.outcomes[key][turn.dataset.slug] = outcome
        spent[key] += seconds
        left[key] -= 1
        left_of_language[language] -= 1
        advance()
        if not left_of_language[language] and left.total():
            bench.forget(language)
            release_memory()
        if not left[key]:
            # In the order of the collection, and not in that of their arrival.
            measured.outcomes[key] = {
                d.slug: measured.outcomes[key][d.slug] for d in bench.datasets
            }
            progress.report(key, spent[key])
            finished(key, measured)

    with progress.step("all analyses", len(due)) as advance:
        take_turns(due, measure, done, bench.has_room)
    return measured


def reasons_to_skip(
    analysis: Analysis[Any],
    references: Collection[str],
    bench: Workbench,
    cache: Cache | None = None,
) -> dict[str, str]:
    """By slug. A reference is measured only where its result would stand beside a subject's."""
    lacks = _lacks(analysis, bench, cache)
    reasons = {slug: lack for slug, lack in lacks.items() if lack}
    able = [dataset for dataset in bench.datasets if dataset.slug not in reasons]
    languages = {dataset.language for dataset in able if dataset.slug not in references}
    for dataset in able:
        is_compared = (
            dataset.language in languages if analysis.compares == "language" else languages
        )
        if not is_compared:
            reasons[dataset.slug] = _NOTHING_TO_COMPARE
    return reasons


def _lacks(analysis: Analysis[Any], bench: Workbench, cache: Cache | None) -> dict[str, str | None]:
    """What a classifier needs is only known once all texts are cleaned, so that answer is kept."""
    checks = {d: functools.partial(analysis.lacks, d, bench) for d in bench.datasets}
    if not (cache and needs_a_model(analysis) and is_built_in(analysis.measure)):
        return {dataset.slug: check() for dataset, check in checks.items()}
    version = digest(analysis.id, *map(code_version, analysis.needs))
    return {
        dataset.slug: _remembered(
            check, bench, cache, f"needs/{digest(version, *_identity(dataset))}"
        )
        for dataset, check in checks.items()
    }


def _fetch_inputs(analysis: Analysis[Any], language: str, bench: Workbench) -> dict[str, str]:
    """Gives the name and revision of each model, by role."""
    if "suite" in analysis.uses:
        with suppress(NotAssessed):  # `measure` will give the reason.
            bench.suite(language)
    supplied = of_model.tried(bench) if "user_models" in analysis.uses else {}
    return supplied | {
        f"{role} ({language})": str(find(bench, language))
        for use, (role, find) in _MODELS.items()
        if use in analysis.uses
    }


def _identity(dataset: Dataset) -> tuple[str, str]:
    return dataset.slug, dataset.fingerprint


def _outcome(analysis: Analysis[Any], dataset: Dataset, bench: Workbench) -> Outcome:
    try:
        return analysis.measured(dataset, bench)
    except NotAssessed as error:
        return error.lack


def _remembered(work: Callable[[], T], bench: Workbench, cache: Cache, shelf: str) -> T:
    """A shelf holds what this code has made of this dataset, each time with what else it read."""
    for key in cache.keys(shelf):
        with suppress(KeyError):
            stored: tuple[Reads, T] = cache.load(shelf, key)
            reads, value = stored
            if bench.would_read_the_same(reads):
                return value
    with bench.recording() as reads:
        value = work()
    cache.store(shelf, digest(*reads.values()), (reads, value))
    return value
