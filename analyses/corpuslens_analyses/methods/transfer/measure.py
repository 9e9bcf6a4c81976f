"""What `transfer` measures."""

from functools import partial

import numpy as np

from corpuslens_analyses.auc import auc_of
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.transfer.by_class import ClassScores, by_class
from corpuslens_analyses.methods.transfer.performance import (
    MeanAuc,
    Parts,
    Performance,
    gathered,
    mean_auc,
    mean_f1,
    performance,
    truth_of,
)
from corpuslens_analyses.methods.transfer.supplied import ModelOnDataset, on_dataset
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.held_out import (
    FEWEST_TESTS,
    HeldOut,
    Readings,
    combined_parts,
    held_out_sets,
    predictions,
)
from corpuslens_analyses.models.of_model import only_if_any
from corpuslens_analyses.models.own_test import baseline
from corpuslens_analyses.models.splits import sample_size, split
from corpuslens_analyses.result import Result
from corpuslens_analyses.stats import macro_f1
from corpuslens_analyses.workbench import Workbench


class Scores(Performance):
    """With two baselines that learned from the same texts as the classifier."""

    majority_f1: float
    ngram_f1: float
    ngram_auc: float | None


class Transfer(Result):
    """Mappings are by the slug tested on, and empty for a dataset that is only tested on."""

    sample: int
    seeds: int
    train_texts: int
    test_texts: int
    dropped: int  # Test texts that resembled a training text of any dataset.
    overlap: dict[str, float]  # The share of its test sample that each other dataset has too.
    f1: dict[str, float]
    precision: dict[str, float]
    recall: dict[str, float]
    auc: dict[str, float]
    f1_others: float | None
    f1_others_interval: tuple[float, float] | None
    auc_others: MeanAuc | None
    scores: dict[str, Scores]
    combined: Scores | None
    classes: dict[str, ClassScores]  # On its own test set.
    user_models: list[ModelOnDataset] = only_if_any()


def something_to_score(dataset: Dataset, bench: Workbench) -> str | None:
    """Its own test set for some classifier, or some test set for its own, or a user's model."""
    lack = _lack_of_classifiers(dataset, bench)
    return None if lack and (dataset.has("prediction") or bench.user_models()) else lack


def _lack_of_classifiers(dataset: Dataset, bench: Workbench) -> str | None:
    teachers = classifiers.teachers(bench, dataset.language)
    if not teachers:
        return classifiers.TOO_SMALL
    sets = held_out_sets(bench, dataset.language)
    if dataset.slug in sets or (sets and dataset in teachers):
        return None
    return (
        f"a test set needs {FEWEST_TESTS} texts that resemble no training text, with both "
        "abusive and neutral ones among them."
    )


def measure(dataset: Dataset, bench: Workbench) -> Transfer:
    language, sides = dataset.language, split(bench, dataset)
    sets = held_out_sets(bench, language)
    own = sets.get(dataset.slug)
    readings = predictions(bench, language)[dataset.slug] if len(sides.train) else {}
    scores, combined = _evaluate(dataset, bench, sets, readings) if readings else ({}, None)
    others = [slug for slug in scores if slug != dataset.slug]
    f1_others = mean_f1([scores[slug] for slug in others])
    return Transfer(
        sample=sample_size(bench, language),
        seeds=bench.settings.seeds,
        train_texts=len(sides.train),
        test_texts=len(own.kept) if own else 0,
        dropped=len(own.texts) - len(own.kept) if own else len(sides.test),
        overlap=own.overlap if own else {},
        f1={slug: one.f1 for slug, one in scores.items()},
        precision={slug: one.precision for slug, one in scores.items()},
        recall={slug: one.recall for slug, one in scores.items()},
        auc={slug: one.auc for slug, one in scores.items() if one.auc is not None},
        f1_others=f1_others.value if f1_others else None,
        f1_others_interval=f1_others[1:] if f1_others else None,
        auc_others=mean_auc(sets, readings, others),
        scores=scores,
        combined=combined,
        classes=by_class(bench, own, readings[dataset.slug]) if own and readings else {},
        user_models=ModelOnDataset.each(bench, dataset, partial(on_dataset, bench, dataset)),
    )


def _evaluate(
    dataset: Dataset, bench: Workbench, sets: dict[str, HeldOut], readings: Readings
) -> tuple[dict[str, Scores], Scores | None]:
    """The scores on each test set, and on the combined one."""
    model = baseline(bench, dataset)
    by_ngrams = {slug: model.log_odds(test.ngrams)[None] for slug, test in sets.items()}
    majority = dataset.is_abusive[split(bench, dataset).train].mean() > 0.5

    def score(parts: Parts) -> Scores:
        own = performance(sets, readings, parts, bench.settings.seed)
        truth, (linear,) = truth_of(sets, parts), gathered(by_ngrams, parts)
        return Scores(
            **dict(own),
            majority_f1=macro_f1(truth, np.full(len(truth), majority)),
            ngram_f1=macro_f1(truth, linear > 0),
            ngram_auc=None if own.auc is None else auc_of(truth, linear).value,
        )

    parts = combined_parts(sets)
    each = {slug: score({slug: test.kept}) for slug, test in sets.items()}
    return each, score(parts) if len(parts) > 1 else None
