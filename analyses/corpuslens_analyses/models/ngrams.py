"""Character 2- to 5-grams within words, and the linear baseline that learns from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpuslens_analyses.models import linear
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.words import tokenise_at_spaces

_LONGEST = 5
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Ngrams(NamedTuple):
    counts: linear.Sparse  # One row per text.
    hashes: NDArray[np.uint64]  # Of the columns, in order. They are the same in any set of texts.


def count_ngrams(texts: Sequence[str]) -> Ngrams:
    """The counts of scikit-learn's `char_wb` analyser, cutting each distinct word up only once."""
    from scipy import sparse

    tokens = tokenise_at_spaces(to_arrow([text.lower() for text in texts]))
    padded = [f" {word} " for word in tokens.written.to_pylist()]
    words, hashes = _hashed_ngrams(padded)
    distinct, columns = np.unique(hashes, return_inverse=True)
    entries = np.ones(len(words), np.float32), (words, columns)
    in_words = sparse.csr_matrix(entries, shape=(len(padded), len(distinct)))
    return Ngrams(tokens.counts(np.arange(len(padded)), len(padded)) @ in_words, distinct)


def _hashed_ngrams(words: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    """For every n-gram of every word: the word's number, and the n-gram's hash."""
    characters = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32).astype(np.uint64)
    word_at = np.repeat(np.arange(len(words)), [len(word) for word in words])
    rolling, owners, hashes = characters, [], []
    for last in range(1, _LONGEST):
        rolling = rolling[:-1] * _MIX + characters[last:]
        is_in_one_word = word_at[:-last] == word_at[last:]
        owners.append(word_at[last:][is_in_one_word])
        hashes.append(rolling[is_in_one_word])
    return np.concatenate(owners), np.concatenate(hashes)


class NgramModel(NamedTuple):
    """The arrays have one entry for each n-gram that it knows."""

    hashes: NDArray[np.uint64]
    idf: NDArray[np.float32]
    regression: linear.Regression

    def log_odds(self, test: Ngrams) -> NDArray[np.float64]:
        """Above zero means abusive."""
        places = np.searchsorted(test.hashes, self.hashes)
        occurs = np.append(test.hashes, np.uint64(0))[places] == self.hashes
        features = linear.TfIdf(places[occurs], self.idf[occurs]).weigh(test.counts)
        weights, intercept = self.regression
        return linear.Regression(weights[occurs], intercept).log_odds(features)


def fit_ngrams(texts: Sequence[str], targets: Sequence[ArrayLike]) -> list[NgramModel]:
    """One class-weighted model for each way of labelling the texts. It is a job."""
    counts, hashes = count_ngrams(texts)
    tf_idf = linear.TfIdf.of(counts)
    features, known = tf_idf.weigh(counts), hashes[tf_idf.columns]
    return [NgramModel(known, tf_idf.idf, linear.fit(features, labels)) for labels in targets]
