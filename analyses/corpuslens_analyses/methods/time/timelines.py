"""The charts of `time`."""

from collections.abc import Mapping
from datetime import datetime

from corpuslens_analyses import charts, palette
from corpuslens_analyses.charts import Spec, calculated, field, layer, layered, only
from corpuslens_analyses.layouts import class_colour, titled
from corpuslens_analyses.methods.time.measure import Time
from corpuslens_analyses.section import Chart
from corpuslens_analyses.view import View


def _time_axis(name: str, first: datetime, last: datetime) -> Spec:
    days = (last - first).days
    form = "%d %b %H:%M" if days < 5 else "%d %b %Y" if days < 200 else "%b %Y"
    form = "%Y" if days > 2200 else form
    axis = {"title": None, "format": form, "tickCount": 5, "labelFlush": False}
    return field(f"{name}:T", scale={"type": "utc"}, axis=axis)


def histogram(result: Time, slug: str, view: View) -> Chart:
    records: list[charts.Record] = []
    for index, counts in enumerate(zip(*result.counts.values(), strict=True)):
        start, end = (edge.isoformat() for edge in result.edges[index : index + 2])
        top = 0
        for name, count in zip(result.counts, counts, strict=True):
            if count:
                top += count
                records.append({"start": start, "end": end, "series": name, "n": count, "top": top})
    x = _time_axis("start", result.edges[0], result.edges[-1])
    records.append({"start": result.start.isoformat(), "end": result.end.isoformat()})
    records += [{"start": mark.isoformat()} for mark in (result.first, result.last)]
    period = {"x": x, "x2": field("end")}
    band = layer("rect", period, only("datum.end && !datum.n"), color=palette.MUTED, opacity=0.18)
    rules = layer("rule", {"x": x}, only("!datum.end"), color=palette.MUTED, strokeDash=[2, 3])
    stacked = period | {
        "y": field("top:Q", title=f"Posts per {result.period}", axis={"tickMinStep": 1}),
        "y2": field("base"),
        "color": class_colour(view, slug),
        "tooltip": [field("series:N", title="Class"), field("n:Q", title="Posts")],
    }
    bars = layer("rect", stacked, only("datum.n"), calculated("base", "datum.top - datum.n"))
    return charts.figure(
        layered([band, rules, bars], height=120),
        records,
        title=titled("Posts over time", slug, view),
        reading="The grey band holds the central 95%. Dotted lines mark the first and last post.",
        alt_text=f"The chart shows the posts per {result.period} by class, from "
        f"{result.first:%Y-%m-%d} to {result.last:%Y-%m-%d}.",
    )


def ranges(results: Mapping[str, Time], view: View) -> Chart:
    records: list[charts.Record] = [
        {
            "row": view.name(slug),
            "slug": slug,
            "days": round(one.span_days, 1),
            **{mark: getattr(one, mark).isoformat() for mark in ("first", "start", "end", "last")},
        }
        for slug, one in results.items()
    ]
    span = min(one.first for one in results.values()), max(one.last for one in results.values())
    colours = charts.dataset_colours(view, results)
    base = {
        "y": charts.rows_axis(colours),
        "color": field("row:N", scale=charts.colours(colours), legend=None),
        "opacity": charts.highlighted(),
        "tooltip": [field("row:N", title="Dataset"), field("days:Q", title="Days")],
    }
    first, start = (base | {"x": _time_axis(mark, *span)} for mark in ("first", "start"))
    layers = [
        layer("rule", first | {"x2": field("last")}, strokeWidth=1.2),
        layer("rule", start | {"x2": field("end")}, strokeWidth=11),
        # A few days are thinner than a pixel on an axis of years.
        layer("tick", start, thickness=2, size=11),
    ]
    return charts.figure(
        layered(layers, height=len(results) * charts.ROW),
        records,
        title="When the posts were written",
        reading="The line runs from the first post to the last. The bar holds the central 95%.",
        alt_text="The chart shows the period that each dataset covers, on one time axis.",
    )
