"""A build, from top to bottom."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from corpuslens.cache import Cache
from corpuslens.declarations.collection import Collection
from corpuslens.declarations.entries import Entry
from corpuslens.evidence import FlaggedRows
from corpuslens.garbage import seldom_collected
from corpuslens.options import BuildOptions, as_path
from corpuslens.outcome import Audit
from corpuslens.pipeline import history, limits, presenting, selection
from corpuslens.pipeline.announcing import announcement
from corpuslens.pipeline.export import json_files
from corpuslens.pipeline.machines import Cluster, ThisMachine
from corpuslens.pipeline.measuring import Measured, measure_all
from corpuslens.pipeline.model_choices import public_flags
from corpuslens.pipeline.output import SiteFolder
from corpuslens.pipeline.prepare import prepare
from corpuslens.pipeline.reference.placing import placed
from corpuslens.pipeline.turns import needs_a_model
from corpuslens.progress import Progress
from corpuslens.reading.provenance import Provenance
from corpuslens.release import croissant
from corpuslens.release.files import RELEASE_FILES, release_files
from corpuslens.release.recipe import recipe
from corpuslens.release.review import ReviewFolder
from corpuslens.report import outline
from corpuslens.report.site import Site, fixed_names
from corpuslens.report.warming import check_pango
from corpuslens.results import AuditData, Run
from corpuslens.versions import library_versions
from corpuslens.workers import Workers
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models.device import check_device
from corpuslens_analyses.section import Section
from corpuslens_analyses.workbench import Workbench

Analyses = Mapping[str, Analysis[Any]]


@dataclass(frozen=True)
class Plan:
    """What to audit."""

    collection: Collection
    entries: Sequence[Entry]
    command: str  # It is published, so it holds no path and nothing private.
    collection_file: Path | None = None

    @property
    def subjects(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.is_reference]

    @seldom_collected()
    def run(self, options: BuildOptions, workers: Workers | None = None) -> Audit:
        """Pass `workers` if you have already started to warm them up."""
        plan = replace(self, collection=_with_flags(self.collection, options))
        with ExitStack() as stack:
            return _build(plan, options, workers or stack.enter_context(Workers()), stack)


def _build(plan: Plan, options: BuildOptions, workers: Workers, stack: ExitStack) -> Audit:
    cache, progress = Cache(options.cache_folder), Progress(quiet=options.quiet)
    folder = SiteFolder(Path(options.out), plan.subjects, plan.collection_file)
    review = ReviewFolder(Path(options.review)) if options.review else None
    analyses = stack.enter_context(selection.analyses_with(plan.collection.analyses))
    left_out = selection.left_out(analyses, options.only, options.skip)
    _check(plan, options, analyses, folder, review)

    settings, scheduler = plan.collection.settings, options.scheduler
    machine = stack.enter_context(
        Cluster(settings, options.device, scheduler)
        if scheduler
        else ThisMachine(settings, options.device)
    )
    if any(needs_a_model(one) for key, one in analyses.items() if key not in left_out):
        machine.warm_up()
    site = Site(workers, cache, progress)
    site.warm_up(len(plan.entries), pdf=options.pdf)
    bench, entries, provenance, reasons = prepare(
        plan.collection, plan.entries, options, progress, options.model
    )
    for slug, reason in reasons.items():
        print(f"Left out {slug}: {reason}", file=sys.stderr)
    missing = {one.slug: one.declaration.name for one in plan.entries if one.slug in reasons}
    plan = replace(plan, entries=entries)
    if options.pdf:
        check_pango(workers)

    machine.equip(bench, cache, progress)
    references = {entry.slug for entry in plan.entries if entry.is_reference}
    abouts = {entry.slug: entry.declaration for entry in plan.entries}
    view = presenting.make_view(bench.datasets, abouts, plan.collection.thresholds)
    presenter = presenting.Presenter(analyses, view)
    finished = partial(_show_early, plan, presenter, site, progress)
    measured = measure_all(analyses, left_out, references, bench, cache, progress, finished)
    flagged = {d.slug: FlaggedRows(d, analyses, measured.evidence(d.slug)) for d in bench.datasets}
    if review:
        with progress.step("review", 1):
            review.write([flagged[entry.slug] for entry in plan.subjects], bench)
    bench.made.clear()

    with progress.step("findings", 1):
        audit = _present(plan, options, presenter, measured, bench, provenance)
    changes = history.sections(
        plan.subjects, plan.collection, analyses, left_out, options, progress, bench
    )
    machine.close()  # The PDFs need the memory of its workers.
    sheets = {slug: replace(one, changes=changes.get(slug)) for slug, one in audit.datasets.items()}
    audit = replace(audit, datasets=sheets, missing=missing)
    audit = placed(audit, plan.entries, bench.datasets, cache)
    folder.write(
        json_files(audit)
        | release_files(audit, croissant=as_path(options.croissant))
        | site.files(audit, pdf=options.pdf, single_file=options.single_file)
    )
    return Audit(**vars(audit), _flagged=flagged, _drawn=site.main_parts(audit))


def _check(
    plan: Plan,
    options: BuildOptions,
    analyses: Analyses,
    folder: SiteFolder,
    review: ReviewFolder | None,
) -> None:
    """Whatever can be refused is refused before the first long step."""
    limits.check_metric_names(plan.collection, analyses)
    slugs = [entry.slug for entry in plan.subjects]
    beside_pages = [f"datasets/{s}/{n}" for s in slugs for n in ("results.json", *RELEASE_FILES)]
    planned = ["comparison.json", *beside_pages, *fixed_names(plan.collection, slugs, options.pdf)]
    private = {"--review": as_path(options.review), "--cache-dir": options.cache_folder}
    folder.check(planned, private)
    if review:
        review.check(slugs)
    check_device(options.device, here=not options.scheduler)
    if options.croissant:
        croissant.read(Path(options.croissant))


def _show_early(
    plan: Plan,
    presenter: presenting.Presenter,
    site: Site,
    progress: Progress,
    key: str,
    measured: Measured,
) -> None:
    """Print an analysis's findings and begin on its charts, while the other analyses run."""
    datasheets, comparisons = presenter.sections(key, measured)
    findings = {e.slug: datasheets.get(e.slug, Section()).findings for e in plan.subjects}
    for line in announcement(key, findings):
        progress.console.print(line, soft_wrap=True, emoji=False)
    shown = outline.surely_shown(comparisons, presenter.view)
    site.begin(plan.collection, presenter.analyses[key], [*datasheets.values(), *shown])


def _present(
    plan: Plan,
    options: BuildOptions,
    presenter: presenting.Presenter,
    measured: Measured,
    bench: Workbench,
    provenance: Mapping[str, Provenance],
) -> AuditData:
    sheets = {}
    for entry, dataset in zip(plan.entries, bench.datasets, strict=True):
        sheet = presenter.datasheet(dataset, entry, provenance[entry.slug], measured)
        breaches = limits.breaches(sheet, plan.collection.limits, options.fail_on)
        sheets[entry.slug] = replace(sheet, breaches=list(breaches))
    return AuditData(
        collection=plan.collection,
        analyses=presenter.analyses,
        view=presenter.view,
        datasets=sheets,
        comparisons=presenter.comparisons(measured),
        run=_record(plan, options, measured),
        out=Path(options.out),
        pairings=presenting.pairings(sheets),
        recipe=recipe(plan.collection, plan.entries, sheets, _flags(options)),
    )


def _with_flags(collection: Collection, options: BuildOptions) -> Collection:
    try:
        settings = collection.settings.replace(preset=options.preset, seeds=options.seeds)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"--{problem['loc'][0]}: {problem['msg']}.") from None
    return collection.model_copy(update={"settings": settings})


def _flags(options: BuildOptions) -> list[str]:
    changing_numbers = {
        "--only": ",".join(options.only),
        "--skip": ",".join(options.skip),
        "--preset": options.preset,
        "--seeds": options.seeds,
    }
    flags = [shlex.join([flag, str(value)]) for flag, value in changing_numbers.items() if value]
    return [*flags, *public_flags(options.model)]


def _record(plan: Plan, options: BuildOptions, measured: Measured) -> Run:
    return Run(
        command=" ".join([plan.command, *_flags(options)]),
        versions={"corpuslens": version("corpuslens")} | library_versions(),
        models=measured.models,
        # These two may be local paths. `models` names what they led to.
        settings=plan.collection.settings.model_dump(mode="json", exclude={"encoders", "vectors"}),
    )
