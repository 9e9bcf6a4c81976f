"""Sentence vectors: one vector for each text, from the language's pretrained encoder."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.models import hub
from corpuslens_analyses.models.neural_jobs import encode
from corpuslens_analyses.text.cleaning import cleaned
from corpuslens_analyses.text.similar import distinct_rows
from corpuslens_analyses.workbench import Workbench

Vectors: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.intp]

BLOCK = 500
_COMMON_BLOCKS = 8  # Most analyses want these, so a single row is worth its whole block.


def sentence_vectors(bench: Workbench, dataset: Dataset, rows: Rows) -> Vectors:
    """A vector of length 1 for the cleaned text of each of these rows, in their order.

    Rows from the front of `distinct_rows` are the cheapest to ask for, because every analysis
    takes its sample there, and each block of them is encoded only once.
    """
    return np.ascontiguousarray(layer_vectors(bench, dataset, rows)[:, -1])


def layer_vectors(bench: Workbench, dataset: Dataset, rows: Rows) -> Vectors:
    """Three vectors for each row: from one third, two thirds and all of the encoder's layers.

    The last is the sentence vector. The others keep more of a text's wording and tone.
    """
    texts = cleaned(bench, dataset)
    blocks = _blocks(distinct_rows(bench, dataset), np.unique(rows))
    vectors = _encoded(bench, dataset.language, [texts.iloc[block].tolist() for block in blocks])
    encoded_rows = np.concatenate(blocks)
    order = np.argsort(encoded_rows)
    return vectors[order[np.searchsorted(encoded_rows, rows, sorter=order)]]


def text_vectors(bench: Workbench, language: str, texts: Sequence[str]) -> Vectors:
    """Sentence vectors for cleaned texts that are not rows of a dataset."""
    starts = range(0, max(len(texts), 1), BLOCK)
    blocks = [list(texts[start : start + BLOCK]) for start in starts]
    return np.ascontiguousarray(_encoded(bench, language, blocks)[:, -1])


def _blocks(shuffled: Rows, wanted: Rows) -> list[Rows]:
    """The fixed blocks of which enough is wanted, and then the other wanted rows.

    Rounding depends on a text's neighbours in its block. So the blocks depend on this request
    alone, and never on what another analysis has asked for.
    """
    is_wanted = np.isin(shuffled, wanted)
    parts = [slice(start, start + BLOCK) for start in range(0, len(shuffled), BLOCK)]
    blocks = [
        shuffled[part]
        for number, part in enumerate(parts)
        if is_wanted[part].mean() > (0 if number < _COMMON_BLOCKS else 0.5)
    ]
    others = np.setdiff1d(wanted, np.concatenate([shuffled[:0], *blocks]))
    blocks += [others[start : start + BLOCK] for start in range(0, len(others), BLOCK)]
    return blocks or [wanted]


def _encoded(bench: Workbench, language: str, blocks: list[list[str]]) -> Vectors:
    encoder, device = hub.encoder(bench, language), bench.device
    calls = [(encoder, block, device) for block in blocks]
    return np.concatenate(bench.run(encode, calls, "encoding texts"))
