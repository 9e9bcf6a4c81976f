"""The flags on one dataset's rows, without a report."""

from collections.abc import Sequence

from corpuslens.cache import Cache
from corpuslens.declarations.collection import Collection
from corpuslens.declarations.entries import Entry
from corpuslens.evidence import FlaggedRows
from corpuslens.options import Places
from corpuslens.pipeline import selection
from corpuslens.pipeline.machines import ThisMachine
from corpuslens.pipeline.measuring import measure_all
from corpuslens.pipeline.prepare import prepare
from corpuslens.progress import Progress
from corpuslens_analyses.models.device import check_device
from corpuslens_analyses.registry import ANALYSES


def flag_rows(
    entry: Entry, places: Places, *, only: Sequence[str], skip: Sequence[str], device: str
) -> FlaggedRows:
    """Runs the analyses that flag rows, unless an audit has left their results in the cache."""
    analyses = {analysis.id: analysis for analysis in ANALYSES if analysis.flags}
    left_out = selection.left_out([analysis.id for analysis in ANALYSES], only, skip)
    check_device(device, here=True)
    cache, progress = Cache(places.cache_folder), Progress()
    collection = Collection(datasets=[entry.slug])
    bench = prepare(collection, [entry], places, progress).bench
    with ThisMachine(collection.settings, device) as machine:
        machine.equip(bench, cache, progress)
        measured = measure_all(analyses, left_out, (), bench, cache, progress)
    return FlaggedRows(bench.datasets[0], analyses, measured.evidence(entry.slug))
