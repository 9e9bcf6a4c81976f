"""Lets several pieces of work take turns in one thread, while their jobs run elsewhere.

A task runs until it has to wait for a future, and only then does another one go on. So the code of
an analysis needs no locks, and reads as if it ran alone.
"""

import time
from collections.abc import Callable, Collection, Iterable
from concurrent import futures
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from typing import Any, Self, TypeVar

from greenlet import GreenletExit, getcurrent, greenlet

T = TypeVar("T")
V = TypeVar("V")


class _Task(greenlet):
    def __init__(self, work: Callable[[], Any], done: Callable[[Any, float], object]) -> None:
        super().__init__(work)
        self.gr_context = copy_context()
        self.done = done
        self.seconds = 0.0
        self.waits_for: Collection[Future[Any]] = ()


class Tasks:
    """An exception of a task passes to the caller, and leaving the block ends the other tasks."""

    def __init__(self) -> None:
        self._waiting: list[_Task] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._waiting:
            self._waiting.pop().throw(GreenletExit)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def start(self, work: Callable[[], T], done: Callable[[T, float], object]) -> None:
        """`done` gets the work's value, and the seconds that it and its jobs have run."""
        task = _Task(work, done)
        self._waiting.append(task)
        self._run(task)

    def resume(self) -> None:
        """Run the tasks that can go on."""
        for task in list(self._waiting):
            if any(future.done() for future in task.waits_for):
                self._run(task)

    def wait(self) -> None:
        """Until a task can go on."""
        if self._waiting:
            _wait_for_any({future for task in self._waiting for future in task.waits_for})

    def _run(self, task: _Task) -> None:
        started = time.perf_counter()
        value = task.switch()
        task.seconds += time.perf_counter() - started
        if task.dead:
            self._waiting.remove(task)
            task.done(value, task.seconds)


def together(work: Callable[[T], V], items: Iterable[T]) -> list[V]:
    """`[work(item) for item in items]`, but no item waits for the jobs of an earlier one."""
    values: dict[int, V] = {}

    def keep(number: int, value: V, seconds: float) -> None:
        values[number] = value

    with Tasks() as tasks:
        for number, item in enumerate(items):
            tasks.start(partial(work, item), partial(keep, number))
        while tasks:
            tasks.wait()
            tasks.resume()
    return [values[number] for number in sorted(values)]


def result_of(future: "Future[T]") -> T:
    """Other tasks run meanwhile."""
    if not future.done():
        _wait_for_any([future])
    return future.result()


def charge(seconds: float) -> None:
    """Count the time of a job that ran elsewhere for the task that asked for it."""
    task: greenlet | None = getcurrent()
    while isinstance(task, _Task):
        task.seconds += seconds
        task = task.parent


def _wait_for_any(awaited: Collection["Future[Any]"]) -> None:
    task = getcurrent()
    if isinstance(task, _Task) and task.parent is not None:
        task.waits_for = awaited
        task.parent.switch()
    else:
        futures.wait(awaited, return_when=futures.FIRST_COMPLETED)
