"""Runs a command and measures it: wall time, and the peak memory of all its processes together."""

import os
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import psutil

OUT = Path(__file__).parent / "out"
RUNS = 3
LONG = 60  # Seconds. A command that takes longer runs only once.
_NO_TELEMETRY = {"YDATA_PROFILING_NO_ANALYTICS": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
# The libraries each choose their instructions by themselves, so each needs a limit of its own.
AVX2_ONLY = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "FBGEMM_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ARROW_USER_SIMD_LEVEL": "AVX2",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
}
_TUNING = re.compile(r"(G?OMP|KMP|TOKENIZERS)_.*|.*_NUM_THREADS|PYTHON(PATH|DONTWRITEBYTECODE)")
_STEP = re.compile(r"(\S.*?) +([\d.]+) s")


class Failure(Exception):
    """A measurement could not be made."""


@dataclass
class Timing:
    seconds: float = 0
    gigabytes: float = 0
    lines: list[tuple[float, str]] = field(default_factory=list)  # With the time of printing.

    @property
    def steps(self) -> dict[str, float]:
        """The seconds that a build prints for each step. Steps can overlap."""
        steps: dict[str, float] = {}
        for found in filter(None, (_STEP.fullmatch(line) for _, line in self.lines)):
            steps[found[1]] = steps.get(found[1], 0) + float(found[2])
        return steps

    def seconds_until(self, pattern: str) -> float:
        for seconds, line in self.lines:
            if re.search(pattern, line):
                return seconds
        raise Failure(f"No line of the output matches {pattern}.")


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """The caller's variables, without those that would tune the threads of either side."""
    kept = {name: value for name, value in os.environ.items() if not _TUNING.fullmatch(name)}
    return kept | _NO_TELEMETRY | dict(extra or {})


def timed(
    *command: object,
    env: Mapping[str, str] | None = None,
    until: Callable[[str], bool] = lambda line: False,
) -> Timing:
    """A server does not end by itself: it is stopped once `until` returns true for a line."""
    timing, words = Timing(), [str(part) for part in command]
    started = time.perf_counter()
    with psutil.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment(env)
    ) as process:
        memory = _Memory(process)
        memory.start()
        try:
            for line in process.stdout:
                timing.lines.append((time.perf_counter() - started, line.rstrip()))
                if until(line):
                    status = 0
                    break
            else:
                status = process.wait()
            timing.seconds = time.perf_counter() - started
        finally:
            timing.gigabytes = memory.stop() / 1e9
            if process.poll() is None:
                process.terminate()
    if status:
        end = "\n".join(line for _, line in timing.lines[-30:])
        raise Failure(f"{' '.join(words)} ended with status {status}:\n{end}")
    return timing


class _Memory(threading.Thread):
    """Follows the peak of a process and its children. On Linux, a shared page counts once (PSS).

    The resident size is cheap to read and is never less than the PSS. Reading the PSS takes long,
    so it is read when the resident size is higher than before, and otherwise only now and then.
    """

    _INTERVAL, _GROWTH, _SHARE_OF_TIME = 0.2, 1.02, 0.01

    def __init__(self, process: psutil.Process) -> None:
        super().__init__(daemon=True)
        self._process, self._done = process, threading.Event()
        self._peak = self._highest_resident = 0
        self._next_reading = 0.0

    def run(self) -> None:
        while not self._done.wait(self._INTERVAL):
            with suppress(psutil.Error):  # A process has ended meanwhile.
                self._sample([self._process, *self._process.children(recursive=True)])

    def stop(self) -> int:
        self._done.set()
        self.join()
        return self._peak

    def _sample(self, family: Sequence[psutil.Process]) -> None:
        resident, now = sum(one.memory_info().rss for one in family), time.perf_counter()
        has_grown = resident > self._GROWTH * self._highest_resident
        if resident <= self._peak or not (has_grown or now >= self._next_reading):
            return
        used = sum(one.memory_full_info().pss for one in family) if psutil.LINUX else resident
        self._peak = max(self._peak, used)
        self._highest_resident = max(self._highest_resident, resident)
        self._next_reading = now + (time.perf_counter() - now) / self._SHARE_OF_TIME


def in_turn(*sides: Callable[[], Timing]) -> list[list[Timing]]:
    """The runs of each side. The sides take turns, so that a drift in speed affects all alike."""
    runs: list[list[Timing]] = [[] for _ in sides]
    for _ in range(RUNS):
        for side, earlier in zip(sides, runs, strict=True):
            if not earlier or earlier[0].seconds <= LONG:
                earlier.append(side())
    return runs


def seconds_of(runs: Sequence[Timing]) -> float:
    return median(run.seconds for run in runs)


def table(header: Sequence[str], rows: Iterable[Sequence[object]] = ()) -> str:
    return "\n".join(map(row, [header, ["---"] * len(header), *rows]))


def row(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"
