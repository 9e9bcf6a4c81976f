"""Kernel ridge regression, which scores each text from all the others in a single fit.

A kernel holds the similarity of every text (row) to every training text (column). The training
texts are its first rows.
"""

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.models import linear
from corpuslens_analyses.models.ngrams import count_ngrams
from corpuslens_analyses.models.sentences import Vectors

Matrix = NDArray[np.float32]

_CLOSENESS, _MEANING_WEIGHT = 2.5, 4
_COMMON = 150  # An n-gram in more training texts than this is quicker to multiply in dense form.


def of_meaning(layers: Vectors, training: int) -> Matrix:
    """A Gaussian kernel on the sentence vectors, plus the cosine of the inner layers' vectors."""
    from sklearn.preprocessing import normalize

    centred = layers - layers[:training].mean(axis=0)
    last = normalize(centred[:, -1])
    # A few dimensions of the inner layers vary far more than the rest, and would drown them.
    inner = centred[:, :-1].reshape(len(layers), -1)
    inner = normalize(inner / (inner[:training].std(axis=0) + 1e-6))
    kernel = _MEANING_WEIGHT * np.exp(_CLOSENESS * (_products(last, training) - 1))
    kernel += _products(inner, training)
    return np.asarray(kernel, dtype=np.float32)


def of_spelling(texts: list[str], training: int) -> Matrix:
    """The cosine of the TF-IDF of character n-grams."""
    from sklearn.utils.extmath import safe_sparse_dot

    counts = count_ngrams(texts).counts
    features = linear.TfIdf.of(counts[:training]).weigh(counts)
    is_common = features[:training].getnnz(axis=0) > _COMMON
    kernel, rare = _products(features[:, is_common].toarray(), training), features[:, ~is_common]
    kernel += safe_sparse_dot(rare, rare[:training].T.tocsr(), dense_output=True)
    return kernel


def _products(features: Matrix, training: int) -> Matrix:
    """numpy works out only half of a matrix's product with itself, so that part is asked apart."""
    products, train = np.empty((len(features), training), np.float32), features[:training]
    np.matmul(train, train.T, out=products[:training])
    np.matmul(features[training:], train.T, out=products[training:])
    return products


def held_out_scores(kernel: Matrix, targets: Matrix, ridge: float) -> Matrix:
    """Each text's predicted targets. A training text is predicted as if it had been left out.

    That needs no second fit: Rasmussen and Williams (2006), equation 5.12.
    """
    from scipy import linalg

    training = len(targets)
    system = kernel[:training] + 1  # Adding a constant gives the model an intercept.
    system[np.diag_indices(training)] += ridge
    # The system is symmetric, and LAPACK needs no copy of its transpose.
    factor = linalg.cholesky(system.T, lower=True, overwrite_a=True)
    root, _ = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)
    weights = root.T @ (root @ targets)
    left_out = targets - weights / np.einsum("ij,ij->j", root, root)[:, None]
    return np.concatenate([left_out, (kernel[training:] + 1) @ weights])
