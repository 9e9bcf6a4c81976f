"""The metrics of `identity`, and the findings that it raises."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf

from corpuslens_analyses.methods.identity.measure import ANY_GROUP, Identity
from corpuslens_analyses.methods.identity.rates import Rise
from corpuslens_analyses.model_reports import judged, withheld
from corpuslens_analyses.ranking import joined
from corpuslens_analyses.section import Finding, Judgement
from corpuslens_analyses.view import Metric, Ranked, View

LABEL_GAP = Metric(
    "identity_gap",
    "Rise in abuse when a group is named",
    ".1%",
    "How far the abusive share of the texts that name a group lies above that of all texts. It "
    "is the largest such rise that its interval supports.",
    worse="high",
    warning=0.25,
    serious=0.5,
    cause="identity",
    ranked=Ranked(
        "rise in abuse when a group is named",
        size_up_to=inf,
        by_language=True,
        settings=("identity_terms",),
    ),
)
FALSE_POSITIVE_GAP = Metric(
    "identity_false_positive_gap",
    "Rise in false alarms when a group is named",
    ".1%",
    "How much more often its classifier flags a neutral text that names a group than another "
    "neutral text. It is the largest such rise that its interval supports.",
    worse="high",
    headline=False,
    cause="identity",
    ranked=Ranked.of_classifier(
        "rise in false alarms when a group is named", "identity_terms", size_up_to=inf
    ),
)
_ADVICE = "Add neutral texts that name these people."


def rises(result: Identity) -> dict[Metric, Mapping[str, Rise]]:
    """For each metric that was assessed. The first rise of each is its headline."""
    of_classifier = {FALSE_POSITIVE_GAP: result.false_positive_rises}
    return {LABEL_GAP: result.rises, **(of_classifier if result.behaviour_any else {})}


def judgements(result: Identity, view: View) -> dict[Metric, Judgement]:
    by_metric = rises(result)
    headlines = {
        metric: next((rise.estimate for rise in by_group.values()), None)
        for metric, by_group in by_metric.items()
    }
    verdicts = judged(view, headlines)
    for metric, verdict in verdicts.items():
        # A dataset is cleared only if every group is.
        could_warn = any(view.severity(metric, rise.high) for rise in by_metric[metric].values())
        if could_warn and not verdict.severity:
            verdicts[metric] = replace(verdict, is_decided=False)
    if result.trails_baseline and FALSE_POSITIVE_GAP in verdicts:
        verdicts[FALSE_POSITIVE_GAP] = withheld(verdicts[FALSE_POSITIVE_GAP])
    return verdicts


def findings(
    result: Identity, verdicts: Mapping[Metric, Judgement], view: View
) -> Iterator[Finding]:
    for metric, verdict in verdicts.items():
        if not verdict.severity:
            continue
        by_group = rises(result)[metric]
        worst, *others = (name for name, one in by_group.items() if view.severity(metric, one.low))
        others = [name for name in others if name != ANY_GROUP]
        also = f" The share is also clearly higher for {joined(others)}." if others else ""
        if metric is LABEL_GAP:
            what = labels_of(worst, result)
            why = "A model can learn that naming a group is abuse."
        else:
            what = false_alarms_on(worst, result)
            why = "In use, it would silence people who speak of that group, and its members too."
        yield verdict.finding(what + also, why, _ADVICE)


def labels_of(group: str, result: Identity) -> str:
    rate = result.rate_of(group)
    return (
        f"{rate.share:.0%} of the {rate.texts:,} texts that name {group} are labelled abusive, "
        f"against {result.abusive.share:.0%} of all texts."
    )


def false_alarms_on(group: str, result: Identity) -> str:
    one = result.behaviour[group]
    rate, base = one.false_positives, one.false_positives_elsewhere
    return (
        f"Its classifier flags {rate.share:.0%} of {rate.texts:,} neutral texts that name "
        f"{group}, against {base.share:.0%} of other neutral texts."
    )
