"""How `classes` is shown, and the findings that it raises."""

from collections.abc import Mapping

from corpuslens_analyses import palette
from corpuslens_analyses.layouts import (
    Piece,
    counted,
    largest,
    left_out,
    percent,
    stacked_shares,
    the_class,
)
from corpuslens_analyses.methods.classes import availability_blocks
from corpuslens_analyses.methods.classes.availability_blocks import AVAILABLE_SHARE
from corpuslens_analyses.methods.classes.measure import Classes
from corpuslens_analyses.ranking import past_threshold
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

ABUSIVE_SHARE = Metric(
    "abusive_share",
    "Abusive",
    ".0%",
    "The share of rows in abusive classes.",
    ranked=Ranked("share of abusive rows"),
)
MINORITY_SHARE = Metric(
    "minority_share",
    "Smaller side",
    ".0%",
    "The share of the abusive or of the neutral rows, whichever are fewer.",
    worse="low",
    warning=0.1,
    serious=0.02,
    headline=False,
    cause="balance",
    ranked=Ranked("share of rows on the smaller side"),
)
_RARE_CLASS = 0.02
_COLUMNS = (Column("Class"), Column("Side"), Column("Rows", ",d"), Column("Share", ".1%"))
_UNKNOWN = "It is not known how many of the posts can still be retrieved."
_NAMED_PAIRS = 3
_SHORT_BAR = 0.07


def present(results: Mapping[str, Classes], view: View) -> Section:
    if view.focus is None:
        return Section(_comparison(results, view), conclusions=_conclusions(results, view))
    result, abusive = results[view.focus], view.datasets[view.focus].abusive
    share = result.abusive / result.rows
    metrics = {ABUSIVE_SHARE.id: share, MINORITY_SHARE.id: min(share, 1 - share)}
    judgements = [view.judge(MINORITY_SHARE, result.minority_share)]
    findings = _findings(result, judgements[0])
    neutral = result.rows - result.abusive
    blocks: list[Block] = [
        Text(
            f"The dataset has {counted(result.rows, 'row')}: {result.abusive:,} abusive "
            f"({percent(share)}) and {neutral:,} neutral ({percent(1 - share)})."
            + f" {_UNKNOWN}"
            * (not result.availability)
        ),
        _chart(result, view.focus, view),
        Table("Classes", _COLUMNS, _rows(result, view.focus, view), detail=True),
        *_labels_together(result),
    ]
    if availability := result.availability:
        metrics[AVAILABLE_SHARE.id] = availability_blocks.share(availability.values())
        judgements.append(availability_blocks.worst_class(availability, view)[1])
        findings += availability_blocks.findings(availability, result.balance_shift, abusive, view)
        blocks += availability_blocks.datasheet(availability, abusive, view)
    return Section(blocks, findings, metrics, judgements)


def _findings(result: Classes, balance: Judgement) -> list[Finding]:
    found = []
    count, side = min((result.abusive, "abusive"), (result.rows - result.abusive, "neutral"))
    if balance.severity:
        found.append(
            balance.finding(
                f"Only {percent(count / result.rows)} of the rows ({count:,}) are {side}."
                if count
                else f"None of the {result.rows:,} rows is {side}.",
                "A model reaches a high accuracy by always giving the other answer.",
                f"Add {side} examples or weight the classes, and report macro F1.",
            )
        )
    name = _rarest(result)
    size = result.label_counts[name]
    if result.rarest_share and result.rarest_share.high < _RARE_CLASS and size != count:
        found.append(
            Finding(
                "note",
                f"{the_class(name, capital=True)} has {counted(size, 'row')}, which is "
                f"{percent(size / result.rows)} of the dataset.",
                "A model sees few examples of it, and its test scores will vary a lot.",
                "Merge it with a related class, or give its scores with intervals.",
                cause=MINORITY_SHARE.cause,
            )
        )
    return found


def _rarest(result: Classes) -> str:
    return min(result.label_counts, key=result.label_counts.__getitem__)


def _chart(result: Classes, slug: str, view: View) -> Chart:
    counts, colours = result.label_counts, view.datasets[slug].class_colours
    shares = {name: counts[name] / result.rows for name in [*largest(counts), _rarest(result)]}
    reading = "Abusive classes have warm colours, and neutral classes have cool ones."
    if result.rows_with_several_labels:
        reading += " A row counts for each of its labels, so the shares add up to more than 100%."
    if len(shares) < len(counts):
        reading += f"{left_out(counts)} The smallest class is added to them."
    return stacked_shares(
        [
            Piece(
                # A short bar has no room for its own label.
                f"{name} ({counts[name]:,}{f'; {percent(share)}' * (share < _SHORT_BAR)})",
                name,
                share,
                colours.get(name, palette.MUTED),
            )
            for name, share in shares.items()
        ],
        axis="Share of rows",
        legend=False,
        title="Rows by class",
        reading=reading,
        alt_text=f"The chart shows the rows by class. {percent(result.abusive / result.rows)} of "
        "them are abusive.",
    )


def _rows(result: Classes, slug: str, view: View) -> list[list[Cell]]:
    """A label that is never the first of a row is not a class, so its side is left empty."""
    abusive = view.datasets[slug].abusive
    sides = {name: "abusive" if name in abusive else "neutral" for name in result.counts}
    return [
        [name, sides.get(name), count, count / result.rows]
        for name, count in result.label_counts.items()
    ]


def _labels_together(result: Classes) -> list[Block]:
    if not result.label_pairs:
        return []
    several = result.rows_with_several_labels
    named = "; ".join(
        f"{' with '.join(pair.labels)} ({counted(pair.rows, 'row')})"
        for pair in result.label_pairs[:_NAMED_PAIRS]
    )
    shares = [Column(f"Share of the {which} label", ".1%") for which in ("first", "second")]
    return [
        Text(
            f"More than one label is given to {percent(several / result.rows)} of the rows "
            f"({several:,}). These labels occur together most often: {named}."
        ),
        Table(
            "Labels that occur together",
            [Column("First label"), Column("Second label"), Column("Rows", ",d"), *shares],
            [
                [*one.labels, one.rows, *(one.rows / result.label_counts[n] for n in one.labels)]
                for one in result.label_pairs
            ],
            detail=True,
        ),
    ]


def _conclusions(results: Mapping[str, Classes], view: View) -> list[str]:
    shares = {view.name(slug): one.abusive / one.rows for slug, one in results.items()}
    lowest, highest = min(shares, key=shares.__getitem__), max(shares, key=shares.__getitem__)
    sentences = []
    if percent(shares[lowest]) != percent(shares[highest]):
        sentences.append(
            f"The abusive share runs from {percent(shares[lowest])} in {lowest} to "
            f"{percent(shares[highest])} in {highest}."
        )
    worst = {
        slug: one.availability[name].share
        for slug, one in results.items()
        if (name := availability_blocks.worst_class(one.availability, view)[0])
    }
    if named := past_threshold(view, AVAILABLE_SHARE, worst):
        sentences.append(f"A re-download returns only part of the worst class of {named}.")
    return sentences


def _comparison(results: Mapping[str, Classes], view: View) -> list[Block]:
    chart = stacked_shares(
        [
            Piece(
                f"{view.name(slug)} ({result.rows:,})",
                name,
                count / result.rows,
                view.datasets[slug].class_colours[name],
                slug,
            )
            for slug, result in results.items()
            for name, count in result.counts.items()
        ],
        axis="Share of rows",
        legend=False,
        title="Class distribution",
        reading="Abusive classes have warm colours and come first. The number of rows follows each "
        "name. Here, a row with several labels counts only for the first.",
        alt_text="Each dataset has one bar, which is divided by the shares of its classes.",
    )
    rows = []
    for slug, result in results.items():
        for name, row in zip(result.label_counts, _rows(result, slug, view), strict=True):
            retrieval = result.availability.get(name)
            left = availability_blocks.share([retrieval]) if retrieval else None
            rows.append([view.name(slug), *row, left])
    columns = [Column("Dataset"), *_COLUMNS, Column("Available", ".1%")]
    known = {slug: one.availability for slug, one in results.items() if one.availability}
    return [
        chart,
        availability_blocks.comparison(known, view) if known else Text(_UNKNOWN),
        Table("Classes and availability", columns, rows, detail=True),
    ]
