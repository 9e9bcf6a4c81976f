"""Sentence vectors: one vector for each text, from the language's pretrained encoder."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.models import hub
from corpuslens_analyses.models.neural_jobs import encode
from corpuslens_analyses.text.cleaning import cleaned
from corpuslens_analyses.text.similar import shuffled_rows
from corpuslens_analyses.workbench import Workbench, shared

Vectors: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.intp]

BLOCK = 500


def sentence_vectors(bench: Workbench, dataset: Dataset, rows: Rows) -> Vectors:
    """A vector of length 1 for the cleaned text of each of these rows, in their order.

    Rows from the front of `shuffled_rows` are the cheapest to ask for, because every analysis
    takes its sample there, and each block of them is encoded only once.
    """
    return np.ascontiguousarray(layer_vectors(bench, dataset, rows)[:, -1])


def layer_vectors(bench: Workbench, dataset: Dataset, rows: Rows) -> Vectors:
    """Three vectors for each row: from one third, two thirds and all of the encoder's layers.

    The last is the sentence vector. The others keep more of a text's wording and tone.
    """
    texts = cleaned(bench, dataset)
    blocks = _blocks(shuffled_rows(bench, dataset), np.unique(rows))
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
    """The fixed blocks of which at least half is wanted, and then the other wanted rows.

    Rounding depends on a text's neighbours in its block. So the blocks depend on this request
    alone, and never on what another analysis has asked for.
    """
    is_wanted = np.isin(shuffled, wanted)
    parts = [slice(start, start + BLOCK) for start in range(0, len(shuffled), BLOCK)]
    blocks = [shuffled[part] for part in parts if is_wanted[part].mean() >= 0.5]
    others = np.setdiff1d(wanted, np.concatenate([shuffled[:0], *blocks]))
    blocks += [others[start : start + BLOCK] for start in range(0, len(others), BLOCK)]
    return blocks or [wanted]


def _encoded(bench: Workbench, language: str, blocks: list[list[str]]) -> Vectors:
    encoder, device = hub.encoder(bench, language), bench.device
    known = _known_blocks(bench, language)
    keys = [tuple(block) for block in blocks]
    missing = [key for key in dict.fromkeys(keys) if key not in known]
    calls = [(encoder, list(key), device) for key in missing]
    known.update(zip(missing, bench.run(encode, calls, "encoding texts"), strict=True))
    return np.concatenate([known[key] for key in keys])


@shared
def _known_blocks(bench: Workbench, language: str) -> dict[tuple[str, ...], Vectors]:
    """What this build has encoded so far. It is filled by `_encoded`."""
    return {}
