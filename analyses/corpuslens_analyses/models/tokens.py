"""Turns texts into windows of token ids."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

_TEXTS_AT_ONCE = 512
_OVERLAP = 1 / 6  # Of a window, at least. A phrase that one window cuts is whole in the next.
# Tokenizers get a long text in pieces, cut at a space if there is one. Some of them would need
# hours for a very long word.
_PIECE = re.compile(r".{1,3000}(?=\s|\Z)|.{1,3000}", re.DOTALL)


class Tokens(NamedTuple):
    ids_of: Callable[[list[str], bool], list[list[int]]]  # With special tokens, or without.
    unknown: int | None  # The id that stands for whatever the vocabulary lacks.
    positions: int  # The most tokens that the model can read at once.

    def windows(self, texts: Sequence[str], limit: int) -> list[list[Tensor]]:
        """For each text, sequences of at most `limit` token ids that together hold all of it."""
        opening, closing = self._special_tokens()
        size = min(limit, self.positions) - len(opening) - len(closing)
        return [
            [
                torch.from_numpy(np.array(opening + ids[start : start + size] + closing, np.int64))
                for start in window_starts(len(ids), size)
            ]
            for ids in self._bare_ids(texts)
        ]

    def _bare_ids(self, texts: Sequence[str]) -> Iterator[list[int]]:
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            by_text = [_PIECE.findall(t) or [""] for t in texts[start : start + _TEXTS_AT_ONCE]]
            ids = iter(self.ids_of([piece for text in by_text for piece in text], False))
            yield from ([token for _ in text for token in next(ids)] for text in by_text)

    def _special_tokens(self) -> tuple[list[int], list[int]]:
        """The ids that the tokenizer puts before and after a text."""
        (bare,), (framed,) = self.ids_of(["a"], False), self.ids_of(["a"], True)
        start = framed.index(bare[0])
        return framed[:start], framed[start + len(bare) :]


def window_starts(length: int, size: int) -> list[int]:
    """The fewest full windows that cover a text and overlap, evenly spread."""
    if length <= size:
        return [0]
    last = length - size
    steps = math.ceil(last / (size - int(size * _OVERLAP)))
    return [last * step // steps for step in range(steps + 1)]


def from_file(path: Path, unknown: str, positions: int) -> Tokens:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()

    def ids_of(texts: list[str], framed: bool) -> list[list[int]]:
        return [one.ids for one in tokenizer.encode_batch_fast(texts, add_special_tokens=framed)]

    return Tokens(ids_of, tokenizer.token_to_id(unknown), positions)


def from_transformers(tokenizer: Any, model: Any) -> Tokens:
    def ids_of(texts: list[str], framed: bool) -> list[list[int]]:
        return list(tokenizer(texts, add_special_tokens=framed, verbose=False).input_ids)

    return Tokens(ids_of, tokenizer.unk_token_id, _positions(tokenizer, model))


def _positions(tokenizer: Any, model: Any) -> int:
    """Many tokenizers do not state their limit, so the model is asked too."""
    stated: int = tokenizer.model_max_length
    rows: int = getattr(model.config, "max_position_embeddings", 0)
    # RoBERTa and its relatives number their positions from after the padding token's id.
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    unused = 0 if padding is None else padding + 1
    return min(stated, rows - unused) if rows > 0 else stated
