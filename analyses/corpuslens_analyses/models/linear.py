"""The fast linear model: logistic regression on TF-IDF features.

Only fitting needs scikit-learn. A fitted model is a few arrays, so a job can return it.
"""

from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Sparse: TypeAlias = Any  # A scipy CSR matrix; scipy ships no types.


class _Fit(NamedTuple):
    row_weight: float  # The heavier the rows, the less the coefficients are held towards zero.
    class_weight: str | None


_FOR_DECISIONS = _Fit(4.0, "balanced")
# Class weights would distort probabilities: planted wrong labels were found half as precisely.
_FOR_PROBABILITIES = _Fit(1.0, None)


class TfIdf(NamedTuple):
    """Sublinear TF-IDF with rows of length 1, as scikit-learn's TfidfTransformer gives it."""

    columns: NDArray[np.intp]  # Those that at least two training rows have.
    idf: NDArray[np.float32]

    @classmethod
    def of(cls, train: Sparse) -> Self:
        rows_with = train.getnnz(axis=0)
        columns = np.flatnonzero(rows_with >= 2)
        idf = np.log((train.shape[0] + 1) / (rows_with[columns] + 1)) + 1
        return cls(columns, idf.astype(np.float32))

    def weigh(self, counts: Sparse) -> Sparse:
        features = counts[:, self.columns]
        features.data = (np.log(features.data) + 1) * self.idf[features.indices]
        sizes = np.diff(features.indptr)
        squares = np.add.reduceat(features.data**2, features.indptr[:-1][sizes > 0])
        features.data /= np.repeat(np.sqrt(squares), sizes[sizes > 0])
        return features


class Regression(NamedTuple):
    weights: NDArray[np.float64]
    intercept: float

    def log_odds(self, features: Sparse) -> NDArray[np.float64]:
        return np.asarray(features @ self.weights + self.intercept)


def fit(features: Sparse, labels: ArrayLike, how: _Fit = _FOR_DECISIONS) -> Regression:
    """With nothing to learn from, every row gets the majority's side."""
    from sklearn.linear_model import LogisticRegression

    positive = np.asarray(labels, dtype=bool)
    if not (features.shape[1] and 0 < positive.sum() < len(positive)):
        majority = 1.0 if 2 * positive.sum() > len(positive) else -1.0
        return Regression(np.zeros(features.shape[1]), majority)
    model = LogisticRegression(solver="newton-cg", class_weight=how.class_weight)
    # In single precision, the solver's line search can fail close to the optimum.
    model.fit(features.astype(np.float64), positive, np.full(len(positive), how.row_weight))
    return Regression(model.coef_[0], float(model.intercept_[0]))


def weigh(train: Sparse, test: Sparse) -> tuple[Sparse, Sparse]:
    """The features and their weights come from the training rows alone."""
    tf_idf = TfIdf.of(train)
    return tf_idf.weigh(train), tf_idf.weigh(test)


def fit_scores(train: Sparse, labels: ArrayLike, test: Sparse) -> NDArray[np.float64]:
    """Fit with class weights on one matrix of counts, and give the log-odds of the other's rows."""
    train, test = weigh(train, test)
    return fit(train, labels).log_odds(test)


def fit_probabilities(
    train: Sparse, codes: NDArray[np.intp], test: Sparse, classes: int
) -> NDArray[np.float64]:
    """Probabilities of classes numbered from 0: a column each, from one model each."""
    from scipy.special import expit

    train, test = weigh(train, test)

    def log_odds(code: int) -> NDArray[np.float64]:
        return fit(train, codes == code, _FOR_PROBABILITIES).log_odds(test)

    # With two classes, the second model would only mirror the first.
    odds = [first := log_odds(0), -first] if classes == 2 else list(map(log_odds, range(classes)))
    chances = expit(np.column_stack(odds))
    return np.asarray(chances / chances.sum(axis=1, keepdims=True), dtype=np.float64)
