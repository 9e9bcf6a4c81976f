"""How `lsi` is shown, and the finding that it raises."""

from collections.abc import Mapping
from itertools import combinations_with_replacement

from corpuslens_analyses import charts, palette
from corpuslens_analyses.layouts import by_dataset, largest, left_out, the_class, titled
from corpuslens_analyses.methods.lsi.measure import Lsi, Narrowness
from corpuslens_analyses.section import Block, Chart, Column, Section, Table, Text
from corpuslens_analyses.stats import MIN_ROWS, Estimate
from corpuslens_analyses.view import Metric, Ranked, View

CLASS_NARROWNESS = Metric(
    "class_narrowness",
    "Narrowness of an abusive class",
    ".2f",
    "How much more the texts of an abusive class resemble each other than the neutral texts.",
    worse="high",
    warning=0.3,
    headline=False,
    cause="keywords",
    ranked=Ranked("narrowness of an abusive class", by_language=True, settings=("preset",)),
)
_COLUMNS = (Column("Class"), Column("Other class"), Column("Similarity", ".2f"))


def present(results: Mapping[str, Lsi], view: View) -> Section:
    if view.focus is None:
        return Section(_comparison(results, view), conclusions=_conclusions(results, view))
    result = results[view.focus]
    table = Table("Mean cosine similarity", _COLUMNS, _pairs(result), detail=True)
    blocks: list[Block] = [_matrix(result, view.focus, view), table]
    estimate = _estimate(result)
    judgement = view.judge(CLASS_NARROWNESS, estimate)
    if estimate is None:
        return Section(blocks, judgements=[judgement])
    findings = []
    if judgement.severity:
        name, one = _narrowest(result)
        blocks.append(
            Text(
                f"The similarity of {the_class(name)} is {one.within:.2f} to itself and "
                f"{one.across:.2f} to all neutral texts together."
            )
        )
        findings.append(
            judgement.finding(
                f"Texts of {the_class(name)} are more like each other ({one.within:.2f}) than "
                f"like the neutral texts ({one.across:.2f}).",
                "The class has a narrow vocabulary, so it is easy to learn here, and a "
                "classifier's score may not hold elsewhere.",
                "Add neutral texts on the same subjects, and abuse in other words.",
            )
        )
    return Section(blocks, findings, {CLASS_NARROWNESS.id: estimate.value}, [judgement])


def _estimate(result: Lsi) -> Estimate | None:
    """The largest narrowness of any abusive class."""
    each = [(one.within - one.across, *one.interval) for one in result.narrowness.values()]
    return Estimate(*map(max, zip(*each, strict=True))) if each else None


def _narrowest(result: Lsi) -> tuple[str, Narrowness]:
    """The class whose narrowness is best supported."""
    return max(result.narrowness.items(), key=lambda item: item[1].interval[0])


def _pairs(result: Lsi) -> list[tuple[str, str, float]]:
    pairs = combinations_with_replacement(largest(result.documents), 2)
    return [(name, other, result.similarity[name][other]) for name, other in pairs]


def _matrix(result: Lsi, slug: str, view: View) -> Chart:
    names = largest(result.documents)
    reading = "The diagonal shows how uniform a class is. Other cells show how alike two are."
    reading += left_out(result.documents)
    if min(result.distinct[name] for name in names) < MIN_ROWS:
        reading += (
            f" A class with fewer than {MIN_ROWS} texts seems uniform, because each text is also "
            "paired with itself."
        )
    if not result.cleaned:
        reading += " The texts are not cleaned, so placeholders raise every value."
    return charts.heatmap(
        [charts.Tile(a, b, result.similarity[a][b]) for a in names for b in names],
        value="Mean cosine",
        number=".2f",
        title=titled("Similarity within and between classes", slug, view),
        reading=reading,
        alt_text="A matrix of the mean cosine similarity of texts, for each pair of classes.",
    )


def _comparison(results: Mapping[str, Lsi], view: View) -> list[Block]:
    rows = [(view.name(slug), *pair) for slug, one in results.items() for pair in _pairs(one)]
    table = Table("Mean cosine similarity", [Column("Dataset"), *_COLUMNS], rows, detail=True)
    blocks = [*by_dataset(results, view, _matrix), table]
    narrowest = {slug: _narrowest(one) for slug, one in results.items() if one.narrowness}
    if len(narrowest) < 2:
        return blocks
    series = {"To itself": palette.ABUSIVE[0], "To neutral texts": palette.NEUTRAL[0]}
    chart = charts.dots(
        [
            charts.Point(f"{view.name(slug)}: {name}", value, series=kind, slug=slug)
            for slug, (name, one) in narrowest.items()
            for kind, value in zip(series, (one.within, one.across), strict=True)
        ],
        axis="Mean cosine",
        number=".2f",
        series=series,
        domain=(0, 1),
        title="Each dataset's narrowest abusive class",
        reading="The further apart the two dots are, the more the class keeps to its own words.",
        alt_text="For one abusive class of each dataset, its similarity to itself and to the "
        "neutral texts.",
    )
    return [chart, *blocks]


def _conclusions(results: Mapping[str, Lsi], view: View) -> list[str]:
    judgements = {s: view.judge(CLASS_NARROWNESS, _estimate(one)) for s, one in results.items()}
    narrow = [
        f"{the_class(_narrowest(results[slug])[0])} of {view.name(slug)}"
        for slug, judgement in judgements.items()
        if judgement.severity
    ]
    if narrow:
        return [f"The vocabulary is narrow in {' and in '.join(narrow)}."]
    if all(judgement.is_decided for judgement in judgements.values()):
        return ["No abusive class keeps to a narrow vocabulary of its own."]
    return []
