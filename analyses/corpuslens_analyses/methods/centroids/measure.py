"""What `centroids` measures."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.models.vectors import counts_with_vectors, unit_rows, word_vectors
from corpuslens_analyses.result import Result
from corpuslens_analyses.text.terms import terms
from corpuslens_analyses.workbench import Workbench, shared


class Centroid(Result):
    documents: int
    x: float
    y: float
    cosine: dict[str, dict[str, float]]  # By slug, then class.
    nearest: tuple[str, str] | None  # The slug and class, among the other datasets'.


class Centroids(Result):
    vectors: str
    coverage: float  # The share of the dataset's terms, counting repeats, that have a vector.
    explained_variance: tuple[float, float]
    classes: dict[str, Centroid]


@dataclass(frozen=True)
class _Space:
    names: list[tuple[str, str]]
    documents: list[int]
    cosine: NDArray[np.float64]
    points: NDArray[np.float64]
    explained: NDArray[np.float64]


def class_means(bench: Workbench, dataset: Dataset) -> dict[str, tuple[int, NDArray[np.float64]]]:
    """Each class's texts that have a vector, and the mean of those vectors."""
    counts = counts_with_vectors(bench, dataset)
    vectors = word_vectors(bench, dataset.language).matrix
    lengths = np.asarray(counts.sum(axis=1), dtype=np.float64).ravel()
    codes = dataset.codes[terms(bench, dataset).rows]
    means = {}
    for code, name in enumerate(dataset.classes):
        if len(rows := np.flatnonzero((codes == code) & (lengths > 0))):
            # A mean of means is one weighted sum of word vectors: no text needs its own vector.
            weights = counts[rows].T @ (1 / lengths[rows]) / len(rows)
            means[name] = len(rows), weights @ vectors
    return means


@shared
def _space(bench: Workbench, language: str) -> _Space:
    means = {
        (dataset.slug, name): mean
        for dataset in bench.with_text(language)
        for name, mean in class_means(bench, dataset).items()
    }
    centres = np.array([centre for _, centre in means.values()])
    if len(centres) < 2 or np.allclose(centres, centres[0]):
        raise NotAssessed("it needs two classes with different words.")
    points, explained = _first_components(centres)
    return _Space(
        names=list(means),
        documents=[documents for documents, _ in means.values()],
        cosine=unit_rows(centres) @ unit_rows(centres).T,
        points=points,
        explained=explained,
    )


def _first_components(
    centres: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The places on the first two principal components, and their shares of the variance."""
    centred = centres - centres.mean(axis=0)
    _, spreads, axes = np.linalg.svd(centred, full_matrices=False)
    # The sign of a component is arbitrary, so its largest entry is made positive.
    signs = np.sign([axis[np.abs(axis).argmax()] for axis in axes[:2]])
    return centred @ axes[:2].T * signs, spreads[:2] ** 2 / np.sum(spreads**2)


def measure(dataset: Dataset, bench: Workbench) -> Centroids:
    space = _space(bench, dataset.language)
    foreign = [i for i, (slug, _) in enumerate(space.names) if slug != dataset.slug]
    classes = {}
    for i, (slug, name) in enumerate(space.names):
        if slug == dataset.slug:
            cosine: dict[str, dict[str, float]] = {}
            for (other, label), value in zip(space.names, space.cosine[i], strict=True):
                cosine.setdefault(other, {})[label] = round(value, 5)
            x, y = space.points[i].round(5)
            nearest = space.names[foreign[space.cosine[i, foreign].argmax()]] if foreign else None
            classes[name] = Centroid(
                documents=space.documents[i], x=x, y=y, cosine=cosine, nearest=nearest
            )
    if not classes:
        raise NotAssessed("none of its words has a vector.")
    covered = counts_with_vectors(bench, dataset).sum(dtype=np.float64)
    return Centroids(
        vectors=word_vectors(bench, dataset.language).source,
        coverage=covered / terms(bench, dataset).counts.sum(dtype=np.float64),
        explained_variance=tuple(space.explained),
        classes=classes,
    )
