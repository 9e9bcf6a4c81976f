"""`corpuslens audit`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from corpuslens.commands.common import DEFAULT_FLAGS, Flags, summarise
from corpuslens.declarations.flags import DataFlags
from corpuslens.options import ANALYSES, FILES, Places

if TYPE_CHECKING:
    from corpuslens.pipeline.build import Plan

_NO_FLAGS = DataFlags()


def run(
    *files: Annotated[str, FILES],
    data: Annotated[DataFlags, Parameter(name="*", show_default=False)] = _NO_FLAGS,
    compare: Annotated[Sequence[str], ANALYSES] = (),
    options: Flags = DEFAULT_FLAGS,
) -> int:
    """Audit your own files, with no declaration.

    Parameters
    ----------
    files
        Paths, or https:// or hf:// addresses, of CSV, TSV, XLSX, JSON or Parquet files or zips.
    compare
        Datasets to compare yours with, separated by commas: catalogue slugs or declarations.
        Use `all` for the catalogue's datasets in the language of your texts.
    """
    from corpuslens.report.warming import warm_up
    from corpuslens.workers import Workers

    with Workers() as workers:
        warm_up(workers, pdf=options.pdf)  # On another core, during the slow imports.
        return summarise(_planned(files, data, compare, options).run(options, workers))


def _planned(
    files: Sequence[str], data: DataFlags, compare: Sequence[str], options: Places
) -> "Plan":
    from corpuslens.auditing import plan
    from corpuslens.cache import Cache
    from corpuslens.reading.load import load
    from corpuslens.reading.summary import summary

    planned = plan(files, data, compare, places=options)
    own = planned.entries[0]
    # Shown before the long steps, so that a wrong column or label is seen at once.
    loaded = load(own, data_dir=options.data_folder, cache=Cache(options.cache_folder))
    lines = list(summary(own.declaration.name, *loaded))
    if not loaded[0].has("text"):
        lines.append(
            "  No row has a text, and most analyses need one. Name its column with --text."
        )
    print(*lines, sep="\n", flush=True)
    return planned
