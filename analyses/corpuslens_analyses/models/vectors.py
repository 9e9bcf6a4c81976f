"""Unit vectors for the words of a language's datasets: from the encoder, or from fastText."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed, UserError
from corpuslens_analyses.models import hub
from corpuslens_analyses.models.neural_jobs import embed_words
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.terms import Terms, terms
from corpuslens_analyses.workbench import Workbench, shared

# The commonest words of each dataset get a vector. A pass of the encoder costs more than a lookup.
_ENCODED_WORDS = 5000
_LOOKED_UP_WORDS = 100_000

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Vocabulary:
    words: "pd.Index[str]"  # Folded and sorted.
    spellings: list[str]


@dataclass(frozen=True)
class WordVectors(Vocabulary):
    source: str  # For the report.
    matrix: Matrix


@shared
def word_vectors(bench: Workbench, language: str) -> WordVectors:
    model = hub.vectors(bench, language)
    from_encoder = bench.settings.vector_source(language) is None
    wanted = vocabulary(bench, language, _ENCODED_WORDS if from_encoder else _LOOKED_UP_WORDS)
    if not wanted.spellings:
        raise NotAssessed("no words are left after cleaning.")
    if from_encoder:
        call = (model, wanted.spellings, bench.device)
        (matrix,) = bench.run(embed_words, [call], f"word vectors ({language})")
    else:
        matrix = read_vectors(model.path(), list(zip(wanted.words, wanted.spellings, strict=True)))
    known = np.asarray(matrix.any(axis=1))
    if known.sum() < 2:
        raise NotAssessed(f"{model.name} has vectors for fewer than two of the words.")
    matrix = matrix[known]
    if from_encoder:  # An encoder's vectors share a direction that swamps their differences.
        matrix = matrix - matrix.mean(axis=0)
    return WordVectors(
        source=f"the encoder {model.name}, centred" if from_encoder else model.name,
        words=wanted.words[known],
        spellings=[one for one, kept in zip(wanted.spellings, known, strict=True) if kept],
        matrix=unit_rows(matrix),
    )


@shared
def counts_with_vectors(bench: Workbench, dataset: Dataset) -> Any:
    """The dataset's term counts, with a column for each of `word_vectors`' words."""
    own = terms(bench, dataset)
    return counts_in(own, word_vectors(bench, dataset.language).words, own.rows)


def counts_in(own: Terms, words: "pd.Index[str]", rows: NDArray[np.intp]) -> Any:
    """The term counts of these rows, with a column for each of these words."""
    from scipy import sparse

    target = np.asarray(pc.index_in(to_arrow(own.words), to_arrow(words.to_series())).fill_null(-1))
    source = np.flatnonzero(target >= 0)
    ones = np.ones(len(source), dtype=np.float32)
    moves = sparse.csr_matrix((ones, (source, target[source])), (len(target), len(words)))
    return own.counts_at(rows) @ moves


@shared
def vocabulary(bench: Workbench, language: str, most: int = _LOOKED_UP_WORDS) -> Vocabulary:
    """The commonest terms of each dataset, spelled as in the dataset that uses them most."""
    uses: Counter[tuple[str, str]] = Counter()
    for dataset in bench.with_text(language):
        own = terms(bench, dataset)
        for column in np.argsort(-own.document_counts, kind="stable")[:most]:
            uses[own.words[column], own.spellings[column]] += own.document_counts[column]
    rarest_first = sorted(uses, key=lambda pair: (uses[pair], pair))
    commonest_spelling = dict(rarest_first)  # A later spelling replaces an earlier one.
    words = sorted(commonest_spelling)
    return Vocabulary(pd.Index(words, dtype="str"), [commonest_spelling[word] for word in words])


def read_vectors(path: Path, words: Sequence[tuple[str, str]]) -> Matrix:
    """For pairs of folded word and spelling. Zero where a `.vec` file has neither."""
    try:
        if path.suffix.lower() == ".bin":
            model = _fasttext().load_model(str(path))
            return np.stack([model.get_word_vector(spelling) for _, spelling in words])
        from gensim.models import KeyedVectors

        table = KeyedVectors.load_word2vec_format(path)
    except (ValueError, EOFError, IsADirectoryError):
        raise UserError(f"settings.vectors: {path} is not a fastText .bin or .vec file.") from None
    missing = np.zeros(table.vector_size, dtype=np.float32)
    return np.stack([next((table[w] for w in pair[::-1] if w in table), missing) for pair in words])


def _fasttext() -> Any:
    try:
        import fasttext
    except ImportError:
        raise UserError(
            "fastText .bin files need the `fasttext` extra: pip install fasttext. "
            "A .vec file needs nothing more."
        ) from None
    return fasttext


def unit_rows(matrix: NDArray[Any]) -> NDArray[Any]:
    """A row of zeros stays one."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))
