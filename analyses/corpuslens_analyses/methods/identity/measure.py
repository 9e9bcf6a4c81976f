"""What `identity` measures."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import Lack, NotAssessed
from corpuslens_analyses.methods.identity import identity_terms
from corpuslens_analyses.methods.identity.behaviour import Behaviour, behaviours
from corpuslens_analyses.methods.identity.rates import Rate, Rise, rises_over_all, rises_over_others
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.of_model import OfModel, only_if_any
from corpuslens_analyses.models.own_test import tested_classifier, trails_baseline
from corpuslens_analyses.models.predictors import Predictor
from corpuslens_analyses.models.splits import Rows
from corpuslens_analyses.result import Result
from corpuslens_analyses.text import cleaning, similar
from corpuslens_analyses.text.terms import MIN_DOCUMENTS
from corpuslens_analyses.workbench import Workbench, shared

ANY_GROUP = "any of the listed groups"


class OnGroups(Result):
    """The fields of `Identity` that are about a classifier."""

    behaviour: dict[str, Behaviour]
    behaviour_any: Behaviour
    false_positive_rises: dict[str, Rise]


class ModelOnGroups(OfModel[OnGroups]):
    pass


class Identity(Result):
    """In both mappings of rises, the group with the highest lower bound comes first."""

    shipped_terms: bool
    abusive: Rate  # Among all texts: the base rate.
    groups: dict[str, Rate]
    any_group: Rate
    rises: dict[str, Rise]  # Over the base rate: for each group, and for `ANY_GROUP`.
    terms: dict[str, dict[str, Rate]]  # By group; only terms that enough texts hold.
    behaviour: dict[str, Behaviour] = {}  # By group; empty without a classifier.
    behaviour_any: Behaviour | None = None  # For all groups together.
    false_positive_rises: dict[str, Rise] = {}
    trails_baseline: bool = False
    no_classifier: str | None = None
    user_models: list[ModelOnGroups] = only_if_any()

    def rate_of(self, group: str) -> Rate:
        """For a key of `rises`."""
        return self.groups.get(group, self.any_group)


def has_terms(dataset: Dataset, bench: Workbench) -> str | None:
    if any(identity_terms.groups(bench.settings, dataset.language).values()):
        return None
    return Lack(
        f"there are no identity terms for the language '{dataset.language}'.",
        f"List them under [settings.identity_terms.{dataset.language}].",
    )


def measure(dataset: Dataset, bench: Workbench) -> Identity:
    def on_groups(predictor: Predictor, rows: Rows) -> OnGroups:
        by_group, any_group = behaviours(bench, dataset, predictor, rows, naming(bench, dataset))
        pairs = {k: (v.false_positives, v.false_positives_elsewhere) for k, v in by_group.items()}
        rises = rises_over_others(pairs)
        return OnGroups(behaviour=by_group, behaviour_any=any_group, false_positive_rises=rises)

    result = measure_labels(dataset, bench)
    result = result.model_copy(
        update={"user_models": ModelOnGroups.each(bench, dataset, on_groups)}
    )
    try:
        predictor = tested_classifier(bench, dataset)
        unseen = classifiers.held_out(bench, dataset)
    except NotAssessed as reason:
        return result.model_copy(update={"no_classifier": str(reason)})
    of_classifier = dict(on_groups(predictor, unseen))
    return result.model_copy(
        update=of_classifier | {"trails_baseline": trails_baseline(bench, dataset)}
    )


def measure_labels(dataset: Dataset, bench: Workbench) -> Identity:
    """The part that needs no classifier."""
    duplicates, abusive = similar.duplicate_groups(bench, dataset), dataset.is_abusive

    def rate(rows: Rows) -> Rate:
        return Rate.of(abusive[similar.without_copies(rows, duplicates, abusive)])

    def listed(terms: Sequence[str]) -> dict[str, Rate]:
        common = (t for t in terms if len(np.unique(duplicates[found[t]])) >= MIN_DOCUMENTS)
        return {term: rate(found[term]) for term in common}

    base = rate(cleaning.text_rows(bench, dataset))
    if not 0 < base.hits < base.texts:
        raise NotAssessed("it needs both abusive and neutral rows that have a text.")
    groups, found = identity_terms.groups(bench.settings, dataset.language), _found(bench, dataset)
    marks = naming(bench, dataset)
    rates = {name: rate(np.flatnonzero(rows)) for name, rows in marks.items()}
    # A rise that is spread over many small groups shows only when they are taken together.
    any_group = rate(np.flatnonzero(np.any(list(marks.values()), axis=0)))
    pooled = {} if any_group in rates.values() else {ANY_GROUP: any_group}
    return Identity(
        shipped_terms=dataset.language not in bench.settings.identity_terms,
        abusive=base,
        groups=rates,
        any_group=any_group,
        rises=rises_over_all(rates | pooled, base),
        terms={name: listed(terms) for name, terms in groups.items()},
    )


def naming(bench: Workbench, dataset: Dataset) -> Mapping[str, NDArray[np.bool_]]:
    """By group: whether each row names it."""
    groups, found = identity_terms.groups(bench.settings, dataset.language), _found(bench, dataset)
    marks = {name: np.zeros(len(dataset.rows), dtype=bool) for name in groups}
    for name, terms in groups.items():
        for term in terms:
            marks[name][found[term]] = True
    return marks


@shared
def _found(bench: Workbench, dataset: Dataset) -> dict[str, Rows]:
    """The rows that hold each term."""
    groups = identity_terms.groups(bench.settings, dataset.language)
    every_term = [term for terms in groups.values() for term in terms]
    return identity_terms.find(cleaning.tokenised(bench, dataset), every_term, dataset.language)
