"""How `centroids` is shown. It describes, and raises no finding."""

from collections.abc import Mapping

from corpuslens_analyses import charts, scatter
from corpuslens_analyses.charts import field, layer, layered
from corpuslens_analyses.methods.centroids.measure import Centroids
from corpuslens_analyses.section import Block, Chart, Column, Section, Table, Text
from corpuslens_analyses.view import View

_MOST_DRAWN = 40  # Classes in the matrix. The table has them all.
_PRINTED_CLASSES = 6
# A conclusion rests on classes of this size, and on cosines that are this far apart.
_FEWEST_COMPARED, _CLEAR_GAP = 200, 0.05
_BY_DATASET = (
    " If they group by dataset and not by side, the sampling shapes the texts more than the labels."
)


def present(results: Mapping[str, Centroids], view: View) -> Section:
    own = {view.focus: results[view.focus]} if view.focus else results
    has_map = sum(len(one.classes) for one in results.values()) > 2
    blocks: list[Block] = [
        *([_map(results, view)] if has_map else []),
        *_cosines(own, view),
        *(_nearest(results[view.focus], view) if view.focus else []),
        _source(own),
    ]
    return Section(blocks, conclusions=() if view.focus else _conclusions(results, view))


def _source(own: Mapping[str, Centroids]) -> Text:
    coverages = [result.coverage for result in own.values()]
    least, most = f"{min(coverages):.0%}", f"{max(coverages):.0%}"
    span = least if least == most else f"{least} to {most}"
    return Text(
        f"The word vectors come from {next(iter(own.values())).vectors}. They cover {span} of "
        "the words that are not stop words."
    )


def _nearest(result: Centroids, view: View) -> list[Block]:
    """For print, in place of the matrix of all classes."""
    largest = sorted(result.classes.items(), key=lambda item: -item[1].documents)
    rows = [
        (name, view.name(slug), label, centroid.cosine[slug][label])
        for name, centroid in largest[:_PRINTED_CLASSES]
        if centroid.nearest
        for slug, label in [centroid.nearest]
    ]
    columns = [Column("Class"), Column("Dataset"), Column("Its class"), Column("Cosine", ".2f")]
    return [Table("The most similar class in another dataset", columns, rows)] if rows else []


def _conclusions(results: Mapping[str, Centroids], view: View) -> list[str]:
    """Names the datasets whose abuse is clearly nearer to their own neutral texts."""
    apart = [slug for slug in results if _groups_by_dataset(results, slug, view)]
    if not apart:
        return []
    return [
        f"In {', '.join(map(view.name, apart))}, each abusive class is closer in meaning to the "
        "dataset's own neutral texts than to any other dataset's abuse."
    ]


def _groups_by_dataset(results: Mapping[str, Centroids], slug: str, view: View) -> bool:
    large = [
        (other, name, name in view.datasets[other].abusive)
        for other, result in results.items()
        for name, centroid in result.classes.items()
        if centroid.documents >= _FEWEST_COMPARED
    ]
    own_abusive = [name for other, name, is_abusive in large if other == slug and is_abusive]
    own_neutral = [name for other, name, is_abusive in large if other == slug and not is_abusive]
    foreign = [(other, name) for other, name, is_abusive in large if other != slug and is_abusive]
    if not (own_abusive and own_neutral and foreign):
        return False
    cosines = [results[slug].classes[name].cosine for name in own_abusive]
    return all(
        max(cosine[slug][name] for name in own_neutral)
        > max(cosine[other][name] for other, name in foreign) + _CLEAR_GAP
        for cosine in cosines
    )


def _map(results: Mapping[str, Centroids], view: View) -> Chart:
    records: list[charts.Record] = [
        {
            "x": centroid.x,
            "y": centroid.y,
            "slug": slug,
            "dataset": view.name(slug),
            "class": name,
            "side": "abusive" if name in view.datasets[slug].abusive else "neutral",
        }
        for slug, result in results.items()
        for name, centroid in result.classes.items()
    ]
    first, second = next(iter(results.values())).explained_variance
    scale = scatter.SCALE
    titles = f"First component ({first:.0%} of the variance)", f"Second component ({second:.0%})"
    across, up = ({"title": title, "tickCount": 6} for title in titles)
    base = {
        "x": field("x:Q", scale=scale, axis=across),
        "y": field("y:Q", scale=scale, axis=up),
        "opacity": charts.highlighted(),
    }
    colours = charts.colours(charts.dataset_colours(view, results))
    shapes = {"domain": ["abusive", "neutral"], "range": ["triangle-up", "circle"]}
    marked = base | {
        "color": field("dataset:N", scale=colours, title=None),
        "shape": field("side:N", scale=shapes, title=None),
        "tooltip": [field("dataset:N", title="Dataset"), field("class:N", title="Class")],
    }
    points = layer("point", marked, filled=True, size=90)
    records.sort(key=lambda record: record["slug"] != view.focus)
    return charts.figure(
        layered([points, scatter.labels(base)], **scatter.SIZE),
        scatter.with_labels(records, "class"),
        title="Class centroids",
        reading="Classes that lie close together use words of similar meaning."
        + _BY_DATASET * (len(results) > 1),
        alt_text=f"A scatter plot of {len(records)} class centroids on two principal components.",
        detail=view.focus is not None,
    )


def _cosines(own: Mapping[str, Centroids], view: View) -> list[Block]:
    cells = [
        (slug, name, other, label, value)
        for slug, result in own.items()
        for name, centroid in result.classes.items()
        for other, by_class in centroid.cosine.items()
        for label, value in by_class.items()
    ]
    columns = [Column("Dataset"), Column("Class"), Column("Other dataset"), Column("Its class")]
    rows = [(view.name(s), name, view.name(o), label, v) for s, name, o, label, v in cells]
    table = Table(
        "Cosines between centroids", [*columns, Column("Cosine", ".3f")], rows, detail=True
    )
    tiles = [
        charts.Tile(
            f"{view.name(other)}: {label}",
            name if view.focus else f"{view.name(slug)}: {name}",
            value,
            other,
        )
        for slug, name, other, label, value in cells
    ]
    if len({tile.row for tile in tiles}) > _MOST_DRAWN:
        return [table]
    has_peers = len({tile.slug for tile in tiles}) > 1
    matrix = charts.heatmap(
        tiles,
        value="Cosine",
        number=".2f",
        domain=(min(0.99, *(tile.value for tile in tiles)), 1),
        title="Similarity of the centroids",
        reading="A darker cell means that two classes are more alike. The cosines use all "
        "dimensions, and the map uses only two.",
        alt_text="A matrix of the cosines between class centroids.",
        detail=view.focus is not None and has_peers,
    )
    return [matrix, table]
