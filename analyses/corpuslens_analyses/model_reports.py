"""What the sections about classifiers have in common."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from corpuslens_analyses.ranking import joined
from corpuslens_analyses.section import Judgement
from corpuslens_analyses.stats import Estimate
from corpuslens_analyses.view import Metric, Threshold, View

TRAILS_BASELINE = (
    "On the dataset's own test set, this classifier does clearly worse than a baseline of "
    "character n-grams. So its faults may be those of the encoder, and they raise no finding."
)


def judged(view: View, estimates: Mapping[Metric, Estimate | None]) -> dict[Metric, Judgement]:
    """For the metrics that have thresholds. A collection can give any metric some."""
    return {
        metric: view.judge(metric, estimate)
        for metric, estimate in estimates.items()
        if view.threshold(metric) != Threshold()
    }


def withheld(verdict: Judgement) -> Judgement:
    """No finding, and no clearance either: the fault may lie with the encoder."""
    return replace(verdict, severity=None, is_decided=False) if verdict.severity else verdict


def names_of(slugs: Iterable[str], view: View) -> str:
    return joined([view.name(slug) for slug in slugs])


def auc_with_interval(value: float, interval: tuple[float, float]) -> str:
    return f"{value:.2f} (95% interval {interval[0]:.2f} to {interval[1]:.2f})"
