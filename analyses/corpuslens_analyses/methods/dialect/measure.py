"""What `dialect` measures."""

from contextlib import suppress
from functools import partial

import numpy as np

from corpuslens_analyses import languages, needs
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import Lack, NotAssessed
from corpuslens_analyses.methods.dialect import behaviour, labels
from corpuslens_analyses.methods.dialect.behaviour import FalsePositives, Pairs
from corpuslens_analyses.methods.dialect.labels import Flags, Scored, correlation
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.of_model import OfModel, only_if_any, reads_new_texts
from corpuslens_analyses.models.own_test import tested_classifier
from corpuslens_analyses.models.predictors import Predictor
from corpuslens_analyses.models.splits import Rows
from corpuslens_analyses.rates import Rate
from corpuslens_analyses.result import Result
from corpuslens_analyses.stats import MIN_ROWS, Estimate
from corpuslens_analyses.workbench import Workbench

_MOST_READ = 500  # Neutral texts that the classifier reads, in the dialect and outside it.


class Association(Result):
    """How the dialect goes with one class."""

    with_all_words: Estimate
    without_keywords: Estimate | None


class OnDialect(Result):
    """The fields of `Dialect` that are about a classifier."""

    false_positives: FalsePositives
    matched_pairs: Pairs | None


class ModelOnDialect(OfModel[OnDialect]):
    pass


class Dialect(Result):
    dialect: str
    model: str | None  # The credit for the model. None if a column names the dialects.
    texts: int
    correlation: dict[str, float]  # By class: `classes` without the intervals.
    classes: dict[str, Association]
    strongest_class: str | None  # None stands for all abusive classes together.
    strongest: Association
    abusive: dict[str, Rate]  # By group of texts.
    false_positives: FalsePositives | None = None
    matched_pairs: Pairs | None = None
    no_classifier: str | None = None
    user_models: list[ModelOnDialect] = only_if_any()


def needs_a_dialect(dataset: Dataset, bench: Workbench) -> str | None:
    if dataset.has("dialect"):
        return None
    if languages.language(dataset.language).dialect:
        return needs.text(dataset, bench)
    return Lack(
        "no model of dialects is known for this language, and no column names them.",
        "If the dataset has such a column, declare it as `dialect` under [columns].",
    )


def measure(dataset: Dataset, bench: Workbench) -> Dialect:
    scored = _scored(dataset, bench)
    of_model = partial(_of_model, bench, dataset, scored)
    result = _of_labels(dataset, bench, scored)
    supplied = ModelOnDialect.each(bench, dataset, of_model)
    result = result.model_copy(update={"user_models": supplied})
    if lack := classifiers.trainable(dataset, bench):
        return result.model_copy(update={"no_classifier": str(lack)})
    own = of_model(tested_classifier(bench, dataset), classifiers.held_out(bench, dataset))
    return result.model_copy(update=dict(own))


def _of_model(
    bench: Workbench, dataset: Dataset, scored: Scored, predictor: Predictor, unseen: Rows
) -> OnDialect:
    neutral = unseen[~dataset.is_abusive[unseen]]
    inside, outside = (
        classifiers.texts_at(bench, dataset, neutral[np.isin(neutral, rows)][:_MOST_READ])
        for rows in (scored.rows[scored.inside], scored.rows[scored.outside])
    )
    false_positives = behaviour.false_positives(bench, predictor, inside, outside)
    pairs = None
    if (modelled := _modelled(dataset)) and reads_new_texts(predictor):
        with suppress(NotAssessed):  # The section says that the pairs were not at hand.
            found = bench.resource(modelled.pairs)
            pairs = behaviour.on_pairs(bench, predictor, found.table("pairs"), found.credit)
    return OnDialect(false_positives=false_positives, matched_pairs=pairs)


def measure_labels(dataset: Dataset, bench: Workbench) -> Dialect:
    """The part that needs no classifier."""
    return _of_labels(dataset, bench, _scored(dataset, bench))


def _modelled(dataset: Dataset) -> languages.Dialect | None:
    """A declared column goes before the language's model."""
    return None if dataset.has("dialect") else languages.language(dataset.language).dialect


def _scored(dataset: Dataset, bench: Workbench) -> Scored:
    if modelled := _modelled(dataset):
        return labels.by_model(dataset, bench, modelled)
    return labels.by_column(dataset, bench)


def _of_labels(dataset: Dataset, bench: Workbench, scored: Scored) -> Dialect:
    abusive, codes = dataset.is_abusive[scored.rows], dataset.codes[scored.rows]
    members = {name: codes == code for code, name in enumerate(dataset.classes)}
    classes = {
        name: found for name, rows in members.items() if (found := _association(scored, rows))
    }

    suspects: dict[str | None, Flags] = {n: members[n] for n in classes if n in dataset.abusive}
    if not any(np.array_equal(rows, abusive) for rows in suspects.values()):
        suspects[None] = abusive
    among = len(suspects) * scored.candidates
    judged = {n: one for n, rows in suspects.items() if (one := _association(scored, rows, among))}
    if not judged:
        raise NotAssessed(
            f"it needs {MIN_ROWS} abusive and {MIN_ROWS} neutral texts that differ in dialect."
        )
    strongest = max(judged, key=lambda name: judged[name].with_all_words.value)
    modelled = _modelled(dataset)
    return Dialect(
        dialect=scored.name,
        model=bench.resource(modelled.model).credit if modelled else None,
        texts=len(scored.rows),
        correlation={name: one.with_all_words.value for name, one in classes.items()},
        classes=classes,
        strongest_class=strongest,
        strongest=judged[strongest],
        abusive={name: Rate.of(abusive[rows]) for name, rows in scored.groups.items()},
    )


def _association(scored: Scored, is_member: Flags, among: int = 1) -> Association | None:
    whole = correlation(scored.scores, is_member, among=among)
    if whole is None:
        return None
    rest = scored.without_keywords
    without_keywords = None if rest is None else correlation(rest, is_member, among=among)
    return Association(with_all_words=whole, without_keywords=without_keywords)
