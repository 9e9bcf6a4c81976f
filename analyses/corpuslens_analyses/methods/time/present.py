"""How `time` is shown, and the findings that it raises."""

from collections.abc import Mapping
from math import inf

from corpuslens_analyses.layouts import by_dataset, counted, percent
from corpuslens_analyses.methods.time.measure import Time
from corpuslens_analyses.methods.time.timelines import histogram, ranges
from corpuslens_analyses.ranking import past_threshold
from corpuslens_analyses.section import Block, Column, Finding, Judgement, Section, Table, Text
from corpuslens_analyses.view import Metric, Ranked, View

SPAN_DAYS = Metric(
    "span_days",
    "Days covered",
    ",.0f",
    "The length of the period that holds the central 95% of the posts.",
    worse="low",
    warning=90,
    serious=14,
    cause="period",
    ranked=Ranked("number of days covered"),
)
TIME_GAP = Metric(
    "time_gap",
    "Gap in time between the sides",
    ".2f",
    "It is 0 if abusive and neutral posts are spread alike in time, and 1 if a date divides them.",
    worse="high",
    warning=0.3,
    serious=0.6,
    headline=False,
    cause="period",
    ranked=Ranked("gap in time between the sides", size_up_to=inf),
)
_NOTABLE_UNDATED = 0.1


def present(results: Mapping[str, Time], view: View) -> Section:
    if view.focus is None:
        overview: list[Block] = [ranges(results, view), _summary(results, view)]
        histograms = by_dataset(results, view, histogram)
        return Section([*overview, *histograms], conclusions=_conclusions(results, view))
    result = results[view.focus]
    blocks: list[Block] = [
        Text(_description(result)),
        histogram(result, view.focus, view),
        _summary({view.focus: result}, view),
        _by_period(result),
    ]
    span, gap = view.judge(SPAN_DAYS, result.span), view.judge(TIME_GAP, result.gap_estimate)
    metrics = {SPAN_DAYS.id: result.span_days}
    if result.gap is not None:
        metrics[TIME_GAP.id] = result.gap
    return Section(blocks, _findings(result, span, gap), metrics, [span, gap])


def _period(result: Time) -> str:
    days = counted(max(1, round(result.span_days)), "day")
    return (
        f"95% of the dated posts were written within {days}, "
        f"from {result.start:%Y-%m-%d} to {result.end:%Y-%m-%d}."
    )


def _lead(gap: float) -> str:
    return (
        "The shares of the abusive and of the neutral posts that were written before a given date "
        f"differ by up to {gap * 100:.0f} percentage points."
    )


def _undated(result: Time) -> str:
    share = result.undated / (result.dated + result.undated)
    return f"{percent(share).capitalize()} of the rows have no posting time."


def _description(result: Time) -> str:
    sentences = [_period(result)]
    if result.gap is not None:
        sentences.append(_lead(result.gap))
    if result.undated:
        sentences.append(_undated(result))
    return " ".join(sentences)


def _findings(result: Time, span: Judgement, gap: Judgement) -> list[Finding]:
    found = []
    if span.severity:
        found.append(
            span.finding(
                _period(result),
                "The dataset reflects the events and words of that period, so a model that is "
                "trained on it will soon be out of date.",
                "Test on posts from another period.",
            )
        )
    if gap.severity and gap.value is not None:
        found.append(
            gap.finding(
                f"Abusive and neutral posts come from different periods. {_lead(gap.value)}",
                "A model can learn the topics of a period instead of abuse.",
                "Sample both sides from the same periods, or test with a split by time.",
            )
        )
    if result.undated_share and result.undated_share.low > _NOTABLE_UNDATED:
        found.append(
            Finding(
                "note",
                _undated(result),
                "The figures on time describe only the other rows.",
                "Do not assume that the rows without a time come from the same period.",
                cause=SPAN_DAYS.cause,
            )
        )
    return found


def _conclusions(results: Mapping[str, Time], view: View) -> list[str]:
    sentences = []
    spans = {slug: one.span for slug, one in results.items()}
    if named := past_threshold(view, SPAN_DAYS, spans):
        sentences.append(f"Counted in days, the posts cover only a short period in {named}.")
    elif all(view.judge(SPAN_DAYS, span).is_decided for span in spans.values()):
        sentences.append("None of the datasets with posting times is limited to a short period.")
    gaps = {slug: one.gap_estimate for slug, one in results.items()}
    if named := past_threshold(view, TIME_GAP, gaps):
        sentences.append(
            "On a scale from 0 to 1, there is a large gap in time between the abusive and the "
            f"neutral posts of {named}."
        )
    return sentences


def _by_period(result: Time) -> Table:
    stamp = "%Y-%m-%d %H:%M" if result.period == "hour" else "%Y-%m-%d"
    return Table(
        f"Posts by {result.period}",
        [Column("From"), Column("Class"), Column("Posts", ",d")],
        [
            [f"{edge:{stamp}}", name, counts[index]]
            for index, edge in enumerate(result.edges[:-1])
            for name, counts in result.counts.items()
            if counts[index]
        ],
        detail=True,
    )


def _summary(results: Mapping[str, Time], view: View) -> Table:
    dates = [Column(title) for title in ("First", "2.5%", "97.5%", "Last")]
    return Table(
        "Time covered",
        [Column("Dataset"), Column("Dated rows", ",d"), *dates, Column("Days", ",.1f")],
        [
            [
                *(view.name(slug), one.dated),
                *(f"{mark:%Y-%m-%d}" for mark in (one.first, one.start, one.end, one.last)),
                one.span_days,
            ]
            for slug, one in results.items()
        ],
        note="Dates are in UTC. The days are counted from the 2.5% date to the 97.5% date.",
        detail=True,
    )
