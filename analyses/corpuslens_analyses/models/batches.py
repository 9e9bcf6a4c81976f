"""Puts sequences of unequal length into batches."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from corpuslens_analyses.models.device import Shrinking

_BATCH_TOKENS = 1024


def batch_width(length: int, limit: int) -> int:
    """The length, rounded up by an eighth at most, and not past `limit`.

    torch compiles code for each new shape of a batch, which takes as long as running that batch.
    """
    step = 1 << max(0, length.bit_length() - 4)
    return min(limit, -(-length // step) * step)


def pad(items: Sequence[Tensor], width: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """One tensor of the sequences, and the mask of its real positions."""
    mask = torch.arange(width) < torch.tensor([len(item) for item in items])[:, None]
    joined = torch.cat(list(items))
    padded = joined.new_zeros((mask.numel(), *joined.shape[1:]))
    padded.index_copy_(0, mask.flatten().nonzero()[:, 0], joined)
    return padded.view(*mask.shape, *joined.shape[1:]).to(device), mask.to(device)


@torch.no_grad()
def infer(
    forward: Callable[[Tensor, Tensor], Tensor], items: Sequence[Tensor], device: torch.device
) -> list[Tensor]:
    """The output for each sequence, computed in batches of like length, so with little padding."""
    lengths = [item.shape[0] for item in items]
    waiting = np.argsort(np.negative(lengths), kind="stable").tolist()
    outputs: dict[int, Tensor] = {}

    def run_next(tokens: int) -> None:
        start = len(outputs)
        width = batch_width(lengths[waiting[start]], limit=lengths[waiting[0]])
        batch = waiting[start : start + max(1, tokens // width)]
        output = forward(*pad([items[i] for i in batch], width, device)).cpu()
        outputs.update(zip(batch, output, strict=True))

    budget = Shrinking(_BATCH_TOKENS if device.type == "cpu" else 32 * _BATCH_TOKENS)
    while len(outputs) < len(items):
        budget.attempt(run_next)
    return [outputs[i] for i in range(len(items))]
