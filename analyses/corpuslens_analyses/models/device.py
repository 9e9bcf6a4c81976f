"""Where models run, in what precision, and what to do when that memory runs out."""

import re
import warnings
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from corpuslens_analyses.errors import UserError

if TYPE_CHECKING:
    import torch

T = TypeVar("T")


class Hardware(NamedTuple):
    device: "torch.device"
    dtype: "torch.dtype"


def check_device(name: str, *, here: bool) -> None:
    """`here` is false if the models will run on other machines."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", name):
        raise UserError(f"--device: '{name}' is none of auto, cpu, cuda, cuda:N and mps.")
    if here and name not in ("auto", "cpu"):
        hardware(name)


def real_device(name: str) -> str:
    """What a name such as "auto" stands for here, as in "cuda:0/bfloat16". Numbers depend on it."""
    device, dtype = hardware(name)
    return f"{device}/{str(dtype).removeprefix('torch.')}"


def hardware(name: str) -> Hardware:
    """Unless the name says otherwise, bfloat16 where the hardware has it: emulated, it is slow."""
    import torch

    name, _, precision = name.partition("/")
    if name == "auto":
        name = next(one for one in ("cuda", "mps", "cpu") if _fault(one) is None)
    if fault := _fault(name):
        raise UserError(f"--device: {name} can't be used here: {fault}. Use --device cpu.")
    device = torch.device("cuda:0" if name == "cuda" else name)
    if precision:
        native = precision == "bfloat16"
    elif device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    elif device.type == "mps":
        native = torch.backends.mps.is_macos_or_newer(14, 0)
    else:
        # The variable ATEN_CPU_CAPABILITY can keep torch from instructions that the processor has.
        is_allowed = torch.backends.cpu.get_cpu_capability() == "AVX512"
        native = is_allowed and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return Hardware(device, torch.bfloat16 if native else torch.float32)


@cache
def _fault(name: str) -> str | None:
    """Why the device can't run a model, or None if it can.

    torch also counts cards whose driver is too old, and cards that its build has no code for, so
    only a trial settles it.
    """
    import torch

    kind = name.partition(":")[0]
    backend = {"cuda": torch.cuda, "mps": torch.backends.mps, "cpu": torch.cpu}[kind]
    with warnings.catch_warnings(record=True) as caught:  # torch warns of an old driver.
        warnings.simplefilter("always")
        if not backend.is_available():
            return _first_line(caught[0].message) if caught else "torch finds no such device"
        try:
            torch.ones(2, device=name).sum().item()
        except RuntimeError as error:
            return _first_line(error)
    return None


def _first_line(cause: object) -> str:
    return str(cause).strip().partition("\n")[0].rstrip(".")


class Shrinking:
    """A batch size that halves whenever the device runs out of memory, and stays there."""

    def __init__(self, size: int) -> None:
        self.size = size

    def attempt(self, work: Callable[[int], T]) -> T:
        while True:
            try:
                return work(self.size)
            except RuntimeError as error:  # CUDA raises a subclass; MPS raises this.
                if "out of memory" not in str(error):
                    raise
            if self.size == 1:
                raise UserError(
                    "The device has too little memory for one text. Use --device cpu or a "
                    "smaller encoder."
                )
            self.size //= 2
