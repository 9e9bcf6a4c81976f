"""Draws the map of texts and topics."""

from collections.abc import Mapping

from corpuslens_analyses import charts, palette
from corpuslens_analyses.charts import field, layer, layered, only
from corpuslens_analyses.methods.topics.measure import Topics
from corpuslens_analyses.methods.topics.modelling import SAMPLINGS
from corpuslens_analyses.section import Chart
from corpuslens_analyses.view import View

_DATASHEET_POINTS = 1500


def map_chart(results: Mapping[str, Topics], sampling: str, view: View) -> Chart:
    """The map is not veiled, so a topic has only its number here."""
    colours = charts.dataset_colours(view, results)
    names = {slug: view.name(slug) for slug in results}
    most = None
    if view.focus:
        others = "Other datasets"
        names = dict.fromkeys(results, others) | {view.focus: view.name(view.focus)}
        colours = charts.dataset_colours(view, [view.focus])
        colours |= {others: "#d9dcdf"} if len(results) > 1 else {}
        most = _DATASHEET_POINTS // len(results)
    # Taking the datasets in turn keeps the last one from covering the rest.
    in_turn = sorted(
        (position, slug, point)
        for slug, result in results.items()
        for position, point in enumerate(result.points[sampling][:most])
    )
    records: list[charts.Record] = [
        {"x": x, "y": y, "slug": slug, "dataset": names[slug]} for _, slug, (x, y) in in_turn
    ]
    first = next(iter(results.values()))
    records += [
        {"x": x, "y": y, "topic": number}
        for number, (x, y) in enumerate(first.centres[sampling], 1)
    ]
    scale = {"zero": False, "nice": False, "padding": 12}
    place = {"x": field("x:Q", axis=None, scale=scale), "y": field("y:Q", axis=None, scale=scale)}
    legend = {"symbolOpacity": 1, "symbolSize": 80}
    by_dataset = place | {
        "color": field("dataset:N", scale=charts.colours(colours), title=None, legend=legend),
        "opacity": charts.highlighted(0.75),
    }
    texts = layer("circle", by_dataset, only("datum.slug"), size=11) | {"name": "texts"}
    zoom = {"name": "zoom", "select": {"type": "interval"}, "bind": "scales", "views": ["texts"]}
    centres, topics = place | {"tooltip": [field("topic:Q", title="Topic")]}, only("datum.topic")
    ring = {"size": 230, "color": "white", "stroke": palette.MUTED, "opacity": 0.9}
    rings = layer("circle", centres, topics, **ring)
    numbered = centres | {"text": field("topic:Q")}
    numbers = layer("text", numbered, topics, fontSize=10, color="black")
    return charts.figure(
        layered([texts, rings, numbers], height=340, params=[zoom]),
        records,
        title=f"Topic map: {SAMPLINGS[sampling].lower()}",
        reading="A dot is a text, and a number is a topic. Distances between patches "
        "mean little."
        + " A patch of one colour is a subject that only one dataset covers."
        * (len(results) > 1),
        alt_text=f"Map of {len(in_turn):,} texts around their topics, coloured by dataset.",
        dense=True,
        detail=view.focus is not None,
    )
