"""What `topics` measures."""

from typing import Any

import numpy as np

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods.topics import modelling
from corpuslens_analyses.methods.topics.fitted import Matrix
from corpuslens_analyses.methods.topics.modelling import Model
from corpuslens_analyses.methods.topics.subject import FEWEST_TEXTS, Subject, largest_subject
from corpuslens_analyses.result import Result
from corpuslens_analyses.stats import wilson
from corpuslens_analyses.text.terms import MIN_DOCUMENTS, terms
from corpuslens_analyses.workbench import Workbench

_FEWEST_ABUSIVE = 50
# The search for a subject needs a stop list that fits the texts. In other languages, mixed and
# romanised texts are common, and their function words would pass for a subject.
_SUBJECTS_CHECKED_IN = ("en",)


class Topics(Result):
    """The dictionaries are by sampling. Their lists are by topic, except in `points`."""

    model: modelling.Method
    vectors: str
    documents: dict[str, int]
    topic_words: dict[str, list[list[str]]]
    shares: dict[str, list[float]]  # They sum to 1.
    abusive_rates: dict[str, list[float]]  # The abusive part of each share.
    centres: dict[str, list[tuple[float, float]]]
    points: dict[str, list[tuple[float, float]]]
    # These two are None if there are too few texts. A subject is sought only in English.
    top_topic_interval: tuple[float, float] | None
    subject: Subject | None


def measure(dataset: Dataset, bench: Workbench) -> Topics:
    slug, language = dataset.slug, dataset.language
    models = {
        sampling: model
        for sampling, model in modelling.models(bench, language).items()
        if len(model.rows[slug])
    }
    if not models:
        raise NotAssessed(
            f"a topic model needs {modelling.FEWEST_TEXTS} different texts, and words that at "
            f"least {MIN_DOCUMENTS} of them share."
        )
    shares, abusive_rates = {}, {}
    for sampling, model in models.items():
        shares[sampling], abusive_rates[sampling] = _shares(dataset, model, sampling)
    maps = modelling.topic_maps(bench, language)
    documents = {sampling: len(model.rows[slug]) for sampling, model in models.items()}
    abusive = documents.get("abusive", 0)
    return Topics(
        model=modelling.method(bench, language),
        vectors=modelling.vector_source(bench, language),
        documents=documents,
        topic_words={sampling: model.topic_words for sampling, model in models.items()},
        shares=shares,
        abusive_rates=abusive_rates,
        centres={sampling: _rounded(maps[sampling].centres) for sampling in models},
        points={sampling: _rounded(maps[sampling].points[slug]) for sampling in models},
        top_topic_interval=wilson(round(max(shares["abusive"]) * abusive), abusive)
        if abusive >= _FEWEST_ABUSIVE
        else None,
        subject=_subject(dataset, bench, models.get("real")),
    )


def _shares(dataset: Dataset, model: Model, sampling: str) -> tuple[list[float], list[float]]:
    """The dataset's share of each topic, and the abusive part of each share."""
    rows, weights = model.rows[dataset.slug], model.weights[dataset.slug]
    codes = dataset.codes[rows]
    # A small class cannot fill its part of an equal sample, so its texts weigh more.
    each = 1 / np.bincount(codes)[codes] if sampling == "equal" else np.ones(len(codes))
    mass, abusive = each @ weights, (each * dataset.is_abusive[rows]) @ weights
    shares, abusive_rates = mass / mass.sum(), abusive / np.maximum(mass, 1e-30)
    return shares.round(5).tolist(), abusive_rates.round(5).tolist()


def _subject(dataset: Dataset, bench: Workbench, model: Model | None) -> Subject | None:
    if model is None or dataset.language not in _SUBJECTS_CHECKED_IN:
        return None
    if len(rows := model.rows[dataset.slug]) < FEWEST_TEXTS:
        return None
    own = terms(bench, dataset)
    topics = model.weights[dataset.slug].argmax(axis=1)
    may_be_named = own.document_counts >= MIN_DOCUMENTS
    return largest_subject(own.counts_at(rows).sign(), topics, own.spellings, may_be_named)


def _rounded(points: Matrix) -> Any:
    return points.astype(np.float64).round(1).tolist()
