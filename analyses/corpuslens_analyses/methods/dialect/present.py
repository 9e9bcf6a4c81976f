"""How `dialect` is shown."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses import charts, palette, ranking
from corpuslens_analyses.methods.dialect.labels import KEYWORDS
from corpuslens_analyses.methods.dialect.measure import Association, Dialect
from corpuslens_analyses.methods.dialect.supplied import of_user_models
from corpuslens_analyses.models.splits import DEFAULT_SAMPLE
from corpuslens_analyses.section import Block, Column, Section, Table, Text
from corpuslens_analyses.stats import Estimate
from corpuslens_analyses.view import Metric, Ranked, View

CORRELATION = Metric(
    "dialect_correlation",
    "Correlation of dialect and abuse",
    ".2f",
    "The largest correlation between a dialect and an abusive class, or all of them together.",
    worse="high",
    warning=0.15,
    serious=0.3,
    cause="dialect",
    ranked=Ranked("correlation of dialect and abuse", by_language=True),
)
FALSE_POSITIVE_GAP = Metric(
    "dialect_false_positive_gap",
    "Extra false alarms on a dialect",
    ".1%",
    "How much more often the classifier flags neutral texts in the dialect than other ones.",
    worse="high",
    headline=False,
    cause="dialect",
    ranked=Ranked.of_classifier("rise in false alarms on a dialect", size_up_to=DEFAULT_SAMPLE),
)

_ALL_WORDS, _FEWER_WORDS = "All words", f"Without the {KEYWORDS} words most tied to abuse"
_MOST_CLASSES, _MOST_GROUPS = 6, 4
_WHY = "A model that learns from these labels can take the dialect itself for abuse."
_ADVICE = (
    "Have speakers of the dialect check these labels, and report false alarms for each dialect."
)


def present(results: Mapping[str, Dialect], view: View) -> Section:
    if view.focus is None:
        return _comparison(results, view)
    result = results[view.focus]
    judgements = [view.judge(CORRELATION, result.strongest.with_all_words)]
    statements = [_on_labels(result)]
    if result.false_positives and result.false_positives.gap:
        judgements.append(view.judge(FALSE_POSITIVE_GAP, result.false_positives.gap))
        statements.append(_on_false_positives(result))
    findings = [
        judgement.finding(statement, _WHY, _ADVICE)
        for judgement, statement in zip(judgements, statements, strict=True)
        if judgement.severity
    ]
    metrics = {one.metric: one.value for one in judgements if one.value is not None}
    gap_threshold = view.threshold(FALSE_POSITIVE_GAP)
    if gap_threshold.warning is None and gap_threshold.serious is None:
        judgements = judgements[:1]

    classes = {f"Class “{name}”": one for name, one in result.classes.items()}
    blocks = [
        Text(" ".join([statements[0], *_on_groups(result)])),
        *_chart(classes, "Correlation of each class with the dialect", _MOST_CLASSES),
        Text(" ".join(_on_classifier(result))),
        *of_user_models({view.focus: result}, view),
        _groups_table(result),
        *_caution([result]),
    ]
    return Section(blocks, findings, metrics, judgements)


def _on_labels(result: Dialect) -> str:
    name, found = result.strongest_class, result.strongest
    label = "An abusive label" if name is None else f"The class “{name}”"
    subject = f"the share of {result.dialect} in a text" if result.model else f"“{result.dialect}”"
    sentence = f"{label} has a correlation of r = {found.with_all_words.value:.2f} with {subject}"
    if rest := found.without_keywords:
        return (
            f"{sentence}, and of {rest.value:.2f} without the {KEYWORDS} words that are most tied "
            "to abuse."
        )
    return f"{sentence}."


def _on_groups(result: Dialect) -> Iterator[str]:
    shares = {name: rate.share.value for name, rate in result.abusive.items() if rate.share}
    if len(shares) > 1:
        ranked = sorted(shares, key=shares.__getitem__, reverse=True)
        shown = ranked if len(ranked) <= _MOST_GROUPS else [ranked[0], ranked[-1]]
        parts = [f"{shares[name]:.0%} of the {name} texts" for name in shown]
        yield f"The label is abusive for {ranking.joined(parts)}."


def _on_false_positives(result: Dialect) -> str:
    found = result.false_positives
    if not (found and found.gap and found.in_dialect.share and found.in_others.share):
        return "There are too few neutral texts in or outside the dialect to compare false alarms."
    others = f"{list(result.abusive)[-1]} ones" if result.model else "others"
    own = next(iter(result.abusive)) if result.model else result.dialect
    return (
        f"The classifier flags {found.in_dialect.share.value:.0%} of {found.in_dialect.texts:,d} "
        f"neutral {own} texts and {found.in_others.share.value:.0%} of {found.in_others.texts:,d} "
        f"{others}. The difference is {100 * found.gap.value:.0f} points, with an interval of "
        f"{100 * found.gap.low:.0f} to {100 * found.gap.high:.0f}."
    )


def _on_classifier(result: Dialect) -> Iterator[str]:
    if result.false_positives is None:
        yield f"No classifier was tested: {result.no_classifier or 'it was left out.'}"
        return
    yield _on_false_positives(result)
    if pairs := result.matched_pairs:
        yield (
            f"In {pairs.pairs:,d} pairs of phrases that differ only in dialect, the classifier "
            f"flags {pairs.dialect_flagged:.0%} of the dialect forms and "
            f"{pairs.standard_flagged:.0%} of the standard forms. It gives the dialect form the "
            f"higher score in {pairs.dialect_higher:.0%} of the pairs."
        )
    elif result.model:
        yield "The matched pairs were not at hand."


def _caution(results: list[Dialect]) -> Iterator[Text]:
    models = [one.model for one in results if one.model]
    pairs = [one.matched_pairs.credit for one in results if one.matched_pairs]
    if models:
        yield Text(
            "The dialect model scores words, not people, and says nothing about who wrote a text. "
            "It was made for tweets from the United States. A text is aligned with the group that "
            f"has the largest share of its words. The model is {models[0]}."
            + (f" The pairs are {pairs[0]}." if pairs else "")
        )


def _groups_table(result: Dialect) -> Table:
    columns = [Column("Texts"), Column("Number", ",d")]
    columns += [Column(title, ".1%") for title in ("Abusive", "From", "To")]
    rows = [[name, rate.texts, *_cells(rate.share)] for name, rate in result.abusive.items()]
    return Table("Abusive labels by dialect", columns, rows, detail=True)


def _cells(estimate: Estimate | None) -> list[float | None]:
    return list(estimate or [None] * 3)


def _chart(
    rows: Mapping[str, Association],
    title: str,
    most: int | None = None,
    slugs: Mapping[str, str] | None = None,
) -> Iterator[Block]:
    """The chart has the first rows, and its table has all. `slugs` are by row."""
    if not rows:
        return
    points = [
        charts.Point(row, *estimate, series, (slugs or {}).get(row, ""))
        for row, one in list(rows.items())[:most]
        for series, estimate in [
            (_ALL_WORDS, one.with_all_words),
            (_FEWER_WORDS, one.without_keywords),
        ]
        if estimate
    ]
    colours = {_ALL_WORDS: palette.DATASETS[0], _FEWER_WORDS: palette.MUTED}
    yield charts.dots(
        points,
        axis="Pearson's r",
        number=".2f",
        series={point.series: colours[point.series] for point in points},
        reference=0,
        title=title,
        reading="To the right of zero, texts in the dialect get the label more often.",
        alt_text="; ".join(f"{p.row}: {p.value:.2f}" for p in points if p.series == _ALL_WORDS),
    )
    titles = ("r", "From", "To", "r without the words", "From, without", "To, without")
    yield Table(
        f"{title}: all figures",
        [Column("Label"), *(Column(one, ".2f") for one in titles)],
        [[row, *one.with_all_words, *_cells(one.without_keywords)] for row, one in rows.items()],
        detail=True,
    )


def _comparison(results: Mapping[str, Dialect], view: View) -> Section:
    names = {
        slug: f"{view.name(slug)}: {one.strongest_class or 'any abuse'}"
        for slug, one in results.items()
    }
    rows = {names[slug]: one.strongest for slug, one in results.items()}
    title = "The abusive class that goes most with a dialect"
    slugs = {name: slug for slug, name in names.items()}
    estimates = {slug: one.strongest.with_all_words for slug, one in results.items()}
    conclusions = []
    if raised := ranking.past_threshold(view, CORRELATION, estimates):
        conclusions.append(f"The abusive labels correlate with a dialect in {raised}.")
    verdicts = {slug: view.judge(CORRELATION, one) for slug, one in estimates.items()}
    if free := [view.name(s) for s, one in verdicts.items() if one.is_decided and not one.severity]:
        conclusions.append(
            f"A dialect goes little or not at all with abuse in {ranking.joined(free)}."
        )
    blocks = [*_chart(rows, title, slugs=slugs), *of_user_models(results, view)]
    blocks += _caution(list(results.values()))
    return Section(blocks, conclusions=conclusions)
