"""The linear probe: logistic regression on the TF-IDF of words beside sentence vectors.

It fits in a fraction of a second. To fit it many times, make the `Features` of each set of texts
once, and join them with `stacked`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.models import linear
from corpuslens_analyses.models.predictors import Scores
from corpuslens_analyses.models.sentences import Rows, Vectors, sentence_vectors, text_vectors
from corpuslens_analyses.text import cleaning
from corpuslens_analyses.workbench import Workbench

_COLUMNS = 2**20


class Features(NamedTuple):
    counts: linear.Sparse  # A word has the same column in every dataset, because it is hashed.
    vectors: Vectors


def features(bench: Workbench, dataset: Dataset, rows: Rows) -> Features:
    normalised = cleaning.normalised(bench, dataset).iloc[rows].tolist()
    return Features(_word_counts(normalised), sentence_vectors(bench, dataset, rows))


def text_features(bench: Workbench, language: str, texts: Sequence[str]) -> Features:
    """The same features for cleaned texts that are not rows of a dataset."""
    normalised = cleaning.normalise(texts, language).tolist()
    return Features(_word_counts(normalised), text_vectors(bench, language, texts))


def stacked(parts: Sequence[Features]) -> Features:
    """The rows of all the parts, in their order."""
    from scipy import sparse

    counts = sparse.vstack([part.counts for part in parts], format="csr")
    return Features(counts, np.concatenate([part.vectors for part in parts]))


class FittedProbe(NamedTuple):
    tf_idf: linear.TfIdf
    regression: linear.Regression  # Its weights are those of the words, and then of the vectors.

    def log_odds(self, test: Features) -> Scores:
        of_words, of_vectors = np.split(self.regression.weights, [len(self.tf_idf.columns)])
        by_words = self.tf_idf.weigh(test.counts) @ of_words
        # A matrix product would first copy all the vectors to double precision.
        by_vectors = np.einsum("ij,j->i", test.vectors, of_vectors)
        return np.asarray(by_words + by_vectors + self.regression.intercept)


def fit_probe(train: Features, labels: ArrayLike) -> FittedProbe:
    """Fit with class weights. It is a job."""
    from scipy import sparse

    tf_idf = linear.TfIdf.of(train.counts)
    parts = [tf_idf.weigh(train.counts), sparse.csr_matrix(train.vectors)]
    return FittedProbe(tf_idf, linear.fit(sparse.hstack(parts, format="csr"), labels))


def probe_scores(train: Features, labels: ArrayLike, test: Features) -> Scores:
    """The log-odds of abuse for the test rows."""
    return fit_probe(train, labels).log_odds(test)


def _word_counts(normalised: Sequence[str]) -> linear.Sparse:
    from scipy import sparse
    from sklearn.feature_extraction.text import HashingVectorizer

    if not normalised:
        return sparse.csr_matrix((0, _COLUMNS), dtype=np.float32)
    hashing = HashingVectorizer(
        analyzer=str.split, n_features=_COLUMNS, alternate_sign=False, norm=None, dtype=np.float32
    )
    return hashing.transform(normalised)
