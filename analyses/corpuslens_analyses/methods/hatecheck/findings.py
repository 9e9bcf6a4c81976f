"""The metrics of `hatecheck`, and the findings that it raises."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from corpuslens_analyses.methods.hatecheck.measure import HateCheck
from corpuslens_analyses.model_reports import judged, names_of, withheld
from corpuslens_analyses.models.splits import DEFAULT_SAMPLE
from corpuslens_analyses.section import Finding, Judgement
from corpuslens_analyses.stats import MIN_ROWS, Estimate, wilson
from corpuslens_analyses.view import Metric, Ranked, View

AUC = Metric(
    "hatecheck_auc",
    "AUC on HateCheck",
    ".2f",
    "How often its classifier scores a hateful test sentence above a non-hateful one. Chance is "
    "0.5.",
    worse="low",
    cause="coverage",
    ranked=Ranked.of_classifier("AUC on HateCheck", "suites", size_up_to=DEFAULT_SAMPLE),
)
ACCURACY = Metric(
    "hatecheck_accuracy",
    "Accuracy on HateCheck",
    ".1%",
    "The mean of its classifier's accuracies on hateful and on non-hateful test sentences. "
    "Chance is 50%.",
    worse="low",
    headline=False,
    cause="coverage",
    ranked=Ranked.of_classifier("accuracy on HateCheck", "suites", size_up_to=DEFAULT_SAMPLE),
)
# The intervals do not cover the variation between training runs, so two must lie this far apart.
MARGIN = 0.03
_ADVICE = "To train a hate speech detector, add varied hate and harmless texts that resemble it."


class Standing(NamedTuple):
    """The slugs of the other datasets, by how their AUC compares. The best comes first."""

    above: list[str]
    level: list[str]
    below: list[str]


def is_clearly_above(one: HateCheck, other: HateCheck) -> bool:
    return one.auc_interval[0] - other.auc_interval[1] > MARGIN


def standing(results: Mapping[str, HateCheck], slug: str) -> Standing:
    others = sorted(set(results) - {slug}, key=lambda other: (-results[other].auc, other))
    above = [other for other in others if is_clearly_above(results[other], results[slug])]
    below = [other for other in others if is_clearly_above(results[slug], results[other])]
    return Standing(above, [other for other in others if other not in above + below], below)


def judgements(result: HateCheck, view: View) -> dict[Metric, Judgement]:
    hateful, other = (wilson(one.right, one.cases) for one in (result.hateful, result.non_hateful))
    low, high = ((first + second) / 2 for first, second in zip(hateful, other, strict=True))
    estimates = {
        AUC: Estimate(result.auc, *result.auc_interval),
        ACCURACY: Estimate(result.accuracy, low, high),
    }
    is_large = min(result.hateful.cases, result.non_hateful.cases) >= MIN_ROWS
    verdicts = judged(view, estimates if is_large else dict.fromkeys(estimates))
    if result.trails_baseline:
        return {metric: withheld(verdict) for metric, verdict in verdicts.items()}
    return verdicts


def findings(
    results: Mapping[str, HateCheck], verdicts: Mapping[Metric, Judgement], view: View
) -> Iterator[Finding]:
    own, place = results[str(view.focus)], standing(results, str(view.focus))
    for metric, verdict in verdicts.items():
        if verdict.severity:
            measure = "an AUC" if metric is AUC else "a mean accuracy"
            yield verdict.finding(
                f"Its classifier has {measure} of {verdict.value:{metric.format}} on the suite.",
                "Its score at home says little about hate that is worded or aimed in another way.",
                _ADVICE,
            )
    if len(place.above) > len(place.level) + len(place.below) and not own.trails_baseline:
        yield Finding(
            "note",
            f"Its classifier has an AUC of {own.auc:.2f} on the test suite, which is clearly below "
            f"that of {names_of(place.above, view)}.",
            "It teaches less about hate against protected groups than most of the other datasets.",
            _ADVICE,
            metric=AUC.id,
            interval=own.auc_interval,
            cause=AUC.cause,
        )
