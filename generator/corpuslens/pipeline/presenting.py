"""From results to sections: one for each datasheet, and one for each comparison."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from corpuslens.declarations.about import About
from corpuslens.declarations.entries import Entry
from corpuslens.declarations.licences import forbids_commercial_use
from corpuslens.pipeline.coverage import coverage, target_groups
from corpuslens.pipeline.measuring import Measured
from corpuslens.reading.provenance import Provenance
from corpuslens.results import Comparison, DatasetAudit, compared_languages
from corpuslens_analyses import palette
from corpuslens_analyses.analysis import Analysis, Result
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.section import Finding, Pairing, Section
from corpuslens_analyses.view import Profile, Threshold, View


def make_view(
    datasets: Sequence[Dataset], abouts: Mapping[str, About], thresholds: Mapping[str, Threshold]
) -> View:
    names = Counter(about.name for about in abouts.values())
    # Neighbouring colours differ most, so datasets whose texts share charts get theirs in a row.
    by_language = sorted(
        datasets, key=lambda d: (not d.has("text"), d.language != "en", d.language)
    )
    colours = dict(zip(by_language, palette.dataset_colours(len(datasets)), strict=True))
    profiles = {}
    for dataset in datasets:
        name = abouts[dataset.slug].name
        profiles[dataset.slug] = Profile(
            name=name if names[name] == 1 else f"{name} ({dataset.slug})",
            language=dataset.language,
            colour=colours[dataset],
            class_colours=palette.class_colours(dataset.classes, dataset.abusive),
            abusive=tuple(label for label in dataset.classes if label in dataset.abusive),
            licence=abouts[dataset.slug].licence,
            forbids_commercial_use=forbids_commercial_use(abouts[dataset.slug].licence),
        )
    return View(profiles, thresholds=thresholds)


def _groups(
    analysis: Analysis[Any], measured: Measured, view: View
) -> dict[str | None, dict[str, Result]]:
    """The results that are compared with each other, by language or under None."""
    groups: dict[str | None, dict[str, Result]] = {}
    for slug, result in measured.results(analysis.id).items():
        language = view.datasets[slug].language if analysis.compares == "language" else None
        groups.setdefault(language, {})[slug] = result
    return groups


class Presented(NamedTuple):
    """The sections of one analysis."""

    datasheets: dict[str, Section]  # By slug.
    comparisons: list[Comparison]


class Presenter:
    """Presents each analysis once, which can be as soon as that analysis is measured."""

    def __init__(self, analyses: Mapping[str, Analysis[Any]], view: View) -> None:
        self.analyses, self.view = analyses, view
        self._presented: dict[str, Presented] = {}

    def sections(self, key: str, measured: Measured) -> Presented:
        if key not in self._presented:
            self._presented[key] = _present(self.analyses[key], measured, self.view)
        return self._presented[key]

    def comparisons(self, measured: Measured) -> list[Comparison]:
        return [one for key in self.analyses for one in self.sections(key, measured).comparisons]

    def datasheet(
        self, dataset: Dataset, entry: Entry, provenance: Provenance, measured: Measured
    ) -> DatasetAudit:
        outcomes = {key: measured.outcomes[key][dataset.slug] for key in self.analyses}
        results = {key: one.result for key, one in outcomes.items() if not isinstance(one, str)}
        return DatasetAudit(
            slug=dataset.slug,
            about=entry.declaration,
            language=dataset.language,
            rows=len(dataset.rows),
            classes=dataset.class_counts,
            coverage=coverage(dataset),
            provenance=provenance,
            results=results,
            sections={
                key: self.sections(key, measured).datasheets[dataset.slug] for key in results
            },
            skipped={key: one for key, one in outcomes.items() if isinstance(one, str)},
            is_reference=entry.is_reference,
            targets=target_groups(dataset),
        )


def _present(analysis: Analysis[Any], measured: Measured, view: View) -> Presented:
    groups = _groups(analysis, measured, view)
    datasheets = {
        slug: datasheet_section(analysis, results, view, slug)
        for results in groups.values()
        for slug in results
    }
    # What compares the whole collection is shown again on the page of each language.
    for code in compared_languages(view) if None in groups else ():
        own = {s: one for s, one in groups[None].items() if view.datasets[s].language == code}
        if own:
            groups[code] = own
    compared = [
        Comparison(analysis.id, code, analysis.present(own, view)) for code, own in groups.items()
    ]
    return Presented(datasheets, compared)


def datasheet_section(
    analysis: Analysis[Any], results: Mapping[str, Result], view: View, slug: str
) -> Section:
    section = analysis.present(results, replace(view, focus=slug))
    return replace(section, findings=[_placed(one, analysis, slug) for one in section.findings])


def _placed(finding: Finding, analysis: Analysis[Any], slug: str) -> Finding:
    metric = finding.metric
    # An analysis with one metric need not name it in its warnings.
    if metric is None and finding.severity != "note" and len(analysis.metrics) == 1:
        metric = analysis.metrics[0].id
    cause = finding.cause or metric or analysis.id
    return replace(finding, dataset=slug, analysis=analysis.id, metric=metric, cause=cause)


def pairings(sheets: Mapping[str, DatasetAudit]) -> dict[str, Pairing]:
    return {
        slug: section.pairing
        for slug, sheet in sheets.items()
        for section in sheet.sections.values()
        if section.pairing
    }
