"""How `targets` is shown."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses import charts, palette, ranking, tallies
from corpuslens_analyses.methods.targets import matching
from corpuslens_analyses.methods.targets.measure import Coverage, Targets
from corpuslens_analyses.section import Block, Cell, Column, Judgement, Section, Table, Text
from corpuslens_analyses.view import Metric, Ranked, View

_THIN = 0.02
THINNEST_GROUND = Metric(
    "thinnest_target_share",
    "Share of the least covered ground",
    ".1%",
    "The smallest share of the targeted abuse that one of five common grounds has: gender, "
    "sexual orientation or gender identity, race or origin, religion, and disability.",
    worse="low",
    warning=_THIN,
    headline=False,
    cause="coverage",
    ranked=Ranked("share for the least covered ground"),
)

_WELL_COVERED = 0.05
_MOST_CHARTED, _FEWEST_IN_A_PAIR = 8, 5
_SHARE, _RECALL = "Share of the targeted abuse", "Recall of the classifier"


def present(results: Mapping[str, Targets], view: View) -> Section:
    if view.focus is None:
        return _comparison(results, view)
    result = results[view.focus]
    others = {slug: one for slug, one in results.items() if slug != view.focus}
    judged = _judged(result, view)
    judgement, thin = judged[0][1], [ground for ground, one in judged if one.severity]

    sentences, findings = [_on_targets(result), *_on_pairs(result)], []
    if thin:
        sentences.append(_on_thin_grounds(result, thin))
        findings.append(
            judgement.finding(
                sentences[-1],
                "The dataset cannot show whether a model finds such abuse.",
                "State this limit, or add data that covers these targets.",
            )
        )
    sentences += _beside_others(result, others, view)
    sentences += _on_recall(result)
    blocks = [Text(" ".join(sentences)), *_chart(result), *_tables(result)]
    if _unknown_grounds(result) and not thin:
        return Section(blocks)  # The thinnest ground may be one whose share is not known.
    shares = [one.value for _, one in judged if one.value is not None]
    metrics = {THINNEST_GROUND.id: min(shares)} if shares else {}
    return Section(blocks, findings, metrics, [judgement])


def _judged(result: Targets, view: View) -> list[tuple[str, Judgement]]:
    """The common grounds, the thinnest first. One that may lie under other names has no share."""
    estimates = {
        title: one.share
        for title, one in result.grounds.items()
        if matching.grounds()[title].common and _is_known(one, result)
    }
    return ranking.worst_first(view, THINNEST_GROUND, estimates)


def _is_known(coverage: Coverage, result: Targets) -> bool:
    """Whether the names are clear enough to say that it is thin, or that it is not."""
    least, most = coverage.rows, coverage.rows + coverage.unclear
    return not least < _THIN * result.targeted <= most


def _unknown_grounds(result: Targets) -> list[str]:
    common = (title for title, ground in matching.grounds().items() if ground.common)
    return [title for title in common if not _is_known(result.grounds[title], result)]


def _on_targets(result: Targets) -> str:
    return (
        f"{result.targeted:,d} of the {result.abusive:,d} abusive rows have a target, and "
        f"{result.several:,d} of them have more than one."
    )


def _on_pairs(result: Targets) -> Iterator[str]:
    if result.pairs and (pair := result.pairs[0]).rows >= _FEWEST_IN_A_PAIR:
        first, second = pair.names
        yield f"The most common pair is “{first}” with “{second}”, which {pair.rows:,d} rows have."


def _on_thin_grounds(result: Targets, thin: list[str]) -> str:
    parts = [f"{result.grounds[ground].rows or 'none'} for {ground}" for ground in thin]
    return (
        f"Some common targets are thin or absent: of the {result.targeted:,d} abusive rows with a "
        f"target, the labels count {', and '.join(parts)}."
    )


def _beside_others(result: Targets, others: Mapping[str, Targets], view: View) -> Iterator[str]:
    covering: dict[str, str] = {}
    for name, own in (result.grounds | result.groups).items():
        if own.share and own.share.high < _THIN:
            theirs = {slug: (one.grounds | one.groups)[name].share for slug, one in others.items()}
            well = {s: one.value for s, one in theirs.items() if one and one.low > _WELL_COVERED}
            if well:
                best = max(well, key=well.__getitem__)
                covering[name] = f"{name} ({well[best]:.0%} in {view.name(best)})"
    if covering:
        named = ranking.joined(list(covering.values()))
        yield f"Other datasets cover what is thin or absent here: {named}."
    if unknown := _unknown_grounds(result):
        yield (
            "The names of the targets do not show how much of the abuse is on these grounds: "
            f"{'; '.join(unknown)}."
        )


def _on_recall(result: Targets) -> Iterator[str]:
    shares = {name: rate.share for name, rate in result.recall.items() if rate.share}
    if result.no_classifier:
        yield f"No classifier was tested: {result.no_classifier}"
    elif len(shares) > 1:
        worst, *_, best = sorted(shares, key=lambda name: shares[name].value)
        is_clear = shares[worst].high < shares[best].low
        yield (
            f"The classifier finds from {shares[worst].value:.0%} of the abuse aimed at "
            f"“{worst}” to {shares[best].value:.0%} of that aimed at “{best}”"
            + ("." if is_clear else ", but the intervals overlap.")
        )
    elif result.recall and not shares:
        yield "Too few abusive texts were held out to give the classifier's recall for any target."


def _chart(result: Targets) -> Iterator[Block]:
    points = []
    for name, one in list(result.targets.items())[:_MOST_CHARTED]:
        row = f"{name} ({one.rows:,d})"
        low, high = one.share[1:] if one.share else (None, None)
        points.append(charts.Point(row, one.rows / result.targeted, low, high, _SHARE))
        if name in result.recall and (found := result.recall[name].share):
            points.append(charts.Point(row, *found, _RECALL))
    if not points:
        return
    colours = {_SHARE: palette.ABUSIVE[0], _RECALL: palette.NEUTRAL[0]}
    yield charts.dots(
        points,
        axis="Share",
        number=".0%",
        series={point.series: colours[point.series] for point in points},
        domain=(0, 1),
        title="The most common targets",
        reading="The number of abusive rows is in brackets. Recall needs 30 held-out texts.",
        alt_text="; ".join(f"{p.row}: {p.value:.0%}" for p in points if p.series == _SHARE),
    )


def _tables(result: Targets) -> Iterator[Table]:
    columns = [Column("Target"), Column("Rows", ",d"), Column("Share", ".1%")]
    columns += [Column("Texts tested", ",d"), *(Column(t, ".1%") for t in ("Recall", "From", "To"))]
    rows: list[list[Cell]] = []
    for name, one in result.targets.items():
        rate = result.recall.get(name)
        found = [rate.texts, *(rate.share or [None] * 3)] if rate else [None] * 4
        rows.append([name, one.rows, one.rows / result.targeted, *found])
    note = f"The dataset has {result.names:,d} targets. Rare ones and handles are not listed."
    yield Table("All targets", columns, rows, note, detail=True)
    yield Table(
        "Grounds and groups",
        [Column("Ground or group"), Column("Rows", ",d"), Column("Rows that may belong", ",d")],
        [[name, one.rows, one.unclear] for name, one in (result.grounds | result.groups).items()],
        detail=True,
    )
    if result.pairs:
        yield Table(
            "Targets that occur together",
            [Column("Target"), Column("With"), Column("Rows", ",d"), Column("By chance", ",.1f")],
            [[*pair.names, pair.rows, pair.expected] for pair in result.pairs],
            detail=True,
        )


def _comparison(results: Mapping[str, Targets], view: View) -> Section:
    grounds = [g for g in matching.grounds() if any(r.grounds[g].rows for r in results.values())]
    shares = {
        slug: {
            ground: one.grounds[ground].rows / one.targeted
            for ground in grounds
            if _is_known(one.grounds[ground], one)
        }
        for slug, one in results.items()
    }
    if not any(shares.values()):
        return Section([Text("The names of the targets could not be matched to known groups.")])
    blocks = tallies.of_all(
        shares,
        title="Grounds of the abuse",
        view=view,
        of="targeted abuse",
        note="A cell is empty where the dataset's names leave the share open.",
    )
    lacking: dict[str, list[str]] = {}
    for slug, result in results.items():
        for ground, judgement in _judged(result, view):
            if judgement.severity:
                lacking.setdefault(ground, []).append(view.name(slug))
    most_lacking = sorted(lacking, key=lambda ground: -len(lacking[ground]))[:2]
    conclusions = [
        f"Abuse on the ground of {ground} is thin or absent in {ranking.joined(lacking[ground])}."
        for ground in most_lacking
    ]
    return Section(blocks, conclusions=conclusions)
