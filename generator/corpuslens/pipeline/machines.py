"""Where the costly jobs run: on this machine, or on a dask.distributed cluster."""

import gc
import math
import os
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import lru_cache, partial
from typing import Any, Self

from corpuslens import processes
from corpuslens.cache import Cache
from corpuslens.jobs import Calls, Jobs, in_turn, is_built_in
from corpuslens.progress import Progress
from corpuslens.versions import code_version
from corpuslens_analyses import tasks
from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models.device import real_device
from corpuslens_analyses.models.hub import Pretrained
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.workbench import Workbench

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 120
_LONG_JOB_SECONDS = 3
_MOST_WORKERS = 4  # Each takes about a gigabyte.
_JOBS_AHEAD = 4  # For each worker, so that none runs dry while the main process is busy.
_WORKER_ENVIRONMENT = {
    "TOKENIZERS_PARALLELISM": "false",
    # torch keeps the code that it compiles for each shape of a batch in two caches. With their
    # default sizes, a worker grows by gigabytes and is no faster.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "512",
    "LRU_CACHE_CAPACITY": "1",
    # Without these, glibc gives each large tensor back to the system, and asks for it again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    # Small blocks that it holds back would keep the space of freed tensors from being used again.
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
}


class ThisMachine:
    """The default encoders are so small that a core does more alone than as half of a pair.

    So their jobs run side by side in worker processes. A larger model, or one on a graphics card,
    runs in this process on all cores, and is in memory only once.
    """

    def __init__(self, settings: Settings, device: str) -> None:
        # Threads that spin while they wait slow each other down when a core is taken.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        self._device_name = device
        self._has_small_models = settings.preset == "default" and not settings.encoders
        self._pool: Any = None
        self._size = 0
        self._device: Future[tuple[str, float]] | None = None
        self._unfinished: set[Future[Any]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def equip(self, bench: Workbench, cache: Cache, progress: Progress) -> None:
        bench.run, bench.find_device = Jobs(cache, progress, self.execute), self.real_device
        bench.has_room = self.has_room

    def warm_up(self) -> None:
        """Start the workers, and let one import torch to find the device."""
        size, threads = _shares()
        if self._device is None and self._has_small_models and size > 1:
            names = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
            environment = _WORKER_ENVIRONMENT | dict.fromkeys(names, str(threads))
            self._pool, self._size = processes.new_pool(size, _set_up, environment), size
            self._device = self._submit(real_device, (self._device_name,))

    def real_device(self) -> str:
        self.warm_up()
        return real_device(self._device_name) if self._device is None else _value(self._device)

    def has_room(self) -> bool:
        """Whether workers would soon be idle unless more work is begun."""
        self._unfinished = {future for future in self._unfinished if not future.done()}
        is_starting = self._device in self._unfinished
        return self._has_workers() and not is_starting and self._is_short_of_jobs()

    def execute(self, job: Callable[..., Any], calls: Calls) -> Iterator[tuple[str, Any]]:
        # A worker could not import the job of a user's own analysis.
        if self._has_workers() and is_built_in(job):
            return self._elsewhere(job, calls)
        return in_turn(job, calls)

    def _has_workers(self) -> bool:
        device = self._device
        if device and device.done() and not device.exception():
            return device.result()[0].startswith("cpu")
        return device is not None

    def _is_short_of_jobs(self) -> bool:
        return len(self._unfinished) < _JOBS_AHEAD * self._size

    def _elsewhere(self, job: Callable[..., Any], calls: Calls) -> Iterator[tuple[str, Any]]:
        futures = {key: self._submit(job, call) for key, call in calls.items()}
        for key in calls:
            yield key, _value(futures.pop(key))

    def _submit(self, job: Callable[..., Any], call: tuple[Any, ...]) -> "Future[Any]":
        future: Future[Any] = Future()
        try:
            future = self._pool.submit(_timed, job, call)
        except BrokenExecutor as error:
            future.set_exception(error)
        self._unfinished.add(future)
        return future


class Cluster(ThisMachine):
    """Arguments and values travel with each job."""

    def __init__(self, settings: Settings, device: str, address: str) -> None:
        super().__init__(settings, device)
        try:
            import distributed
        except ImportError:
            raise UserError(
                "--scheduler needs the `cluster` extra: pip install 'dask[distributed]'"
            ) from None
        dask: Any = distributed
        self._address = address
        self._packed = lru_cache(Pretrained.packed)
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise UserError(
                f"--scheduler: no dask scheduler answers at {address}. "
                "Start one with `dask scheduler`."
            ) from None
        self._pool = self._client.get_executor(pure=False)

    def close(self) -> None:
        self._client.close()

    def warm_up(self) -> None:
        """One worker decides on the device, and all then compute in its precision."""
        if self._device is None:
            self._device = self._submit(real_device, (self._device_name,))

    def _has_workers(self) -> bool:
        return True

    def _submit(self, job: Callable[..., Any], call: tuple[Any, ...]) -> "Future[Any]":
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise UserError(f"--scheduler: no worker. Run `dask worker {self._address}`.") from None
        self._size = len(self._client.nthreads())
        arguments = [self._packed(one) if isinstance(one, Pretrained) else one for one in call]
        # Part of the task and not scattered, so the scheduler can rerun a lost worker's jobs.
        task = partial(_on_cluster, job, code_version(job), self._threads(), arguments)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future: Future[Any] = self._pool.submit(task)
        self._unfinished.add(future)
        return future

    def _threads(self) -> int:
        """As many as a job would have on this machine."""
        if self._has_small_models:
            return _shares()[1]
        import torch

        return torch.get_num_threads()


def _shares() -> tuple[int, int]:
    """The number of workers, and of threads in each."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    cores = max(1, int(allowed)) if allowed.isdecimal() else processes.cores()
    size = min(cores, _MOST_WORKERS)
    return size, cores // size


def _set_up() -> None:
    from joblib.externals.loky import process_executor

    # Loky would take the models that a worker keeps for a leak, and replace the worker.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    gc.set_threshold(100_000)


def _timed(job: Callable[..., Any], arguments: Any) -> tuple[Any, float]:
    started = time.perf_counter()
    value = job(*arguments)
    if (seconds := time.perf_counter() - started) > _LONG_JOB_SECONDS:
        processes.release_memory()
    return value, seconds


def _value(future: "Future[tuple[Any, float]]") -> Any:
    try:
        value, seconds = tasks.result_of(future)
    except BrokenExecutor:
        raise UserError(
            "A process that runs the models has crashed, most likely for lack of memory. With "
            "OMP_NUM_THREADS=1, one model runs at a time. The next run resumes from the cache."
        ) from None
    tasks.charge(seconds)
    return value


def _on_cluster(job: Callable[..., Any], version: str, threads: int, arguments: list[Any]) -> Any:
    import torch

    # Another version's value would be cached as this one's.
    if code_version(job) != version:
        raise UserError(
            "--scheduler: a worker has other versions of corpuslens or its libraries. "
            "Install the same ones everywhere."
        )
    # Threads share out sums, so another number of them would round, and then train, differently.
    torch.set_num_threads(threads)
    return _timed(job, arguments)
