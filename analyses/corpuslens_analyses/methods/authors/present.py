"""How `authors` is shown, and the findings that it raises."""

from collections.abc import Mapping
from math import inf

from corpuslens_analyses import charts, palette
from corpuslens_analyses.charts import field, layer, layered, only
from corpuslens_analyses.layouts import (
    by_dataset,
    class_colour,
    counted,
    percent,
    the_class,
    titled,
)
from corpuslens_analyses.methods.authors.measure import LEADERS, Authors, ClassAuthors
from corpuslens_analyses.ranking import past_threshold, worst_first
from corpuslens_analyses.section import (
    Block,
    Cell,
    Chart,
    Column,
    Finding,
    Judgement,
    Section,
    Table,
    Text,
)
from corpuslens_analyses.view import Metric, Ranked, View

TOP_AUTHOR_SHARE = Metric(
    "top_author_share",
    "Top author",
    ".0%",
    "The largest share of an abusive class that one author wrote.",
    worse="high",
    warning=0.1,
    serious=0.3,
    cause="authors",
    ranked=Ranked("share of abuse by one author", size_up_to=inf),
)
_MOST_FINDINGS = 3
_NOTABLE_UNKNOWN = 0.1
_COLUMNS = (
    Column("Class"),
    Column("Rows", ",d"),
    Column("Authors", ",d"),
    Column("Top author", ".1%"),
    Column("Top 3", ".1%"),
    Column(f"Top {LEADERS}", ".1%"),
)


def present(results: Mapping[str, Authors], view: View) -> Section:
    if view.focus is None:
        return Section(_comparison(results, view), conclusions=_conclusions(results, view))
    result = results[view.focus]
    judged = _judged(result, view.focus, view)[:_MOST_FINDINGS]
    named = [name for name, one in judged if one.severity] or [judged[0][0]]
    sentences = [
        f"The rows with a known author were written by {counted(result.authors, 'author')}.",
        *(_leader(name, result.classes[name]) for name in named if name),
        *([_unknown(result)] if result.unknown else []),
    ]
    blocks: list[Block] = [
        Text(" ".join(sentences)),
        _pareto(result, view.focus, view),
        Table(
            "Authors by class",
            _COLUMNS,
            _rows(result),
            note="Only rows with a known author are counted.",
            detail=True,
        ),
        Table(
            "Posts of the most prolific authors",
            [Column("Rank", "d"), Column("Class"), Column("Posts", ",d")],
            sorted(_posts(result), key=lambda row: row[0]),
            detail=True,
        ),
    ]
    abusive = _abusive(result, view.focus, view)
    metrics = {TOP_AUTHOR_SHARE.id: max(c.share() for c in abusive.values())} if abusive else {}
    return Section(blocks, _findings(result, judged), metrics, [judged[0][1]] if abusive else [])


def _abusive(result: Authors, slug: str, view: View) -> dict[str, ClassAuthors]:
    abusive = view.datasets[slug].abusive
    return {name: one for name, one in result.classes.items() if name in abusive}


def _judged(result: Authors, slug: str, view: View) -> list[tuple[str, Judgement]]:
    shares = {name: one.top_share for name, one in _abusive(result, slug, view).items()}
    return worst_first(view, TOP_AUTHOR_SHARE, shares)


def _leader(name: str, one: ClassAuthors) -> str:
    return (
        f"One author wrote {percent(one.share())} of {the_class(name)} ({one.top[0]:,} of "
        f"{one.known:,} rows with a known author)."
    )


def _unknown(result: Authors) -> str:
    share = result.unknown / (result.known + result.unknown)
    return f"{percent(share).capitalize()} of the rows have no known author."


def _findings(result: Authors, judged: list[tuple[str, Judgement]]) -> list[Finding]:
    found = [
        judgement.finding(
            _leader(name, result.classes[name]),
            "A model can learn to recognise that author instead of abuse.",
            "Split the data by author, and limit the number of posts from each.",
        )
        for name, judgement in judged
        if judgement.severity
    ]
    if result.unknown_share and result.unknown_share.low > _NOTABLE_UNKNOWN:
        found.append(
            Finding(
                "note",
                _unknown(result),
                "The missing accounts may be the most prolific ones.",
                "Do not rely on a split by author to keep those rows apart.",
                cause=TOP_AUTHOR_SHARE.cause,
            )
        )
    return found


def _conclusions(results: Mapping[str, Authors], view: View) -> list[str]:
    worst = {slug: _judged(one, slug, view)[0] for slug, one in results.items()}
    shares = {
        slug: results[slug].classes[name].top_share for slug, (name, _) in worst.items() if name
    }
    if named := past_threshold(view, TOP_AUTHOR_SHARE, shares):
        return [f"One author wrote a large share of an abusive class in {named}."]
    if all(judgement.is_decided for _, judgement in worst.values()):
        return ["Where the authors are known, none of them dominates an abusive class."]
    return []


def _rows(result: Authors) -> list[list[Cell]]:
    return [
        [name, one.known, one.authors, one.share(), one.share(3), one.share(LEADERS)]
        for name, one in result.classes.items()
    ]


def _posts(result: Authors) -> list[tuple[int, str, int]]:
    return [
        (rank, name, count)
        for name, posts in result.ranking.items()
        for rank, count in enumerate(posts, start=1)
        if count
    ]


def _pareto(result: Authors, slug: str, view: View) -> Chart:
    totals = [sum(posts) for posts in zip(*result.ranking.values(), strict=True)]
    running: list[charts.Record] = [
        {"rank": rank, "share": sum(totals[:rank]) / result.known}
        for rank in range(1, len(totals) + 1)
    ]
    x = field("rank:O", title="Author, by rank", axis={"labelAngle": 0})
    stacked = {
        "x": x,
        "y": field("posts:Q", title="Posts", axis={"tickMinStep": 1}),
        "color": class_colour(view, slug),
        "order": field("place:Q"),
        "tooltip": [field("series:N", title="Class"), field("posts:Q", title="Posts")],
    }
    bars = layer("bar", stacked, only("datum.posts"))
    right = {"title": "Cumulative share (line)", "format": "%", "grid": False, "tickCount": 5}
    rising = {"x": x, "y": field("share:Q", scale={"domain": [0, 1]}, axis=right)}
    dot = {"color": palette.MUTED, "size": 22}
    line = layer("line", rising, only("datum.share"), color=palette.MUTED, point=dot)
    return charts.figure(
        layered([bars, line], height=120, resolve={"scale": {"y": "independent"}}),
        running
        + [
            {"rank": rank, "series": name, "place": place, "posts": count}
            for place, (rank, name, count) in enumerate(_posts(result))
        ],
        title=titled("The most prolific authors", slug, view),
        reading="A tall bar of one colour is an author who dominates a class. The line is the "
        "running share of all posts with a known author.",
        alt_text=f"The chart shows the top {counted(len(totals), 'author')}, who wrote "
        f"{percent(sum(totals) / result.known)} of the posts with a known author.",
    )


def _comparison(results: Mapping[str, Authors], view: View) -> list[Block]:
    points = [
        charts.Point(view.name(slug), max(shares), series=view.name(slug), slug=slug)
        for slug, result in results.items()
        if (shares := [one.share() for one in _abusive(result, slug, view).values()])
    ]
    rows = [[view.name(slug), *row] for slug, one in results.items() for row in _rows(one)]
    blocks: list[Block] = [
        Table("Authors by class", [Column("Dataset"), *_COLUMNS], rows, detail=bool(points)),
        *by_dataset(results, view, _pareto),
    ]
    if len(points) < 2:
        return blocks
    chart = charts.dots(
        points,
        axis="Top author's share of an abusive class",
        number=".0%",
        series=charts.dataset_colours(view, results),
        legend=False,
        domain=(0, 1),
        reference=view.threshold(TOP_AUTHOR_SHARE).warning,
        title="How much one author wrote",
        reading="Further left is better. The dashed line is the warning threshold.",
        alt_text="The chart shows the largest share of an abusive class that one author wrote.",
    )
    return [chart, *blocks]
