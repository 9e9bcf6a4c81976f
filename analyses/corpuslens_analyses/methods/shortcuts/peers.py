"""How well a dataset's texts can be told from those of the language's other datasets."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.shortcuts.results import Score
from corpuslens_analyses.methods.shortcuts.scoring import STEP, Texts, distinct
from corpuslens_analyses.models.linear import Sparse
from corpuslens_analyses.models.splits import MIN_TEXTS
from corpuslens_analyses.text import cleaning, similar
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.terms import terms
from corpuslens_analyses.workbench import Workbench, shared

_SAMPLE = 2000


class _WordSample(NamedTuple):
    counts: Sparse
    words: NDArray[np.object_]  # Of the columns.
    normalised: list[str]

    def first(self, size: int) -> "_WordSample":
        return _WordSample(self.counts[:size], self.words, self.normalised[:size])


@shared
def _word_sample(bench: Workbench, dataset: Dataset) -> _WordSample:
    """Some texts in random order."""
    found, rows = terms(bench, dataset), distinct(bench, dataset)[:_SAMPLE]
    counts = found.counts_at(rows)
    used = np.unique(counts.indices)
    words = np.array([found.words[column] for column in used], dtype=object)
    normalised = cleaning.normalised(bench, dataset).iloc[rows].tolist()
    return _WordSample(counts[:, used], words, normalised)


def told_from_peers(bench: Workbench, dataset: Dataset) -> Score | None:
    """Its texts against as many from the other datasets, in equal parts where they have enough."""
    from scipy import sparse

    own = _word_sample(bench, dataset)
    peers = [_word_sample(bench, d) for d in bench.with_text(dataset.language) if d is not dataset]
    each = -(-len(own.normalised) // max(len(peers), 1))
    parts = [peer.first(each) for peer in peers]
    others = sum(len(part.normalised) for part in parts)
    if others < MIN_TEXTS // 2:
        return None
    parts.insert(0, own.first(others))
    columns, vocabulary = pd.factorize(
        np.concatenate([part.words[part.counts.indices] for part in parts])
    )
    lengths = np.concatenate([[0], *(part.counts.getnnz(axis=1) for part in parts)])
    entries = np.concatenate([part.counts.data for part in parts]), columns, np.cumsum(lengths)
    joined = sparse.csr_matrix(entries, shape=(len(lengths) - 1, len(vocabulary)))
    is_own = np.arange(joined.shape[0]) < joined.shape[0] - others
    normalised = [text for part in parts for text in part.normalised]
    return bench.run(_told_apart, [(joined, is_own, normalised, bench.settings.seed)], STEP)[0]


def _told_apart(
    counts: Sparse, is_own: NDArray[np.bool_], normalised: list[str], seed: int
) -> Score:
    texts = Texts(counts, is_own, similar.near_groups(to_arrow(normalised)), seed)
    return texts.score(texts.predict())
