"""Measures each dataset with each analysis, or takes the result from the cache."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from corpuslens.cache import Cache, digest
from corpuslens.progress import Progress
from corpuslens.versions import code_version
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.models import hub, of_model
from corpuslens_analyses.result import Evidence, Result, WithEvidence
from corpuslens_analyses.workbench import Reads, Workbench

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
    """`finished` is called in this thread, once for each analysis that had anything to measure,
    as soon as that analysis has an outcome for every dataset."""
    measured = Measured({})
    # All models are fetched first, so one that can't be had stops the build before any long step.
    due: dict[str, list[Dataset]] = {}
    for key, analysis in analyses.items():
        if key in left_out:
            reasons = {dataset.slug: left_out[key] for dataset in bench.datasets}
        else:
            reasons = reasons_to_skip(analysis, references, bench)
        measured.outcomes[key] = dict(reasons)
        due[key] = [dataset for dataset in bench.datasets if dataset.slug not in reasons]
        for language in dict.fromkeys(dataset.language for dataset in due[key]):
            measured.models |= _fetch_inputs(analysis, language, bench)

    for key, analysis in analyses.items():
        if not due[key]:
            continue
        version = code_version(analysis.measure)
        with progress.step(key, len(due[key])) as advance:
            for dataset in due[key]:
                shelf = digest(analysis.id, version, dataset.slug, dataset.fingerprint)
                outcome = _outcome(analysis, dataset, bench, cache, f"results/{shelf}")
                measured.outcomes[key][dataset.slug] = outcome
                advance()
        finished(key, measured)
    return measured


def reasons_to_skip(
    analysis: Analysis[Any], references: Collection[str], bench: Workbench
) -> dict[str, str]:
    """By slug. A reference is measured only where its result would stand beside a subject's."""
    reasons = {d.slug: lack for d in bench.datasets if (lack := analysis.lacks(d, bench))}
    able = [dataset for dataset in bench.datasets if dataset.slug not in reasons]
    languages = {dataset.language for dataset in able if dataset.slug not in references}
    for dataset in able:
        is_compared = (
            dataset.language in languages if analysis.compares == "language" else languages
        )
        if not is_compared:
            reasons[dataset.slug] = _NOTHING_TO_COMPARE
    return reasons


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


def _outcome(
    analysis: Analysis[Any], dataset: Dataset, bench: Workbench, cache: Cache, shelf: str
) -> Outcome:
    """A shelf holds what this code has made of this dataset, each time with what else it read."""
    for key in cache.keys(shelf):
        with suppress(KeyError):
            stored: tuple[Reads, Outcome] = cache.load(shelf, key)
            reads, outcome = stored
            if bench.would_read_the_same(reads):
                return outcome
    with bench.recording() as reads:
        try:
            outcome = analysis.measured(dataset, bench)
        except NotAssessed as error:
            outcome = error.lack
    cache.store(shelf, digest(*reads.values()), (reads, outcome))
    return outcome
