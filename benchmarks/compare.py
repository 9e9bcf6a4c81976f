"""Times corpuslens beside its peers and its targets. Run it on a quiet machine.

Every run has a fresh process. A command runs three times, or once if it takes over a minute. Each
figure is printed as soon as it is known, and the whole report is kept in a Markdown file.
"""

import argparse
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import sizes
import targets
from figures import Entry, Figure, cells, markdown
from sides import HERE, ROOT, WORK, Inputs, compile_source, emptied, python
from timing import OUT, row

Row = Callable[[Inputs], Iterator[Entry]]
ROWS: dict[str, Row] = {
    "atlas": targets.atlas,
    "audit": targets.audit,
    "avx2": targets.avx2,
    "no-models": targets.no_models,
    "busy": targets.busy,
    "million": targets.million,
    "eleven": targets.eleven,
    "explanations": targets.explanations,
    "fix": sizes.fix,
    "diff": sizes.diff,
    "review": sizes.review,
    "mixes": sizes.mixes,
    "model": sizes.model,
}


def run(rows: Mapping[str, Row], inputs: Inputs, machine: str, report: Path) -> list[str]:
    """Gives the names of the rows that failed. A failure does not stop the other rows."""
    entries: list[Entry] = []
    failed = []

    def add(entry: Entry) -> None:
        print(row(cells(entry)) if isinstance(entry, Figure) else entry.text, flush=True)
        entries.append(entry)
        report.write_text(markdown(machine, entries), encoding="utf-8")

    for name, measure in rows.items():
        print(f"\n{time.strftime('%H:%M:%S')} {name}", flush=True)
        try:
            for entry in measure(inputs):
                add(entry)
        except Exception:
            traceback.print_exc()
            add(Figure(f"`{name}`", "The measurement failed.", is_met=False))
            failed.append(name)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default, all")
    parser.add_argument("--data-dir", type=Path, required=True)
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row '{unknown[0]}'. The rows are {', '.join(ROWS)}.")
    if not options.data_dir.is_dir():
        parser.error(f"--data-dir: there is no folder {options.data_dir}.")

    emptied(WORK)
    compile_source(ROOT)
    machine = python(HERE / "machine.py").lines[-1][1]
    print(machine, flush=True)
    # A run of some rows does not replace the report of a whole run.
    report = OUT / f"{'-'.join(['bench', *options.rows])}.md"
    chosen = {name: ROWS[name] for name in options.rows} or ROWS
    failed = run(chosen, Inputs(options.data_dir.resolve()), machine, report)
    print(f"\nThe report is in {report}.")
    if failed:
        sys.exit(f"These rows failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
