"""A dataset beside its previous version."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from corpuslens.cache import Cache
from corpuslens.declarations.collection import Collection
from corpuslens.declarations.entries import Entry, previous_of
from corpuslens.diffing.changes import Diff, changes
from corpuslens.diffing.present import as_extra, blocks_of
from corpuslens.options import Places
from corpuslens.pipeline import presenting
from corpuslens.pipeline.measuring import measure_all
from corpuslens.pipeline.prepare import prepare
from corpuslens.progress import Progress
from corpuslens.results import DatasetAudit, Extra
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import UserError
from corpuslens_analyses.section import Text
from corpuslens_analyses.workbench import Workbench

Analyses = Mapping[str, Analysis[Any]]


def slow_ones(analyses: Analyses) -> dict[str, str]:
    """The analyses that need a model or a download, each with the reason for leaving it out."""
    slow = (key for key, analysis in analyses.items() if set(analysis.uses) - {"peers"})
    return dict.fromkeys(slow, "it needs a model.")


def compare(
    versions: tuple[Entry, Entry],
    collection: Collection,
    analyses: Analyses,
    left_out: Mapping[str, str],
    places: Places,
    progress: Progress,
    equip: Callable[[Workbench], None],
) -> Diff:
    """Each version is audited alone, so that neither is judged for repeating the other."""
    cache = Cache(places.cache_folder)
    both_needed = collection.model_copy(update={"skip_missing": False})
    prepared = [prepare(both_needed, [entry], places, progress) for entry in versions]
    audited: list[tuple[Dataset, DatasetAudit]] = []
    for entry, (bench, _, provenance, _) in zip(versions, prepared, strict=True):
        equip(bench)
        measured = measure_all(analyses, left_out, (), bench, cache, progress)
        (dataset,) = bench.datasets
        bench.made.clear()
        view = presenting.make_view(
            [dataset], {entry.slug: entry.declaration}, collection.thresholds
        )
        presenter = presenting.Presenter(analyses, view)
        sheet = presenter.datasheet(dataset, entry, provenance[entry.slug], measured)
        audited.append((dataset, sheet))
    (old, old_sheet), (new, new_sheet) = audited
    return changes(old, new, (old_sheet, new_sheet), analyses)


def sections(
    entries: Sequence[Entry],
    collection: Collection,
    analyses: Analyses,
    left_out: Mapping[str, str],
    places: Places,
    progress: Progress,
    build: Workbench,
) -> dict[str, Extra]:
    """By slug, the section on changes for each dataset that names its previous version."""

    def equip(bench: Workbench) -> None:
        bench.run, bench.find_device = build.run, build.find_device

    found = {}
    skipped = {**left_out, **slow_ones(analyses)}
    for entry in (entry for entry in entries if entry.declaration.previous):
        try:
            with progress.step("changes", 1):
                old = previous_of(entry)
                diff = compare((old, entry), collection, analyses, skipped, places, progress, equip)
        except UserError as error:
            # Whoever gets the new version often lacks the old one. The cause holds local paths.
            progress.console.print(f"{entry.slug}: the previous version is left out. {error}")
            lack = "Not assessed: the previous version could not be read, or not be matched."
            found[entry.slug] = as_extra([Text(lack)])
        else:
            named = Text(f"The previous version is {diff.old.name} ({diff.old.slug}).")
            found[entry.slug] = as_extra([named, *blocks_of(diff, analyses)])
    return found
