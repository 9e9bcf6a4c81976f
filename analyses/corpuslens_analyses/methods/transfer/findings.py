"""The metrics of `transfer`, and the findings that it raises."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from corpuslens_analyses.auc import CHANCE
from corpuslens_analyses.methods.transfer.measure import Scores, Transfer
from corpuslens_analyses.model_reports import judged, withheld
from corpuslens_analyses.models.splits import DEFAULT_SAMPLE
from corpuslens_analyses.ranking import joined
from corpuslens_analyses.section import Finding, Judgement
from corpuslens_analyses.stats import MIN_ROWS, Estimate
from corpuslens_analyses.view import Metric, Ranked, View

F1_OWN = Metric(
    "f1_own",
    "F1 on its own test set",
    ".1%",
    "The macro F1 of a classifier that is trained and tested on the dataset.",
    worse="low",
    cause="learning",
    ranked=Ranked.of_classifier("F1 on its own test set", size_up_to=DEFAULT_SAMPLE),
)
F1_OTHERS = Metric(
    "f1_others",
    "F1 on other datasets",
    ".1%",
    "The mean macro F1 of the same classifier on the other datasets of its language.",
    worse="low",
    headline=False,
    cause="learning",
)
AUC_OWN = Metric(
    "auc_own",
    "AUC on its own test set",
    ".2f",
    "How often that classifier scores an abusive test text above a neutral one. Chance is 0.5.",
    worse="low",
    warning=0.7,
    headline=False,
    cause="learning",
    ranked=Ranked.of_classifier("AUC on its own test set", size_up_to=DEFAULT_SAMPLE),
)
AUC_OTHERS = Metric(
    "auc_others",
    "AUC on other datasets",
    ".2f",
    "How often its classifier scores an abusive text above a neutral one in the other datasets "
    "of its language, on average. Chance is 0.5.",
    worse="low",
    warning=0.65,
    cause="learning",
)
METRICS = (F1_OWN, F1_OTHERS, AUC_OWN, AUC_OTHERS)
_LOST_TO_THE_THRESHOLD = 0.05  # In macro F1, beyond its interval.


def estimates(result: Transfer, slug: str) -> dict[Metric, Estimate | None]:
    """For the metrics that have a test set. None stands for one that is too small."""
    found: dict[Metric, Estimate | None] = {}
    if own := result.scores.get(slug):
        found[F1_OWN] = Estimate(own.f1, *own.f1_interval) if own.texts >= MIN_ROWS else None
        found[AUC_OWN] = None
        if own.auc is not None and own.auc_interval and own.texts >= MIN_ROWS:
            found[AUC_OWN] = Estimate(own.auc, *own.auc_interval)
    if result.f1_others is not None and result.f1_others_interval:
        found |= dict.fromkeys((F1_OTHERS, AUC_OTHERS))
        if sum(one.texts for other, one in result.scores.items() if other != slug) >= MIN_ROWS:
            found[F1_OTHERS] = Estimate(result.f1_others, *result.f1_others_interval)
            if mean := result.auc_others:
                found[AUC_OTHERS] = Estimate(mean.value, *mean.interval)
    return found


def judgements(result: Transfer, slug: str, view: View) -> dict[Metric, Judgement]:
    verdicts = judged(view, estimates(result, slug))
    for metric, baseline in _baselines(result, slug).items():
        # If the n-gram model learns the labels, the fault lies with the encoder.
        if metric in verdicts and not view.severity(metric, baseline):
            verdicts[metric] = withheld(verdicts[metric])
    return verdicts


def _baselines(result: Transfer, slug: str) -> dict[Metric, float]:
    own = result.scores.get(slug)
    values = {F1_OWN: own.ngram_f1, AUC_OWN: own.ngram_auc} if own else {}
    if others := [one for other, one in result.scores.items() if other != slug]:
        aucs = [one.ngram_auc for one in others if one.ngram_auc is not None]
        values[F1_OTHERS] = fmean(one.ngram_f1 for one in others)
        values[AUC_OTHERS] = fmean(aucs) if aucs else None
    return {metric: value for metric, value in values.items() if value is not None}


def findings(
    result: Transfer, verdicts: Mapping[Metric, Judgement], view: View
) -> Iterator[Finding]:
    for metric, verdict in verdicts.items():
        if not verdict.severity:
            continue
        figure = format(verdict.value, metric.format)
        if metric in (F1_OWN, AUC_OWN):
            measure = "a macro F1" if metric is F1_OWN else "an AUC"
            yield verdict.finding(
                f"A classifier trained on it has {measure} of only {figure} on its own test set.",
                "A small model hardly learns these labels. They may be noisy, depend on context "
                "that the texts lack, or belong to other rows. Texts that were written to fool "
                "models have the same effect.",
                "Read a sample of texts beside their labels before you train on it.",
            )
        elif metric is F1_OTHERS:
            others = [view.name(slug) for slug in result.scores if slug != view.focus]
            yield verdict.finding(
                f"A classifier trained on it has a macro F1 of {figure} on {mean_over(others)}.",
                "Either it ranks those texts badly, or they have another class balance.",
                "Test a model on the kind of data that you will use it on.",
            )
        elif result.auc_others:
            others = [view.name(slug) for slug in result.auc_others.datasets]
            yield verdict.finding(
                f"A classifier trained on it has an AUC of {figure} on {mean_over(others)}.",
                "It ranks those texts badly, whatever their class balance is. What it learns "
                "does not carry over to abuse that was collected or defined in another way.",
                "Train on it together with another dataset, and test on a third.",
            )
    if slug := worst_threshold(result, str(view.focus)):
        one = result.scores[slug]
        yield Finding(
            "note",
            f"Its classifier calls {one.called_share:.0%} of the texts of {view.name(slug)} "
            f"abusive, although {one.abusive_share:.0%} of them are labelled so.",
            f"A threshold that fits this class balance lifts its macro F1 there from {one.f1:.1%} "
            f"to {one.f1_rebalanced:.1%}.",
            "Choose the threshold on labelled texts of the kind that you will use the model on.",
            cause="threshold",
        )


def mean_over(names: list[str]) -> str:
    """The datasets behind a mean, to follow the word "on"."""
    return f"average over {joined(names)}" if len(names) > 1 else names[0]


def needs_another_threshold(one: Scores) -> bool:
    """Whether the classifier ranks a test set above chance, and its threshold costs much F1."""
    beats_chance = one.auc_interval is not None and one.auc_interval[0] > CHANCE
    return beats_chance and one.f1_rebalanced - one.f1_interval[1] > _LOST_TO_THE_THRESHOLD


def worst_threshold(result: Transfer, trained_on: str) -> str | None:
    """The other dataset on which the threshold costs most, if it costs much on any."""
    losses = {
        slug: one.f1_rebalanced - one.f1
        for slug, one in result.scores.items()
        if slug != trained_on and needs_another_threshold(one)
    }
    return max(losses, key=losses.__getitem__, default=None)
