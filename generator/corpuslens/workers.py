"""The processes that draw charts and set PDFs."""

import gc
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, as_completed
from contextlib import suppress
from math import ceil
from typing import Any, Self, TypeVar

from corpuslens import processes
from corpuslens.jobs import Calls
from corpuslens_analyses.errors import UserError

T = TypeVar("T")
_MOST_WORKERS = 8


class Workers:
    """One pool serves a whole build, since a worker takes a second to start its renderers."""

    def __init__(self) -> None:
        self._pool: Any = None
        self._size = 0
        self._begun: dict[str, Future[Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def start(self, job: Callable[..., Any], *arguments: Any) -> None:
        """Run a job in the background, and drop its value."""
        with suppress(BrokenExecutor):  # `execute` reports it.
            self._at_least(1).submit(job, *arguments)

    def reserve(self, size: int) -> None:
        """A pool that grows starts afresh, so ask for the workers before they are warmed up."""
        self._at_least(size)

    def begin(self, job: Callable[..., Any], calls: Calls) -> None:
        """Start on calls that `execute` will be asked for later."""
        with suppress(BrokenExecutor):
            for key in (key for key in calls if key not in self._begun):
                self._begun[key] = self._at_least(1).submit(job, *calls[key])

    def execute(
        self, job: Callable[..., T], calls: Calls, *, per_worker: int
    ) -> Iterator[tuple[str, T]]:
        """`per_worker` is the number of calls that make one more worker worth its start."""
        try:
            pool = self._at_least(ceil(len(calls.keys() - self._begun.keys()) / per_worker))
            futures = {
                self._begun.pop(key, None) or pool.submit(job, *call): key
                for key, call in calls.items()
            }
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BrokenExecutor:
            raise UserError(
                "The process that draws the charts and PDFs has crashed, most likely for lack of "
                "memory. It reserves far more address space than it uses, so remove any limit "
                "that `ulimit -v` sets. The results are cached, and the next run resumes here."
            ) from None

    def _at_least(self, size: int) -> Any:
        size = min(size, processes.cores(), _MOST_WORKERS)
        if self._size < size:
            self._stop()
            # Loky replaces a worker that a large PDF has grown, which costs no job.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            self._pool = processes.new_pool(size, _set_up)
            self._size = size
        return self._pool

    def _stop(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool, self._size = None, 0
        self._begun.clear()


def _set_up() -> None:
    gc.disable()  # It takes a tenth of a PDF's time. `typeset` collects when it has finished.
