"""The chart and the table of the single annotators."""

from corpuslens_analyses import charts, palette
from corpuslens_analyses.charts import field, layer, layered, only
from corpuslens_analyses.dataset import Scale
from corpuslens_analyses.layouts import counted, titled
from corpuslens_analyses.methods.agreement.measure import Agreement
from corpuslens_analyses.methods.agreement.panel import MIN_VOTES, Panel
from corpuslens_analyses.section import Chart, Column, Table
from corpuslens_analyses.view import View


def panel_chart(result: Agreement, slug: str, view: View) -> Chart:
    assert result.panel
    series = {"With the final label": view.datasets[slug].colour, "With the others": palette.MUTED}
    records: list[charts.Record] = [
        {"rank": one.rank, "series": name, "value": value, "votes": one.votes}
        for one in result.panel.listed
        for name, value in zip(series, (one.alpha, one.alpha_others), strict=True)
        if value is not None
    ]
    scored = result.panel.scored
    ticks = {"format": ",d", "tickMinStep": 1, "grid": False}
    ranks = {"domain": [0.5, scored + 0.5], "nice": False, "zero": False}
    encoding = {
        "x": field("rank:Q", title="Annotator, by rank", scale=ranks, axis=ticks),
        "y": field("value:Q", title="Krippendorff's alpha", scale={"domainMax": 1, "zero": False}),
        "color": field("series:N", scale=charts.colours(series), legend={"title": None}),
        "shape": field("series:N", scale={"domain": list(series), "range": ["circle", "diamond"]}),
        "tooltip": [
            field("rank:Q", title="Rank"),
            field("value:Q", title="Alpha", format=".3f"),
            field("votes:Q", title="Votes"),
        ],
    }
    size = 55 if scored <= 50 else 20
    dots = layer("point", encoding, only("datum.rank"), filled=True, opacity=0.9, size=size)
    level = {"y": field("value:Q")}
    rule = layer("rule", level, only("!datum.rank"), strokeDash=[4, 3], color=palette.MUTED)
    return charts.figure(
        layered([rule, dots], height=130),
        [*records, {"value": result.alpha}],
        title=titled("Each annotator's agreement", slug, view),
        reading="The dashed line is the overall nominal alpha. The final label includes an "
        "annotator's own vote, so agreement with the others' majority is the stricter test.",
        alt_text=f"The chart shows the alpha of {counted(scored, 'annotator')}, highest first.",
    )


def panel_table(panel: Panel, scale: Scale) -> Table:
    note = (
        f"{panel.scored:,} of {counted(panel.annotators, 'annotator')} have the {MIN_VOTES} votes "
        "that are needed for a score."
    )
    if len(panel.listed) < panel.scored:
        note += " The lowest are listed, with an even spread of the rest."
    if scale != "nominal":
        note += " These alphas are nominal. Outliers are judged on abusive against neutral."
    return Table(
        "Annotators",
        [
            Column("Rank", ",d"),
            Column("Votes", ",d"),
            Column("Alpha, final label", ".3f"),
            Column("Alpha, others", ".3f"),
            Column("Same as others", ".0%"),
            Column("Outlier"),
        ],
        [
            [
                *(one.rank, one.votes, one.alpha, one.alpha_others, one.agreement_others),
                "yes" if one.outlier else "no",
            ]
            for one in panel.listed
        ],
        note=note,
        detail=True,
    )
