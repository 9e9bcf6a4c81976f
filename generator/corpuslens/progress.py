"""The progress display, and the record of how long each step took."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars


class Progress:
    """Bars with the time remaining on a terminal; a line for each finished step anywhere."""

    def __init__(self, *, quiet: bool = False) -> None:
        self.console = Console(stderr=True, quiet=quiet, markup=False, highlight=False)
        self.seconds: dict[str, float] = {}
        self._depth = 0
        self._bars = Bars(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=self.console,
            transient=True,
            disable=quiet or not self.console.is_terminal,
            speed_estimate_period=3600,
        )

    @contextmanager
    def step(self, label: str, total: int) -> Iterator[Callable[[], None]]:
        """Yields a function to call after each of `total` units. Inner steps may overlap."""
        started = time.perf_counter()
        if not self._depth:
            self._bars.start()
        task = self._bars.add_task(f"  {label}" if self._depth else label, total=total)
        self._depth += 1
        try:
            yield lambda: self._bars.advance(task)
        finally:
            self._depth -= 1
            self._bars.remove_task(task)
            if not self._depth and not self._bars.disable:
                self._bars.stop()
        if not self._depth:
            self.report(label, time.perf_counter() - started)

    def report(self, label: str, seconds: float) -> None:
        self.seconds[label] = seconds
        self.console.print(f"{label:<28}{seconds:7.1f} s")
