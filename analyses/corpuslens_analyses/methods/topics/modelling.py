"""Draws the samples of a language's datasets, and fits one topic model to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from corpuslens_analyses import tasks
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


class _Corpus(NamedTuple):
    """The joined samples of a language's datasets."""

    rows: dict[str, Rows]  # By slug.
    counts: Any  # One column for each word that is common enough to describe a topic.
    columns: Rows  # The places of those words in the vocabulary.
    spellings: list[str]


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
def models(
    bench: Workbench, language: str, samplings: tuple[str, ...] = tuple(SAMPLINGS)
) -> dict[str, Model]:
    """By sampling, without those that have too few texts or words."""
    datasets, settings = bench.with_text(language), bench.settings
    corpora = {name: one for name in samplings if (one := _corpus(bench, language, name))}
    if not corpora:
        return {}
    if method(bench, language) == "cluwords":
        fit, by_word = cluwords.fit_topics, word_vectors(bench, language).matrix
        vectors = [by_word[corpus.columns] for corpus in corpora.values()]
    else:
        fit = clusters.fit_topics
        by_dataset = tasks.together(partial(_vectors, bench, list(corpora)), datasets)
        vectors = [np.vstack(parts) for parts in zip(*filter(None, by_dataset), strict=True)]
    calls = [
        (corpus.counts, matrix, settings.topics, settings.seed)
        for corpus, matrix in zip(corpora.values(), vectors, strict=True)
    ]
    fits = zip(corpora, bench.run(fit, calls, "topic models"), strict=True)
    found = {name: _by_dataset(fitted, corpora[name]) for name, fitted in fits}
    return {name: model for name, model in found.items() if model}


def _corpus(bench: Workbench, language: str, sampling: str) -> _Corpus | None:
    from scipy import sparse

    datasets = bench.with_text(language)
    rows = {d.slug: sample(bench, d, sampling) for d in datasets}
    if sum(map(len, rows.values())) < FEWEST_TEXTS:
        return None
    by_words = method(bench, language) == "cluwords"
    known = word_vectors(bench, language) if by_words else vocabulary(bench, language)
    parts = [counts_in(terms(bench, d), known.words, rows[d.slug]) for d in datasets]
    counts = sparse.vstack(parts, format="csr")
    documents = distinct_documents(counts, _duplicate_groups(bench, datasets, rows))
    if len(common := np.flatnonzero(documents >= MIN_DOCUMENTS)) < 2:
        return None
    return _Corpus(rows, counts[:, common], common, [known.spellings[i] for i in common])


def _duplicate_groups(bench: Workbench, datasets: list[Dataset], rows: Mapping[str, Rows]) -> Rows:
    """Of the joined samples, since several datasets may hold the same post."""
    texts = [to_arrow(cleaning.normalised(bench, d).iloc[rows[d.slug]]) for d in datasets]
    return similar.near_groups(pa.concat_arrays(texts))


def _vectors(bench: Workbench, samplings: list[str], dataset: Dataset) -> list[Matrix]:
    """One matrix for each sample, or none if the dataset has no texts to give.

    The samples overlap, so the others take what they can from the sample `real`.
    """
    first = sample(bench, dataset, "real")
    if not len(first):
        return []
    samples = [sample(bench, dataset, name) for name in samplings]
    later = np.setdiff1d(np.concatenate(samples), first)
    parts = tasks.together(partial(sentence_vectors, bench, dataset), filter(len, (first, later)))
    vectors, encoded = np.vstack(parts), pd.Index(np.concatenate([first, later]))
    return [vectors[encoded.get_indexer(pd.Index(rows))] for rows in samples]


def _by_dataset(fitted: Fitted, corpus: _Corpus) -> Model | None:
    rows, spellings = corpus.rows, corpus.spellings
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
    fitted, seed = models(bench, language), bench.settings.seed
    mapped = {name: _mapped(one) for name, one in fitted.items()}
    topics = {name: np.eye(len(one.topic_words), dtype=np.float32) for name, one in fitted.items()}
    calls = [(np.vstack([*mapped[name].values(), topics[name]]), seed) for name in fitted]
    return {
        name: Map(points[-len(topics[name]) :], _cut(points, mapped[name]))
        for name, points in zip(fitted, bench.run(map_points, calls, "topic maps"), strict=True)
    }


def _mapped(fitted: Model) -> dict[str, Matrix]:
    most = min(_MOST_MAPPED // len(fitted.rows), _MOST_MAPPED_OF_ONE)
    return {slug: part[:most] for slug, part in fitted.closeness.items()}


def _cut(joined: NDArray[Any], like: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    ends = np.cumsum([len(part) for part in like.values()])
    return dict(zip(like, np.split(joined, ends), strict=False))
