"""The command line. A command's module is imported only when it runs, which keeps help quick."""

import gc
import io
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from corpuslens.garbage import seldom_collected
from corpuslens_analyses.errors import UserError

_BUG = 3
_EXAMPLE = """Most audits need only the first three options. For example:

corpuslens audit posts.csv --text tweet --label class --abusive hate,offensive"""
_COMMANDS = {
    "demo": ("demo", "Build the report of the small synthetic collection."),
    "audit": ("audit", "Audit your own files, with no declaration.\n\n" + _EXAMPLE),
    "init": ("init", "Write a declaration and a collection for your files."),
    "check": ("check", "Read a collection and say what can be assessed."),
    "build": ("build", "Build the datasheets and comparison site of a collection."),
    "review": ("review", "Keep, relabel or drop the flagged rows, on a private page."),
    "fix": ("fix", "Write a new version of a dataset with its faults repaired."),
    "diff": ("diff", "Report what changed between two versions of a dataset."),
    "serve": ("serve", "Preview a built site on this machine."),
    "explain": ("explain", "Show how the trained classifiers read a text."),
    "list": ("catalogue", "List the datasets in the catalogue."),
    "cache": ("cache", "Show or clear the cache."),
}

app = App(
    name="corpuslens",
    help="Audit and compare labelled abusive-language datasets.",
    version=lambda: version("corpuslens"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    help_format="plaintext",
)
for position, (name, (module, summary)) in enumerate(_COMMANDS.items()):
    app.command(f"corpuslens.commands.{module}:run", name=name, help=summary, sort_key=position)


@seldom_collected()
def run(arguments: Sequence[str]) -> int:
    """The exit status: 0 done, 1 a limit was exceeded, 2 bad input or set-up, 130 interrupted."""
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False)
        return int(command(*bound.args, **bound.kwargs) or 0)
    except CycloptsError:  # Already printed.
        return 2
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("Error: There is not enough memory. Audit fewer rows or datasets.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nInterrupted. The next run resumes from the cache.", file=sys.stderr)
        return 130


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A terminal may lack the script of a label.
            stream.reconfigure(errors="backslashreplace")
    # An exception lets the build stop its workers and remove what it had begun to write.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        status = run(sys.argv[1:])
    except Exception:  # Python would exit with 1, which here means that a limit was exceeded.
        traceback.print_exc()
        status = _BUG
    if "triton" not in sys.modules:  # It would report the frozen objects as leaks.
        gc.freeze()
    sys.exit(status)
