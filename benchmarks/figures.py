"""What a row of the benchmark reports, and how it is written as Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from timing import Timing, seconds_of, table


class Figure(NamedTuple):
    work: str
    ours: str
    beside: str = ""
    ratio: str = ""
    target: str = ""
    is_met: bool | None = None  # None if there is no target.


class Note(NamedTuple):
    text: str


Entry = Figure | Note
_HEADER = ["Work", "corpuslens", "Beside it", "Ratio", "Target", "Met"]
_VERDICTS = {True: "yes", False: "**no**", None: ""}


def described(runs: Sequence[Timing]) -> str:
    """The median time and the highest peak of memory."""
    seconds = sorted(run.seconds for run in runs)
    spread = f" ({seconds[0]:.1f} to {seconds[-1]:.1f})" if len(runs) > 1 else ""
    return f"{seconds_of(runs):,.1f} s{spread}, {max(run.gigabytes for run in runs):.1f} GB"


def faster(
    work: str, ours: Sequence[Timing], peer: str, theirs: Sequence[Timing], target: float
) -> Figure:
    ratio = seconds_of(theirs) / seconds_of(ours)
    beside = f"{peer}: {described(theirs)}"
    cells = described(ours), beside, f"{ratio:.2f}x as fast", f"at least {target}x"
    return Figure(work, *cells, ratio >= target)


def slower(
    work: str, ours: Sequence[Timing], case: str, usual: Sequence[Timing], target: float
) -> Figure:
    ratio = seconds_of(ours) / seconds_of(usual)
    beside = f"{case}: {described(usual)}"
    cells = described(ours), beside, f"{ratio:.2f}x as long", f"at most {target}x"
    return Figure(work, *cells, ratio <= target)


def within(
    work: str, runs: Sequence[Timing], seconds: float, gigabytes: float | None = None
) -> Figure:
    target = f"{seconds:,} s" + (f" and {gigabytes} GB" if gigabytes else "")
    fits = gigabytes is None or all(run.gigabytes <= gigabytes for run in runs)
    return Figure(work, described(runs), target=target, is_met=fits and seconds_of(runs) <= seconds)


def steps(work: str, run: Timing) -> Note:
    listed = ", ".join(f"{name} {seconds:.1f}" for name, seconds in run.steps.items())
    return Note(f"Seconds by step, {work}: {listed}.")


def cells(figure: Figure) -> list[str]:
    return [*figure[:-1], _VERDICTS[figure.is_met]]


def markdown(machine: str, entries: Iterable[Entry]) -> str:
    entries = list(entries)
    figures = [cells(one) for one in entries if isinstance(one, Figure)]
    notes = "\n".join(f"- {one.text}" for one in entries if isinstance(one, Note))
    return f"{machine}\n\n{table(_HEADER, figures)}\n\n{notes}\n"
