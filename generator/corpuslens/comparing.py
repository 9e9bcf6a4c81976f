"""`corpuslens.diff`: the report on what changed between two versions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, Protocol

from corpuslens.cache import Cache
from corpuslens.declarations.collection import Collection
from corpuslens.declarations.entries import Entry, resolve
from corpuslens.diffing.changes import Diff
from corpuslens.diffing.notes import release_notes
from corpuslens.diffing.options import DiffOptions
from corpuslens.diffing.present import as_extra, blocks_of
from corpuslens.keywords import documented, from_keywords
from corpuslens.ledger import Ledger
from corpuslens.options import Place
from corpuslens.pipeline import history, selection
from corpuslens.pipeline.machines import ThisMachine
from corpuslens.progress import Progress
from corpuslens.report import outline
from corpuslens.report.pages import Page
from corpuslens.report.site import Site
from corpuslens.report.warming import check_pango
from corpuslens.results import AuditData, Run
from corpuslens.workers import Workers
from corpuslens_analyses.models.device import check_device
from corpuslens_analyses.registry import ANALYSES
from corpuslens_analyses.view import View

P = ParamSpec("P")
PAGE, PDF, JSON, NOTES = "index.html", "diff.pdf", "diff.json", "diff.md"


class _Diff(Protocol[P]):
    def __call__(self, old: Place, new: Place, *args: P.args, **kwargs: P.kwargs) -> Diff: ...


def _taking(options: Callable[P, object]) -> Callable[[Callable[..., Diff]], _Diff[P]]:
    return lambda function: documented(function, options)


@_taking(DiffOptions)
def diff(old: Place, new: Place, **keywords: Any) -> Diff:
    """Report what changed between two versions of a dataset, and return what diff.json holds.

    The keywords are the flags of `corpuslens diff`. Bad input raises `UserError`.

    Parameters
    ----------
    old
        The path of the old version's declaration, or its slug in the catalogue.
    new
        The same for the new version.
    """
    return write_diff(str(old), str(new), from_keywords(DiffOptions, keywords))


def write_diff(old: str, new: str, options: DiffOptions) -> Diff:
    with Workers() as workers:
        return _write_diff(old, new, options, workers)


def _write_diff(old: str, new: str, options: DiffOptions, workers: Workers) -> Diff:
    versions = resolve(old, Path.cwd()), resolve(new, Path.cwd())
    analyses = {analysis.id: analysis for analysis in ANALYSES}
    left_out = selection.left_out(analyses, options.only, options.skip)
    if not (options.full or options.only):
        left_out |= history.slow_ones(analyses)
    ledger = Ledger(Path(options.out), ".corpuslens-diff", "--out")
    ledger.check([PAGE, PDF, JSON, NOTES])
    check_device(options.device, here=True)
    if options.pdf:
        check_pango(workers)
    cache, progress = Cache(options.cache_folder), Progress(quiet=options.quiet)
    title = _title(*versions)
    collection = Collection(title=versions[1].declaration.name, datasets=[versions[1].slug])
    with ThisMachine(collection.settings, options.device) as machine:
        equip = partial(machine.equip, cache=cache, progress=progress)
        found = history.compare(versions, collection, analyses, left_out, options, progress, equip)
    blocks = blocks_of(found, analyses)
    synthetic = any(entry.declaration.synthetic for entry in versions)
    context = {"title": title, "diff": found, "is_synthetic": synthetic}
    page = Page(PAGE, "diff.html", [outline.extra_part(1, as_extra(blocks))], context, PDF)
    # The frame of a page is made for an audit. This one has no datasets of its own.
    frame = AuditData(collection, analyses, View({}), {}, [], Run("", {}, {}, {}), ledger.folder)
    files = Site(workers, cache, progress).lone_page(frame, page, pdf=options.pdf)
    files[JSON] = found.model_dump_json(indent=1).encode() + b"\n"
    files[NOTES] = release_notes(title, blocks).encode()
    ledger.write(files, remove=[PDF])
    return found


def _title(old: Entry, new: Entry) -> str:
    before, after = old.declaration.name, new.declaration.name
    return f"Changes in {after}" if before == after else f"Changes from {before} to {after}"
