"""How a model of the user's is shown at each threshold."""

from collections.abc import Iterator, Sequence

from corpuslens_analyses import charts, model_rows, palette
from corpuslens_analyses.charts import field, layer, layered
from corpuslens_analyses.methods.transfer.supplied import AtThreshold, ModelOnDataset, OnDataset
from corpuslens_analyses.model_reports import auc_with_interval
from corpuslens_analyses.rates import Rate
from corpuslens_analyses.section import Block, Cell, Chart, Column, Table, Text
from corpuslens_analyses.stats import MIN_ROWS

_SERIES = {
    "Abuse caught": palette.DATASETS[0],
    "False alarms": palette.DATASETS[2],
    "Flags that are right": palette.DATASETS[1],
}


def by_threshold(models: Sequence[ModelOnDataset]) -> Iterator[Block]:
    for name, result in model_rows.assessed(models).items():
        yield Text(" ".join(_summary(name, result)))
        if not result.only_labels:
            yield from _chart(name, result)
        yield _table(name, result)


def _summary(name: str, result: OnDataset) -> Iterator[str]:
    auc = ""
    if result.auc is not None and result.auc_interval:
        auc = f"the AUC is {auc_with_interval(result.auc, result.auc_interval)}, and "
    usual = next(one for one in result.thresholds if one.threshold == 0.5)
    yield (
        f"{name}: on {result.texts:,} distinct texts of this dataset, {auc}the macro F1 is "
        f"{usual.f1:.1%}{'' if result.only_labels else ' at a threshold of 0.5'}."
    )
    if usual.caught.share and usual.false_alarms.share:
        yield (
            f"This catches {usual.caught.share.value:.0%} of the abusive texts, and flags "
            f"{usual.false_alarms.share.value:.0%} of the neutral ones."
        )
    if result.only_labels:
        yield (
            "These are labels and not scores, so there is no threshold to choose, and the AUC "
            "cannot be compared with that of a model that gives scores."
        )


def _rates(row: AtThreshold) -> dict[str, Rate]:
    return dict(zip(_SERIES, (row.caught, row.false_alarms, row.right_flags), strict=True))


def _chart(name: str, result: OnDataset) -> Iterator[Chart]:
    records = [
        {"threshold": row.threshold, "series": series, **rate.share._asdict()}
        for row in result.thresholds
        for series, rate in _rates(row).items()
        if rate.share
    ]
    if not records:
        return
    whole = {"domain": [0, 1]}
    base = {
        "x": field("threshold:Q", scale=whole, axis={"format": ".1f", "title": "Threshold"}),
        "color": field("series:N", scale=charts.colours(_SERIES), legend={"title": None}),
    }
    axis = {"format": ".0%", "tickCount": 5, "title": "Share of the texts"}
    tooltip = [
        charts.heading("series"),
        field("threshold:Q", title="Threshold"),
        field("value:Q", title="Share", format=".1%"),
    ]
    interval = base | {"y": field("low:Q", scale=whole, axis=axis), "y2": field("high")}
    value = base | {"y": field("value:Q", scale=whole, axis=axis)}
    layers = [
        layer("area", interval, fillOpacity=0.12),
        layer("line", value),
        layer("circle", value | {"tooltip": tooltip}, size=30, opacity=1),
    ]
    yield charts.figure(
        layered(layers, height=150),
        records,
        title=f"{name} at each threshold",
        reading="A text is flagged if its score is above the threshold. A lower threshold catches "
        "more abuse and raises more false alarms. The bands are 95% intervals.",
        alt_text=f"{name}: the abuse caught, the false alarms and the right flags, by threshold.",
    )


def _table(name: str, result: OnDataset) -> Table:
    shares = [title + end for title in _SERIES for end in ("", ", low", ", high")]
    columns = [Column("Threshold", ".2f")]
    columns += [Column(title, ".1%") for title in ("Flagged", "Macro F1", *shares)]
    rows: list[list[Cell]] = [
        [
            *(row.threshold, row.called_share, row.f1),
            *(cell for rate in _rates(row).values() for cell in rate.share or (None,) * 3),
        ]
        for row in result.thresholds
    ]
    note = (
        f"Low and high bound a 95% interval, and a share needs {MIN_ROWS} texts. The share of the "
        "flags that are right holds only where abuse is as common as in this dataset."
    )
    return Table(f"{name} at each threshold: all figures", columns, rows, note, detail=True)
