"""How `agreement` is shown, and the findings that it raises."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

from corpuslens_analyses import charts
from corpuslens_analyses.dataset import Scale
from corpuslens_analyses.layouts import by_dataset, counted, percent
from corpuslens_analyses.methods.agreement.measure import Agreement
from corpuslens_analyses.methods.agreement.panel import MIN_VOTES, Panel
from corpuslens_analyses.methods.agreement.panel_blocks import panel_chart, panel_table
from corpuslens_analyses.ranking import joined
from corpuslens_analyses.section import (
    Block,
    Chart,
    Column,
    Finding,
    Judgement,
    Section,
    Table,
    Text,
)
from corpuslens_analyses.view import Metric, Ranked, View

ALPHA = Metric(
    "alpha",
    "Agreement",
    ".2f",
    "Krippendorff's alpha, which is 1 for full agreement and 0 for agreement by chance.",
    worse="low",
    warning=0.8,
    serious=0.667,
    cause="disagreement",
    ranked=Ranked("level of agreement"),
)
ALPHA_ORDINAL = replace(
    ALPHA,
    id="alpha_ordinal",
    title="Agreement on ratings",
    meaning="Ordinal Krippendorff's alpha, in which close ratings count as partial agreement.",
    ranked=Ranked("level of agreement on ratings"),
)
ALPHA_INTERVAL = replace(
    ALPHA,
    id="alpha_interval",
    title="Agreement on scores",
    meaning="Interval Krippendorff's alpha, in which a difference counts by its size.",
    ranked=Ranked("level of agreement on scores"),
)
ALPHAS: dict[Scale, Metric] = {
    "nominal": ALPHA,
    "ordinal": ALPHA_ORDINAL,
    "interval": ALPHA_INTERVAL,
}
OUTLIER_VOTE_SHARE = Metric(
    "outlier_vote_share",
    "Votes by outliers",
    ".0%",
    "The share of votes from annotators who stand far from the others.",
    worse="high",
    headline=False,
    cause="disagreement",
    ranked=Ranked("votes by outliers", is_plural=True, size_up_to=inf),
)
_NOTABLE_OUTLIER_VOTES = 0.02
_MOST_DRAWN = 12


def present(results: Mapping[str, Agreement], view: View) -> Section:
    if view.focus is None:
        scored = {slug: one for slug, one in results.items() if one.panel and one.panel.listed}
        overview: list[Block] = [_overview(results, view), _summary(results, view)]
        panels = by_dataset(scored, view, panel_chart)
        return Section([*overview, *panels], conclusions=_conclusions(results, view))
    result, panel = results[view.focus], results[view.focus].panel
    metrics = {ALPHA.id: result.alpha}
    metrics |= {ALPHAS[scale].id: one.alpha for scale, one in result.by_scale.items()}
    judgements = [view.judge(ALPHAS[result.scale], result.fitting.estimate)]
    findings = [_low_agreement(result, judgements[0])] if judgements[0].severity else []
    blocks: list[Block] = [
        Text(_description(result)),
        *_distinctions(result, view.focus, view),
        _summary({view.focus: result}, view),
    ]
    if panel and panel.listed:
        # There is room in print for one chart, and the chart of the distinctions comes first.
        chart = replace(panel_chart(result, view.focus, view), detail=_has_distinctions(result))
        blocks += [chart, panel_table(panel, result.scale)]
    if panel and panel.median_alpha_others is not None:
        metrics[OUTLIER_VOTE_SHARE.id] = panel.outlier_votes
        outlying = view.judge(OUTLIER_VOTE_SHARE, panel.outlier_share)
        if OUTLIER_VOTE_SHARE.id in view.thresholds:
            judgements.append(outlying)
        is_notable = panel.outlier_share and panel.outlier_share.low > _NOTABLE_OUTLIER_VOTES
        if outlying.severity or is_notable:
            findings.append(
                outlying.finding(
                    _outliers(panel),
                    "They may be careless, or hold a view of abuse that the others do not share.",
                    "Read a sample of their votes, and see which labels change without them.",
                )
            )
    return Section(blocks, findings, metrics, judgements)


def _sides_are_clearer(result: Agreement) -> bool:
    return result.binary_alpha is not None and result.binary_alpha > result.fitting.alpha + 0.05


def _agreement(result: Agreement) -> str:
    kind = "a" if result.scale == "nominal" else f"an {result.scale}"
    what = f"Annotators agree at {kind} Krippendorff's alpha of {result.fitting.alpha:.3f}"
    if _sides_are_clearer(result):
        what += f", and at {result.binary_alpha:.3f} on whether a post is abusive at all"
    return f"{what}."


def _outliers(panel: Panel) -> str:
    return (
        f"{panel.outliers:,} of {counted(panel.scored, 'scored annotator')}, with "
        f"{percent(panel.outlier_votes)} of the votes, "
        f"{'agrees' if panel.outliers == 1 else 'agree'} with the others far less than the rest do."
    )


def _description(result: Agreement) -> str:
    sentences = [
        _agreement(result),
        f"This rests on {result.votes:,} votes on {counted(result.items, 'row')}, of which "
        f"{percent(result.unanimous_share)} are unanimous.",
    ]
    if interval := result.fitting.interval:
        sentences.append(f"The 95% interval runs from {interval[0]:.3f} to {interval[1]:.3f}.")
    if result.panel is None:
        sentences.append("The votes do not name their annotators, so nobody is scored alone.")
    elif not result.panel.listed:
        sentences.append(f"No annotator has the {MIN_VOTES} votes that are needed for a score.")
    elif result.panel.outliers:
        sentences.append(_outliers(result.panel))
    return " ".join(sentences)


def _low_agreement(result: Agreement, judgement: Judgement) -> Finding:
    first = "Prefer the binary labels" if _sides_are_clearer(result) else "Define the labels better"
    return judgement.finding(
        _agreement(result),
        "Other annotators would have labelled many rows differently.",
        f"{first}, or train and test on the raw votes.",
    )


def _conclusions(results: Mapping[str, Agreement], view: View) -> list[str]:
    low, high = list[str](), list[str]()
    for slug, one in sorted(results.items(), key=lambda entry: entry[1].fitting.alpha):
        judgement = view.judge(ALPHAS[one.scale], one.fitting.estimate)
        if judgement.is_decided:
            (low if judgement.severity else high).append(
                f"{view.name(slug)} ({judgement.value:.2f})"
            )
    return [
        f"By Krippendorff's alpha, the annotators {verdict} in {joined(names)}."
        for verdict, names in (("often disagree", low), ("agree well", high))
        if names
    ]


def _summary(results: Mapping[str, Agreement], view: View) -> Table:
    has_ratings = any(one.by_scale for one in results.values())
    return Table(
        "Overall agreement",
        [
            Column("Dataset"),
            *([Column("Scale")] if has_ratings else []),
            Column("Rows", ",d"),
            Column("Votes", ",d"),
            Column("Unanimous", ".0%"),
            *(Column(title, ".3f") for title in ("Alpha", "Low", "High", "Binary alpha")),
        ],
        [
            [
                view.name(slug),
                *([one.scale] if has_ratings else []),
                *(one.items, one.votes, one.unanimous_share, one.fitting.alpha),
                *(one.fitting.interval or (None, None)),
                one.binary_alpha,
            ]
            for slug, one in results.items()
        ],
        note="All rows with two or more votes count, including tied rows. Low and high are the "
        "ends of the 95% interval of alpha.",
        detail=True,
    )


def _alphas(
    points: list[charts.Point], series: Mapping[str, str], view: View, title: str, metric: Metric
) -> Chart:
    return charts.dots(
        points,
        axis="Krippendorff's alpha",
        number=".2f",
        series=series,
        legend=False,
        domain=(min(0, *(min(point.value, point.low or 0) for point in points)), 1),
        reference=view.threshold(metric).warning,
        title=title,
        reading="Alpha is 1 for full agreement and 0 for agreement by chance. The dashed line is "
        "the warning threshold.",
        alt_text=f"{title}: alpha runs from {min(point.value for point in points):.2f} to "
        f"{max(point.value for point in points):.2f}.",
    )


def _point(row: str, result: Agreement) -> charts.Point:
    low, high = result.fitting.interval or (None, None)
    return charts.Point(row, result.fitting.alpha, low, high)


def _overview(results: Mapping[str, Agreement], view: View) -> Chart:
    points = [
        _point(view.name(slug), one)._replace(series=view.name(slug), slug=slug)
        for slug, one in results.items()
    ]
    colours = charts.dataset_colours(view, results)
    return _alphas(points, colours, view, "Agreement by dataset", ALPHA)


def _has_distinctions(result: Agreement) -> bool:
    """With two labels there is only one distinction, which the description gives."""
    return len(result.class_alpha) > 2 or bool(result.by_scale)


def _distinctions(result: Agreement, slug: str, view: View) -> list[Block]:
    if not _has_distinctions(result):
        return []
    points = [_point(f"Ratings, {result.scale}" if result.by_scale else "All classes", result)]
    if result.binary_alpha is not None:
        points.append(charts.Point("Abusive or neutral", result.binary_alpha))
    if not result.by_scale:
        weakest_first = sorted(result.class_alpha.items(), key=lambda item: item[1])
        points += [charts.Point(f"{name} against the rest", value) for name, value in weakest_first]
    elif len(result.class_alpha) > 2:
        points.append(charts.Point("The exact label, nominal", result.alpha))
    series = {"": view.datasets[slug].colour}
    title = "Agreement on each distinction"
    columns = [Column("Distinction"), Column("Alpha", ".3f")]
    return [
        _alphas(points[:_MOST_DRAWN], series, view, title, ALPHAS[result.scale]),
        Table(title, columns, [[point.row, point.value] for point in points], detail=True),
    ]
