"""The model of Blodgett, Green and O'Connor: how a text's words divide among groups of writers."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from corpuslens_analyses.text import words
from corpuslens_analyses.text.columns import Strings, replace, to_arrow
from corpuslens_analyses.workbench import Workbench, shared

_ROUNDS, _PRIOR = 4, 0.25
_LEAST_KNOWN = 0.2  # The share of a text's words that the model must know.


@dataclass(frozen=True)
class Model:
    columns: list[str]
    vocabulary: Strings
    likelihoods: NDArray[np.float64]  # P(word | column), with one row per word.


@shared
def load(bench: Workbench, slug: str) -> Model:
    resource = bench.resource(slug)
    table = resource.table("counts")
    counts = table.astype("float64").to_numpy()
    vocabulary = to_arrow(resource.table("vocabulary")["word"])
    return Model(list(table.columns), vocabulary, (counts + 1) / counts.sum(axis=0))


def tokenise(cleaned: Strings) -> words.Tokens:
    """As in the model's vocabulary, "ain't" is one token, and so is a run of punctuation."""
    lowered = replace(pc.utf8_lower(cleaned), "’", "'")
    return words.tokenise_at_spaces(replace(lowered, r"[\pL\pM\pN]+(?:['-][\pL\pN]+)*", r" \0 "))


def shares(model: Model, tokens: words.Tokens) -> NDArray[np.float64]:
    """Each text's share of each column. It is NaN where too few of the text's words are known."""
    from scipy import sparse

    places = np.asarray(pc.index_in(tokens.written, model.vocabulary).fill_null(-1))
    known = tokens.only(places >= 0)
    lengths, uses = np.diff(known.starts), len(known.codes)
    by_text = sparse.csr_array((np.ones(uses), np.arange(uses), known.starts), (len(lengths), uses))

    likelihoods = model.likelihoods[places[known.codes]]
    weights = _normalised(likelihoods)
    for _ in range(_ROUNDS):
        of_other_words = np.repeat(by_text @ weights, lengths, axis=0) - weights
        weights = _normalised(likelihoods * (of_other_words + _PRIOR))

    means = (by_text @ weights) / np.maximum(lengths, 1)[:, None]
    is_scored = (lengths > 0) & (lengths >= _LEAST_KNOWN * np.diff(tokens.starts))
    return np.where(is_scored[:, None], means, np.nan)


def _normalised(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    # einsum adds up short rows several times as fast as sum does.
    return np.asarray(rows / np.einsum("ij->i", rows)[:, None])
