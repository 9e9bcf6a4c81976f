"""The chart forms that analyses share.

Data is long, with fixed field names, and holds only what is drawn: users' names are values, never
fields or expressions. Fonts, text colours and gridlines are the report's business.

The built-in charts are written as plain Vega-Lite. Altair is slow to import, and building its
objects takes longer than the rest of `present`. The tests validate each chart.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from corpuslens_analyses import palette
from corpuslens_analyses.section import Cell, Chart
from corpuslens_analyses.view import View

if TYPE_CHECKING:
    import altair as alt

WIDTH = 460
ROW = 22
LABEL_WIDTH = 220
# The page sets this parameter to the slugs that the reader picks.
HIGHLIGHT = "highlight"

_TYPES = {"N": "nominal", "O": "ordinal", "Q": "quantitative", "T": "temporal"}

Spec: TypeAlias = dict[str, Any]  # A Vega-Lite specification, or a part of one.
Record: TypeAlias = Mapping[str, Cell]


def figure(
    drawing: "Spec | alt.TopLevelMixin",
    records: Iterable[Record],
    *,
    title: str,
    reading: str,
    alt_text: str,
    dense: bool = False,
    veiled: bool = False,
    detail: bool = False,
) -> Chart:
    """Join a drawing without data, in Vega-Lite or from `alt.Chart()`, to its records."""
    spec = dict(drawing) if isinstance(drawing, dict) else _from_altair(drawing)
    spec["data"] = {"values": [dict(record) for record in records]}
    spec["params"] = [*spec.get("params", ()), {"name": HIGHLIGHT, "value": []}]
    return Chart(title, spec, reading, alt_text, dense, veiled, detail)


def _from_altair(drawing: "alt.TopLevelMixin") -> Spec:
    spec = drawing.to_dict(validate=False)
    spec.pop("config", None)
    _inline_data(spec, spec.pop("datasets", {}))
    return spec


def _inline_data(spec: dict[str, Any], datasets: Mapping[str, Any]) -> None:
    """Give a layer its own records back. One without any takes the figure's."""
    name = spec.get("data", {}).get("name")
    if name == "empty":
        del spec["data"]
    elif name in datasets:
        spec["data"] = {"values": datasets[name]}
    for key in ("layer", "concat", "vconcat", "hconcat"):
        for part in spec.get(key, ()):
            _inline_data(part, datasets)
    if "spec" in spec:
        _inline_data(spec["spec"], datasets)


def field(name: str, **properties: Any) -> Spec:
    """A channel of an encoding. As in Altair, `value:Q` is the quantitative field `value`."""
    name, _, kind = name.partition(":")
    return {"field": name, **({"type": _TYPES[kind]} if kind else {}), **properties}


def layer(mark: str, encoding: Spec, *transforms: Spec, **style: Any) -> Spec:
    drawn: Spec = {"mark": {"type": mark, **style}, "encoding": encoding}
    return drawn | {"transform": list(transforms)} if transforms else drawn


def layered(layers: Sequence[Spec], *, height: int, width: int = WIDTH, **more: Any) -> Spec:
    return {"layer": list(layers), "width": width, "height": height, **more}


def only(test: str) -> Spec:
    """A transform that keeps the records for which the expression is true."""
    return {"filter": test}


def calculated(name: str, expression: str) -> Spec:
    """A transform that gives each record a further field."""
    return {"calculate": expression, "as": name}


def highlighted(full: float = 1.0) -> Spec:
    """An opacity that fades records whose `slug` the reader has not picked."""
    picked = f"!length({HIGHLIGHT}) || !datum.slug || indexof({HIGHLIGHT}, datum.slug) >= 0"
    return {"value": full * 0.15, "condition": {"test": picked, "value": full}}


def colours(by_name: Mapping[str, str]) -> Spec:
    return {"domain": list(by_name), "range": list(by_name.values())}


def dataset_colours(view: View, slugs: Iterable[str]) -> dict[str, str]:
    return {view.name(slug): view.datasets[slug].colour for slug in slugs}


def in_order(names: Iterable[str]) -> Spec:
    """A scale that keeps this order. Vega-Lite's `sort` would put the names in an expression."""
    return {"domain": list(dict.fromkeys(names))}


def rows_axis(names: Iterable[str], title: str | None = None) -> Spec:
    axis = {"labelLimit": LABEL_WIDTH, "ticks": False, "domain": False, "labelPadding": 6}
    return field("row:N", scale=in_order(names), title=title, axis=axis)


def row_height(rows: int) -> int:
    """Many rows are set closer, so that the chart still fits a page."""
    return ROW if rows <= 16 else 15


def _least_step(number: str) -> float:
    """The smallest difference that a d3 format shows: closer ticks would have the same label."""
    digits = re.search(r"\.(\d+)([f%])", number)
    return 10.0 ** -(int(digits[1]) + 2 * (digits[2] == "%")) if digits else 0


def heading(name: str) -> Spec:
    """The first line of a tooltip, which names the mark and has no key before it."""
    return field(f"{name}:N", title="title")


def joined(first: str, second: str) -> str:
    """An expression for the values of two fields, without a second that adds nothing."""
    one, other = f"datum.{first}", f"datum.{second}"
    return f"{other} && {other} != {one} ? {one} + ': ' + {other} : {one}"


class Point(NamedTuple):
    """One estimate. Points that share a row are told apart by their series."""

    row: str
    value: float
    low: float | None = None
    high: float | None = None
    series: str = ""
    slug: str = ""


def dots(
    points: Sequence[Point],
    *,
    axis: str,
    number: str,
    series: Mapping[str, str],
    legend: bool = True,
    domain: tuple[float, float] | None = None,
    reference: float | None = None,
    **captions: Any,
) -> Chart:
    """Estimates with their intervals. `series` gives colours; `number` is a d3 format."""
    rows = list(dict.fromkeys(point.row for point in points))
    scale: Spec = {"domain": list(domain), "clamp": True} if domain else {"zero": False}
    ticks = {"format": number, "tickCount": 6, "tickMinStep": _least_step(number), "title": axis}
    key = {"title": None} if legend and len(series) > 1 else None
    texts = [calculated("name", joined("row", "series"))]
    tooltip = [heading("name"), field("value:Q", title=axis, format=number)]
    if any(point.low is not None for point in points):
        ends = f"format(datum.low, '{number}') + ' to ' + format(datum.high, '{number}')"
        texts.append(calculated("interval", f"isValid(datum.low) ? {ends} : ''"))
        tooltip.append(field("interval:N", title="Interval"))
    base = {
        "y": rows_axis(rows),
        "color": field("series:N", scale=colours(series), legend=key),
        "opacity": highlighted(),
        "tooltip": tooltip,
    }
    side_by_side = len(points) > len(rows)
    if side_by_side:
        base["yOffset"] = field("series:N", scale=in_order(series))

    def along(name: str) -> Spec:
        return {"x": field(f"{name}:Q", scale=scale, axis=ticks)}

    layers = [
        layer("rule", base | along("low") | {"x2": field("high")}, *texts, strokeWidth=1.5),
        layer("circle", base | along("value"), *texts, size=60),
    ]
    if reference is not None:
        rule = layer("rule", along("at"), strokeDash=[4, 3], color=palette.MUTED)
        layers.insert(0, rule | {"data": {"values": [{"at": reference}]}})
    height = len(rows) * (max(ROW, 9 * len(series) + 8) if side_by_side else row_height(len(rows)))
    drawing = layered(layers, height=height)
    return figure(drawing, (point._asdict() for point in points), **captions)


class Tile(NamedTuple):
    row: str
    column: str
    value: float
    slug: str = ""


def _columns_axis(names: Sequence[str], width: int) -> Spec:
    """Level labels, on up to three lines, if they fit the columns. Otherwise slanted or upright."""
    room = max(1, int(width / 6.2))
    wrapped = [wrap(name, room, break_long_words=False, break_on_hyphens=False) for name in names]
    lines = max(map(len, wrapped))
    style: dict[str, Any] = {"labelAngle": -40 if width >= 30 else -90, "labelPadding": 6}
    if lines <= 3 and all(len(line) <= room for name in wrapped for line in name):
        broken = f"replace(datum.label, regexp('(.{{1,{room}}})( +|$)', 'g'), '$1\\n')"
        style = {
            "labelAngle": 0,
            "labelExpr": f"split(trim({broken}), '\\n')",
            "labelLineHeight": 13,
            "labelPadding": 6 + 13 * (lines - 1),
        }
    return {"orient": "top", "labelLimit": 150, "ticks": False, "domain": False, **style}


def heatmap(
    tiles: Sequence[Tile],
    *,
    value: str,
    number: str,
    domain: tuple[float, float] = (0, 1),
    row_title: str | None = None,
    column_title: str | None = None,
    scheme: str = "blues",
    **captions: Any,
) -> Chart:
    """A matrix, with each value printed in its cell where there is room."""
    rows = list(dict.fromkeys(tile.row for tile in tiles))
    columns = list(dict.fromkeys(tile.column for tile in tiles))
    width = min(78, WIDTH // len(columns))
    roomy = width >= 30
    labels = _columns_axis(columns, width)
    base = {
        "x": field("column:N", scale=in_order(columns), title=column_title, axis=labels),
        "y": rows_axis(rows, row_title),
        "opacity": highlighted(),
    }
    shade = {"scheme": scheme, "domain": list(domain), "clamp": True}
    # Swatches, because the PDF renderer drops a gradient.
    swatches = {
        "title": value,
        "format": number,
        "type": "symbol",
        "columns": 8,
        "symbolOpacity": 1,
    }
    place = [heading("name")]
    if column_title:
        row = field("row:N", title=row_title) if row_title else heading("row")
        place = [row, field("column:N", title=column_title)]
    shaded = base | {
        "color": field("value:Q", scale=shade, legend=None if roomy else swatches),
        "tooltip": [*place, field("value:Q", title=value, format=number)],
    }
    name = calculated("name", joined("row", "column"))
    layers = [layer("rect", shaded, name, stroke="white", strokeWidth=1)]
    if roomy:
        dark = domain[0] + 0.6 * (domain[1] - domain[0])
        ink = {"value": "black", "condition": {"test": f"datum.value > {dark}", "value": "white"}}
        printed = base | {"text": field("value:Q", format=number), "color": ink}
        layers.append(layer("text", printed, fontSize=11))
    height = len(rows) * row_height(len(rows))
    drawing = layered(layers, width=max(width, 12) * len(columns), height=height)
    return figure(drawing, (tile._asdict() for tile in tiles), **captions)
