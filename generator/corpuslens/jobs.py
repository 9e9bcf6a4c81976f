"""Runs the costly jobs, each at most once: here, in worker processes or on a cluster."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

import numpy as np

from corpuslens.cache import Cache, digest
from corpuslens.progress import Progress
from corpuslens.versions import code_version
from corpuslens_analyses import tasks

T = TypeVar("T")
Calls: TypeAlias = Mapping[str, tuple[Any, ...]]  # Arguments, by cache key.
# Yields each key with its job's value, in any order.
Executor: TypeAlias = Callable[[Callable[..., Any], Calls], Iterator[tuple[str, Any]]]


def in_turn(job: Callable[..., T], calls: Calls) -> Iterator[tuple[str, T]]:
    for key, arguments in calls.items():
        yield key, job(*arguments)


def is_built_in(function: Callable[..., Any]) -> bool:
    return function.__module__.startswith("corpuslens_analyses.")


class Jobs:
    """A Runner that stores each value as it arrives, so that an interrupted build resumes."""

    def __init__(
        self, cache: Cache, progress: Progress, execute: Executor = in_turn, *, salt: str = ""
    ) -> None:
        """`salt` stands for whatever else the jobs depend on, such as the installed fonts."""
        self._cache, self._progress, self._execute, self._salt = cache, progress, execute, salt
        self._running: dict[str, Future[None]] = {}  # By key. Done when the value is stored.

    def __call__(
        self, job: Callable[..., T], calls: Sequence[tuple[Any, ...]], label: str
    ) -> list[T]:
        kind, keys = self._places(job, calls)
        values: dict[str, T] = {}
        waiting = dict(zip(keys, calls, strict=True))
        while waiting:
            for key in waiting:
                with suppress(KeyError):
                    values[key] = self._cache.load(kind, key)
            waiting = {key: call for key, call in waiting.items() if key not in values}
            if own := {key: call for key, call in waiting.items() if key not in self._running}:
                values |= self._run(job, own, kind, label)
            waiting = {key: call for key, call in waiting.items() if key not in own}
            for future in [self._running[key] for key in waiting if key in self._running]:
                tasks.result_of(future)  # Another task has asked for the same.
        return [values[key] for key in keys]

    def _run(self, job: Callable[..., T], calls: Calls, kind: str, label: str) -> dict[str, T]:
        values = {}
        self._running |= {key: Future() for key in calls}
        try:
            with self._progress.step(label, len(calls)) as advance:
                for key, value in self._execute(job, calls):
                    self._cache.store(kind, key, value)
                    values[key] = value
                    self._running.pop(key).set_result(None)
                    advance()
        finally:
            for key in calls.keys() - values.keys():
                self._running.pop(key).set_result(None)
        return values

    def unknown(self, job: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> Calls:
        """The calls whose values are not in the cache."""
        kind, keys = self._places(job, calls)
        return {
            k: call for k, call in zip(keys, calls, strict=True) if not self._cache.has(kind, k)
        }

    def _places(
        self, job: Callable[..., T], calls: Sequence[tuple[Any, ...]]
    ) -> tuple[str, list[str]]:
        kind, prefix = _shelf(job)
        return kind, [prefix + digest(self._salt, *map(_content, call)) for call in calls]


def stored_values(cache: Cache, job: Callable[..., T]) -> Iterator[T]:
    """What today's version of a job has left in the cache, the newest first."""
    kind, prefix = _shelf(job)
    for key in cache.keys(kind, prefix):
        with suppress(KeyError):
            yield cache.load(kind, key)


def _shelf(job: Callable[..., Any]) -> tuple[str, str]:
    return job.__name__.strip("_"), code_version(job)[:16]


def _content(value: object) -> str:
    """A hash of an argument that is the same in every process."""
    if hasattr(value, "fingerprint"):
        return str(value.fingerprint)
    if isinstance(value, str | int | float):
        return digest(type(value).__name__, str(value))
    if isinstance(value, np.ndarray) and value.dtype != object:
        return digest(str(value.dtype), str(value.shape), value.tobytes())
    if isinstance(value, list | tuple):
        return digest(*(f"'{one}" if isinstance(one, str) else _content(one) for one in value))
    import joblib

    return str(joblib.hash(value, "sha1"))
