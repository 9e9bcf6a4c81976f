"""One classifier per dataset, trained once for all the analyses that question it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses import needs, tasks
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.models import hub, predictors
from corpuslens_analyses.models.neural_jobs import fine_tune
from corpuslens_analyses.models.recipe import Classifier, recipe_of
from corpuslens_analyses.models.splits import MIN_A_SIDE, MIN_TEXTS, Rows, split
from corpuslens_analyses.text.cleaning import cleaned
from corpuslens_analyses.text.similar import near_matches
from corpuslens_analyses.workbench import Workbench, shared

TOO_SMALL = (
    f"there are too few texts to train a classifier. That needs {MIN_TEXTS} distinct texts, of "
    f"which {MIN_A_SIDE} are abusive and {MIN_A_SIDE} are neutral."
)
_MOST_HELD_OUT = 50_000


def trainable(dataset: Dataset, bench: Workbench) -> str | None:
    """A Need."""
    if lack := needs.text(dataset, bench):
        return lack
    return None if len(split(bench, dataset).train) else TOO_SMALL


def texts_at(bench: Workbench, dataset: Dataset, rows: Rows) -> list[str]:
    return cleaned(bench, dataset).iloc[rows].tolist()


def teachers(bench: Workbench, language: str) -> list[Dataset]:
    """The datasets that get a classifier."""
    return [d for d in bench.with_text(language) if len(split(bench, d).train)]


def trained(bench: Workbench, language: str) -> dict[str, list[Classifier]]:
    """By slug, for the datasets that get a classifier."""
    datasets = teachers(bench, language)
    found = tasks.together(partial(classifiers_of, bench), datasets)
    return {dataset.slug: own for dataset, own in zip(datasets, found, strict=True)}


@shared
def classifiers_of(bench: Workbench, dataset: Dataset) -> list[Classifier]:
    """One for each seed."""
    rows, settings, language = split(bench, dataset).train, bench.settings, dataset.language
    if not len(rows):
        raise NotAssessed(TOO_SMALL)
    model = hub.encoder(bench, language), recipe_of(settings, language)
    examples = texts_at(bench, dataset, rows), dataset.is_abusive[rows]
    calls = [
        (*model, *examples, seed, bench.device, (dataset.slug, language))
        for seed in range(settings.seed, settings.seed + settings.seeds)
    ]
    return bench.run(fine_tune, calls, f"training ({language})")


def predictor_of(bench: Workbench, dataset: Dataset) -> predictors.FineTuned:
    """The dataset's classifier of the first seed."""
    return predictors.FineTuned(classifiers_of(bench, dataset)[0])


def probabilities(
    bench: Workbench, trained_on: Dataset, cleaned_texts: Sequence[str]
) -> NDArray[np.float64]:
    """The probability of abuse, by the classifier of the first seed."""
    return predictors.probabilities(bench, predictor_of(bench, trained_on), cleaned_texts)


@shared
def held_out(bench: Workbench, dataset: Dataset) -> Rows:
    """Test-side rows that resemble none of the dataset's training texts, in random order."""
    sides = split(bench, dataset)
    if not len(sides.train):
        raise NotAssessed(TOO_SMALL)
    rows = sides.test_side[:_MOST_HELD_OUT]
    seen = near_matches(
        texts_at(bench, dataset, rows), texts_at(bench, dataset, sides.train), dataset.language
    )
    return rows[~seen]
