"""`corpuslens check`."""

from pathlib import Path

from corpuslens.commands.common import DEFAULT_PLACES, PlaceFlags


def run(
    collection: Path = Path("corpuslens.toml"), /, *, places: PlaceFlags = DEFAULT_PLACES
) -> None:
    """Read a collection, without models, and say what can be assessed.

    Parameters
    ----------
    collection
        The collection file, or one declaration.
    """
    from corpuslens.declarations.entries import read_collection
    from corpuslens.pipeline.limits import check_metric_names
    from corpuslens.pipeline.measuring import reasons_to_skip
    from corpuslens.pipeline.prepare import prepare
    from corpuslens.pipeline.selection import analyses_with
    from corpuslens.progress import Progress
    from corpuslens.reading.summary import summary
    from corpuslens_analyses.errors import Lack

    declared, entries = read_collection(collection)
    with analyses_with(declared.analyses) as analyses:
        check_metric_names(declared, analyses)
        bench, entries, provenance, missing = prepare(
            declared, entries, places, Progress(quiet=True)
        )
        references = {entry.slug for entry in entries if entry.is_reference}
        reasons = {key: reasons_to_skip(one, references, bench) for key, one in analyses.items()}
    for slug, reason in missing.items():
        print(f"Left out {slug}: {reason}\n")
    for entry, dataset in zip(entries, bench.datasets, strict=True):
        print(*summary(entry.declaration.name, dataset, provenance[entry.slug]), sep="\n")
        by_lack: dict[str | None, list[str]] = {}
        for key in analyses:
            by_lack.setdefault(reasons[key].get(entry.slug), []).append(key)
        print(f"  Can run: {', '.join(by_lack.pop(None, ['nothing']))}")
        for lack, keys in by_lack.items():
            print(f"  Cannot run {', '.join(keys)}: {lack} {Lack(lack or '').remedy}".rstrip())
        print()
