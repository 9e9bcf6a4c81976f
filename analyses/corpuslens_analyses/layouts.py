"""Ways of setting datasets and classes side by side that the descriptive analyses share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from corpuslens_analyses import charts, palette
from corpuslens_analyses.charts import Spec, calculated, field, layer, layered
from corpuslens_analyses.section import Block, Chart, Switch
from corpuslens_analyses.view import View

R = TypeVar("R")

SIDES = {"Abusive": palette.ABUSIVE[0], "Neutral": palette.NEUTRAL[0]}
# Past this many, one chart per dataset would bury the comparison in print.
_MOST_PRINTED = 12
_MOST_CLASSES = 24
_LETTER = 5.8  # The width of a letter of a label, in pixels.


def by_dataset(
    results: Mapping[str, R], view: View, draw: Callable[[R, str, View], Block]
) -> list[Block]:
    """One block per dataset, shown one at a time. `draw` gets a result, its slug and the view."""
    options = {view.name(slug): [draw(result, slug, view)] for slug, result in results.items()}
    if len(options) <= 1:
        return [block for (block,) in options.values()]
    return [Switch("Dataset", options, print_all=len(options) <= _MOST_PRINTED)]


def titled(title: str, slug: str, view: View) -> str:
    """On a dataset's own page its name goes without saying."""
    return title if view.focus else f"{title}: {view.name(slug)}"


def largest(sizes: Mapping[str, int]) -> list[str]:
    """The classes that a chart has room for, in their own order."""
    chosen = set(sorted(sizes, key=lambda name: -sizes[name])[:_MOST_CLASSES])
    return [name for name in sizes if name in chosen]


def left_out(sizes: Mapping[str, int]) -> str:
    """A sentence to append where `largest` drops a class."""
    return f" Only the {_MOST_CLASSES} largest classes are shown." * (len(sizes) > _MOST_CLASSES)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def the_class(name: str, *, capital: bool = False) -> str:
    """A class in a sentence: "the hate class", but "class 4", which can't be read as a count."""
    if name[:1].isalpha() and len(name) > 1:
        return f"{'The' if capital else 'the'} {name} class"
    return f"{'Class' if capital else 'class'} {name}"


def percent(share: float) -> str:
    """Rounded for a sentence, but never to 0% or 100% unless it is just that."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def class_colour(view: View, slug: str) -> Spec:
    """Colours the field `series` by class."""
    colours = view.datasets[slug].class_colours
    legend = {"title": None} if len(colours) <= _MOST_CLASSES else None
    return field("series:N", scale=charts.colours(colours), legend=legend)


class Piece(NamedTuple):
    """Part of a bar. Pieces of one row are stacked in the order given."""

    row: str
    series: str
    value: float
    colour: str
    slug: str = ""


def stacked_shares(
    pieces: Sequence[Piece], *, axis: str, legend: bool, whole: bool = True, **captions: Any
) -> Chart:
    """One bar per row. Without a legend, a piece holds its own name where there is room."""
    ends: dict[str, float] = {}
    records = []
    named = not legend and len({piece.row for piece in pieces}) < len(pieces)
    for piece in pieces:
        start = ends.get(piece.row, 0.0)
        ends[piece.row] = start + piece.value
        names = [f"{piece.series} {percent(piece.value)}"] if named else []
        room = piece.value * charts.WIDTH / _LETTER if whole else 0
        label = next((one for one in [*names, percent(piece.value)] if len(one) + 1 < room), "")
        places = {"start": start, "end": start + piece.value, "middle": start + piece.value / 2}
        texts = {"label": label, "short": label and percent(piece.value)}
        records.append(piece._asdict() | places | texts | {"ink": _ink(piece.colour)})
    scale = {"domain": [0, 1 if whole else max(0.05, *ends.values())], "nice": not whole}
    key = charts.colours({piece.series: piece.colour for piece in pieces})
    step = charts.ROW if len(ends) <= 20 else 15
    base = {"y": charts.rows_axis(ends), "opacity": charts.highlighted()}
    by_series = field("series:N", scale=key, legend={"title": None, "columns": 3})
    spans = base | {
        "x": field("start:Q", scale=scale, axis={"format": "%", "tickCount": 5, "title": axis}),
        "x2": field("end"),
        "color": by_series if legend else field("colour:N", scale=None),
        "tooltip": [charts.heading("name"), field("value:Q", title=axis, format=".1%")],
    }
    name = calculated("name", charts.joined("row", "series"))
    bars = layer("bar", spans, name, stroke="white", strokeWidth=0.5, height=step - 3)
    # A narrow screen draws the chart narrower, and a label may then no longer fit its piece.
    fits = f"(length(datum.{{}}) + 1) * {_LETTER} < datum.value * width"
    fitting = f"{fits.format('label')} ? datum.label : {fits.format('short')} ? datum.short : ''"
    inside = {"x": field("middle:Q"), "text": field("label:N"), "fill": field("ink:N", scale=None)}
    labels = layer("text", base | inside, calculated("label", fitting), fontSize=10)
    drawing = layered([bars, labels], height=len(ends) * step)
    return charts.figure(drawing, records, **captions)


def _ink(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 128 else "white"
