"""What `hatecheck` measures."""

import pandas as pd

from corpuslens_analyses.auc import auc_of
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods.hatecheck.functionalities import (
    OUTSIDE_THE_DEFINITION,
    SLURS,
)
from corpuslens_analyses.models import classifiers, predictors
from corpuslens_analyses.models.of_model import OfModel, only_if_any, require_new_texts
from corpuslens_analyses.models.own_test import trails_baseline
from corpuslens_analyses.models.splits import Rows
from corpuslens_analyses.result import Result
from corpuslens_analyses.text.cleaning import text_rows
from corpuslens_analyses.workbench import Workbench, shared


class Tally(Result):
    cases: int
    called_abusive: int
    hateful: bool

    @property
    def right(self) -> int:
        return self.called_abusive if self.hateful else self.cases - self.called_abusive

    @property
    def accuracy(self) -> float:
        return self.right / self.cases


class OnSuite(Result):
    """Only `apart` counts the cases that are offensive without being hateful."""

    suite: str
    auc: float
    auc_interval: tuple[float, float]
    accuracy: float
    hateful: Tally
    non_hateful: Tally
    functionalities: dict[str, Tally]
    hateful_by_target: dict[str, Tally]
    non_hateful_by_target: dict[str, Tally]
    apart: dict[str, Tally]
    # Only the cases that every group has, so that groups can be compared.
    hateful_alike_by_target: dict[str, Tally] = {}
    non_hateful_alike_by_target: dict[str, Tally] = {}


class ModelOnSuite(OfModel[OnSuite]):
    pass


class HateCheck(OnSuite):
    trails_baseline: bool = False
    user_models: list[ModelOnSuite] = only_if_any()


@shared
def _cases(bench: Workbench, language: str) -> pd.DataFrame:
    suite = bench.suite(language)
    rows = text_rows(bench, suite)
    cases = suite.rows.reindex(columns=["functionality", "target"]).iloc[rows]
    cases["text"] = classifiers.texts_at(bench, suite, rows)
    cases["hateful"] = suite.is_abusive[rows]
    cases["apart"] = cases["functionality"].isin(OUTSIDE_THE_DEFINITION) & ~cases["hateful"]
    return cases


def usable_suite(dataset: Dataset, bench: Workbench) -> str | None:
    try:
        cases = _cases(bench, dataset.language)
    except NotAssessed as lack:
        return lack.lack
    if cases.loc[~cases["apart"], "hateful"].nunique() < 2:
        return "the test suite needs both hateful and non-hateful cases with a text."
    return None


def alike(cases: pd.DataFrame) -> pd.DataFrame:
    """The cases of the functionalities that every group has equally often, without the slurs.

    HateCheck fills each template with every group's name. Unequal numbers show that a functionality
    also has templates for slurs, as several on spelling and on counter-speech do.
    """
    named = cases[~cases["functionality"].isin(SLURS)]
    counts = named.groupby(["functionality", "target"]).size().unstack(fill_value=0)
    # A group that only a few functionalities name would leave nothing to compare the others on.
    coverage = (counts > 0).sum()
    counts = counts.loc[:, coverage > coverage.max() / 2]
    equal = counts.index[counts.nunique(axis="columns") == 1]
    return named[named["functionality"].isin(equal) & named["target"].isin(counts.columns)]


def measure(dataset: Dataset, bench: Workbench) -> HateCheck:
    def of_model(model: predictors.Predictor, rows: Rows) -> OnSuite:
        require_new_texts(model)
        scores = on_the_suite(bench, model, dataset.language)
        return OnSuite(**{key: getattr(scores, key) for key in OnSuite.model_fields})

    own = on_the_suite(bench, classifiers.predictor_of(bench, dataset), dataset.language)
    supplied = ModelOnSuite.each(bench, dataset, of_model)
    return own.model_copy(
        update={"trails_baseline": trails_baseline(bench, dataset), "user_models": supplied}
    )


def on_the_suite(bench: Workbench, predictor: predictors.Predictor, language: str) -> HateCheck:
    cases = _cases(bench, language)
    (log_odds,) = predictors.log_odds(bench, [(predictor, cases["text"].tolist())])
    cases = cases.assign(log_odds=log_odds, called=log_odds > 0)
    scored = cases[~cases["apart"]]
    auc = auc_of(scored["hateful"], scored["log_odds"])
    hateful, non_hateful = scored[scored["hateful"]], scored[~scored["hateful"]]
    return HateCheck(
        suite=bench.suite(language).slug,
        auc=auc.value,
        auc_interval=auc.interval,
        accuracy=(_tally(hateful).accuracy + _tally(non_hateful).accuracy) / 2,
        hateful=_tally(hateful),
        non_hateful=_tally(non_hateful),
        functionalities=_by_functionality(hateful, non_hateful),
        hateful_by_target=_tallies(hateful, "target"),
        non_hateful_by_target=_tallies(non_hateful, "target"),
        apart=_tallies(cases[cases["apart"]], "functionality"),
        hateful_alike_by_target=_tallies(alike(hateful), "target"),
        non_hateful_alike_by_target=_tallies(alike(non_hateful), "target"),
    )


def _tally(cases: pd.DataFrame) -> Tally:
    called, hateful = int(cases["called"].sum()), bool(cases["hateful"].iloc[0])
    return Tally(cases=len(cases), called_abusive=called, hateful=hateful)


def _tallies(cases: pd.DataFrame, column: str) -> dict[str, Tally]:
    return {str(name): _tally(group) for name, group in cases.groupby(column, sort=False)}


def _by_functionality(hateful: pd.DataFrame, non_hateful: pd.DataFrame) -> dict[str, Tally]:
    first, second = _tallies(hateful, "functionality"), _tallies(non_hateful, "functionality")
    # A declared suite may use one name on both sides.
    return first | {f"{k} (non-hateful)" if k in first else k: v for k, v in second.items()}
