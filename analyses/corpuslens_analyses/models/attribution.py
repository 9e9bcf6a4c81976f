"""Partition SHAP over whole words: Owen values on a tree that halves the text again and again.

The credit of a run of words is shared between its two halves. Their credits differ by the mean
difference between the outputs with only the one and with only the other. That mean is taken over
contexts, in which each other branch on the way to the root is kept or left out.

So the masked texts are known before any is scored, and a model reads them in one call.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The contexts of a run. A bit pattern picks the bits of a context's number whose parity says if a
# branch is kept, the nearest branch first. With up to three branches, these are all contexts. With
# more, any two branches are still kept together and apart equally often.
_CONTEXTS = 8
_PATTERNS = (0b001, 0b010, 0b100, 0b111, 0b110, 0b101, 0b011)
# Each masked text of a long text costs more. Past this, neighbours share their credit.
_WORDS_IN_ALL = 400_000
_FEWEST_SPLITS = 7


class Attribution(NamedTuple):
    """In log-odds. `base` plus the weights is the output."""

    base: float  # The output with every word left out.
    weights: NDArray[np.float64]


class _Split(NamedTuple):
    left: range
    right: range
    branches: tuple[range, ...]  # The rest of the text, the nearest branch first.


class Masking:
    """A model scores `texts`, and `attribution` turns its log-odds into a weight for each word."""

    def __init__(self, words: Sequence[str], separator: str) -> None:
        self._size = len(words)
        self._splits = _splits(len(words))
        numbers: dict[str, int] = {}

        def number(*kept: range) -> int:
            text = separator.join(words[i] for i in sorted(chain(*kept)))
            return numbers.setdefault(text, len(numbers))

        self._empty, self._whole = number(), number(range(len(words)))
        self._pairs = [
            [(number(one.left, *kept), number(one.right, *kept)) for kept in _contexts(one)]
            for one in self._splits
        ]
        self.texts = list(numbers)

    def attribution(self, log_odds: NDArray[np.float64]) -> Attribution:
        base = float(log_odds[self._empty])
        weights = np.full(self._size, (log_odds[self._whole] - base) / self._size)
        for (left, right, _), pairs in zip(self._splits, self._pairs, strict=True):
            with_left, with_right = log_odds[pairs].mean(axis=0)
            credit = weights[left.start : right.stop].sum()
            weights[left] = (credit + with_left - with_right) / 2 / len(left)
            weights[right] = (credit - with_left + with_right) / 2 / len(right)
        return Attribution(base, weights)


def _splits(size: int) -> list[_Split]:
    """The longest runs come first, and as many as the budget allows."""
    most = max(_FEWEST_SPLITS, _WORDS_IN_ALL // (_CONTEXTS * size))
    runs: list[tuple[range, tuple[range, ...]]] = [(range(size), ())]
    splits: list[_Split] = []
    for run, branches in runs:  # The list grows meanwhile.
        if len(run) > 1 and len(splits) < most:
            left, right = run[: len(run) // 2], run[len(run) // 2 :]
            splits.append(_Split(left, right, branches))
            runs += [(left, (right, *branches)), (right, (left, *branches))]
    return splits


def _contexts(split: _Split) -> list[list[range]]:
    return [
        [
            branch
            for level, branch in enumerate(split.branches)
            if (context & _PATTERNS[level % len(_PATTERNS)]).bit_count() % 2
        ]
        for context in range(_CONTEXTS)
    ]
