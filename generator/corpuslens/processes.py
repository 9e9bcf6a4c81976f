"""Pools of processes that end with the build, however it ends."""

import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

_STDERR = 2


def new_pool(
    size: int, set_up: Callable[[], object], environment: Mapping[str, str] | None = None
) -> Any:
    """Stop it with `shutdown(kill_workers=True)`."""
    # The standard library's pool would run the caller's script again in each worker.
    from joblib.externals.loky import ProcessPoolExecutor

    arguments = os.getpid(), set_up
    return ProcessPoolExecutor(size, initializer=_begin, initargs=arguments, env=environment)


def cores() -> int:
    from joblib.externals.loky import cpu_count

    return int(cpu_count())


def release_memory() -> None:
    """Give the memory that this process has freed back to the system."""
    import pyarrow as pa

    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()


def _begin(parent: int, set_up: Callable[[], object]) -> None:
    # The main process answers Ctrl-C, and only it speaks to the user.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    set_up()


def _end_with(parent: int) -> None:
    """A process that is killed has no chance to stop its workers."""
    import psutil

    try:
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    except psutil.NoSuchProcess:
        pass
    os._exit(1)
