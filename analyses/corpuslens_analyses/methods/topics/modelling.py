"""Draws the samples of a language's datasets, and fits one topic model to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.topics import clusters, cluwords
from corpuslens_analyses.methods.topics.fitted import Fitted, Matrix
from corpuslens_analyses.methods.topics.mapping import map_points
from corpuslens_analyses.models import hub
from corpuslens_analyses.models.sentences import sentence_vectors
from corpuslens_analyses.models.vectors import counts_in, vocabulary, word_vectors
from corpuslens_analyses.text import cleaning, similar
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.terms import MIN_DOCUMENTS, distinct_documents, terms
from corpuslens_analyses.workbench import Workbench, shared

SAMPLINGS = {
    "real": "Classes as they are",
    "equal": "Classes in equal parts",
    "abusive": "Abusive classes only",
}
FEWEST_TEXTS = 20
_MOST_MAPPED, _MOST_MAPPED_OF_ONE = 4000, 1000

Method = Literal["sentences", "cluwords"]
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Model:
    """The dictionaries are by slug, and hold the sampled texts that have a topic."""

    topic_words: list[list[str]]
    rows: dict[str, Rows]
    weights: dict[str, Matrix]
    closeness: dict[str, Matrix]


class Map(NamedTuple):
    centres: Matrix  # The places of the topics.
    points: dict[str, Matrix]  # By slug: the places of the dataset's first texts.


def method(bench: Workbench, language: str) -> Method:
    has_word_vectors = bench.settings.vector_source(language) is not None
    return bench.settings.topic_model or ("cluwords" if has_word_vectors else "sentences")


def vector_source(bench: Workbench, language: str) -> str:
    if method(bench, language) == "cluwords":
        return word_vectors(bench, language).source
    return f"the encoder {hub.encoder(bench, language).name}"


@shared
def sample(bench: Workbench, dataset: Dataset, sampling: str) -> Rows:
    """Rows whose texts have terms, in random order and without copies."""
    size, order = bench.settings.topic_sample, similar.distinct_rows(bench, dataset)
    own = terms(bench, dataset)
    order = order[np.isin(order, own.rows[own.counts.getnnz(axis=1) > 0])]
    if sampling == "abusive":
        order = order[dataset.is_abusive[order]]
    if sampling == "equal" and len(order):
        codes = dataset.codes[order]
        classes = np.unique(codes)
        each = max(1, size // len(classes))
        rows = np.concatenate([order[codes == code][:each] for code in classes])
        return np.random.default_rng(bench.settings.seed).permutation(rows)
    return order[:size]


@shared
def model(bench: Workbench, language: str, sampling: str) -> Model | None:
    """None if the sample has too few texts or words."""
    from scipy import sparse

    datasets = bench.with_text(language)
    rows = {d.slug: sample(bench, d, sampling) for d in datasets}
    if sum(map(len, rows.values())) < FEWEST_TEXTS:
        return None
    by_words = word_vectors(bench, language) if method(bench, language) == "cluwords" else None
    known = by_words or vocabulary(bench, language)
    parts = [counts_in(terms(bench, d), known.words, rows[d.slug]) for d in datasets]
    counts = sparse.vstack(parts, format="csr")
    documents = distinct_documents(counts, _duplicate_groups(bench, datasets, rows))
    if len(common := np.flatnonzero(documents >= MIN_DOCUMENTS)) < 2:
        return None
    if by_words:
        fit, vectors = cluwords.fit_topics, by_words.matrix[common]
    else:
        fit = clusters.fit_topics
        vectors = np.vstack([_vectors(bench, d, sampling) for d in datasets if len(rows[d.slug])])
    call = counts[:, common], vectors, bench.settings.topics, bench.settings.seed
    (fitted,) = bench.run(fit, [call], "topic models")
    return _by_dataset(fitted, rows, [known.spellings[column] for column in common])


def _duplicate_groups(bench: Workbench, datasets: list[Dataset], rows: Mapping[str, Rows]) -> Rows:
    """Of the joined samples, since several datasets may hold the same post."""
    texts = [to_arrow(cleaning.normalised(bench, d).iloc[rows[d.slug]]) for d in datasets]
    return similar.near_groups(pa.concat_arrays(texts))


@shared
def _vectors(bench: Workbench, dataset: Dataset, sampling: str) -> Matrix:
    """The samples overlap, so the others take what they can from the sample `real`."""
    rows = sample(bench, dataset, sampling)
    if sampling == "real":
        return sentence_vectors(bench, dataset, rows)
    first = sample(bench, dataset, "real")
    later = np.union1d(sample(bench, dataset, "equal"), sample(bench, dataset, "abusive"))
    later = np.setdiff1d(later, first)
    parts = [_vectors(bench, dataset, "real")]
    if len(later):
        parts.append(sentence_vectors(bench, dataset, later))
    places = pd.Index(np.concatenate([first, later])).get_indexer(pd.Index(rows))
    return np.asarray(np.vstack(parts)[places])


def _by_dataset(fitted: Fitted, rows: Mapping[str, Rows], spellings: list[str]) -> Model | None:
    has_topic = np.asarray(fitted.weights.any(axis=1))
    if has_topic.sum() < FEWEST_TEXTS or len(fitted.top_words) < 2:
        return None
    kept = {slug: rows[slug][part] for slug, part in _cut(has_topic, rows).items()}
    return Model(
        topic_words=[[spellings[column] for column in top] for top in fitted.top_words],
        rows=kept,
        weights=_cut(fitted.weights[has_topic], kept),
        closeness=_cut(fitted.closeness[has_topic], kept),
    )


@shared
def topic_maps(bench: Workbench, language: str) -> dict[str, Map]:
    """By sampling, for those that have a model."""
    models = {name: one for name in SAMPLINGS if (one := model(bench, language, name))}
    mapped = {name: _mapped(one) for name, one in models.items()}
    topics = {name: np.eye(len(one.topic_words), dtype=np.float32) for name, one in models.items()}
    seed = bench.settings.seed
    calls = [(np.vstack([*mapped[name].values(), topics[name]]), seed) for name in models]
    return {
        name: Map(points[-len(topics[name]) :], _cut(points, mapped[name]))
        for name, points in zip(models, bench.run(map_points, calls, "topic maps"), strict=True)
    }


def _mapped(fitted: Model) -> dict[str, Matrix]:
    most = min(_MOST_MAPPED // len(fitted.rows), _MOST_MAPPED_OF_ONE)
    return {slug: part[:most] for slug, part in fitted.closeness.items()}


def _cut(joined: NDArray[Any], like: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    ends = np.cumsum([len(part) for part in like.values()])
    return dict(zip(like, np.split(joined, ends), strict=False))
