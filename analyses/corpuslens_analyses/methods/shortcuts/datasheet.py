"""The blocks of `shortcuts` on a dataset's own page."""

from collections.abc import Iterator

from corpuslens_analyses import charts
from corpuslens_analyses.methods.shortcuts.findings import class_shift
from corpuslens_analyses.methods.shortcuts.results import (
    CHANCE,
    DeclaredSplits,
    Group,
    Score,
    Shortcuts,
)
from corpuslens_analyses.methods.shortcuts.trials import KEYWORD_TRAINING, KEYWORDS
from corpuslens_analyses.section import Block, Column, Table, Text
from corpuslens_analyses.stats import MIN_ROWS

INTERVAL = (Column("Low", ".1%"), Column("High", ".1%"))
KEYWORD_CAVEAT = f"The keywords alone are learned from at most {KEYWORD_TRAINING} texts."


def scores(result: Shortcuts) -> dict[str, Score | None]:
    return {
        "Random split": result.all_words,
        "Split by author": result.by_author.held_apart if result.by_author else None,
        "Split by time": result.by_time.held_apart if result.by_time else None,
        f"Without {KEYWORDS} keywords": result.without_keywords,
        f"{KEYWORDS} keywords alone": result.keywords_from_few,
        "Author alone": result.author_alone,
        "Length alone": result.length_alone,
    }


def blocks(result: Shortcuts, colour: str) -> Iterator[Block]:
    yield from _tests(result, colour)
    if sentences := list(_sentences(result)):
        yield Text(" ".join(sentences))
    if result.keywords:
        heading = Column("The word that is most tied to abuse comes first")
        yield Table("The keywords", [heading], [[", ".join(result.keywords)]], veiled=True)
    if result.groups:
        yield _columns(result)
    for name, group in result.groups.items():
        yield from _values(name, group, colour) if group.largest else ()
    if result.declared_splits:
        yield Table(
            "The classes in the declared splits",
            [Column("Class"), Column("Training split", ".1%"), Column("Test split", ".1%")],
            [(name, *shares) for name, shares in result.declared_splits.shares.items()],
            detail=True,
        )


def _tests(result: Shortcuts, colour: str) -> Iterator[Block]:
    shown = {name: score for name, score in scores(result).items() if score}
    texts = dict.fromkeys(shown, result.texts) | {"Author alone": result.authored}
    for name, split in (("author", result.by_author), ("time", result.by_time)):
        if split and split.texts < result.texts:
            baseline = f"Random split, {name} known"
            shown[baseline] = split.random
            texts |= {f"Split by {name}": split.texts, baseline: split.texts}
    points = [charts.Point(f"{name}: {s.value:.0%}", *s.estimate) for name, s in shown.items()]
    yield charts.dots(
        points,
        axis="Macro F1",
        number=".0%",
        series={"": colour},
        domain=(min(0.4, *(score.low for score in shown.values())), 1),
        reference=CHANCE,
        title="The linear model's score under each test",
        reading="A fall under a harder split, or a high score from one thing alone, shows a "
        f"shortcut. The dashed line marks guessing, and bars are 95% intervals. {KEYWORD_CAVEAT}",
        alt_text="Macro F1 under each test. " + "; ".join(point.row for point in points),
    )
    yield Table(
        "Macro F1 under each test",
        [Column("Test"), Column("Texts", ",d"), Column("Macro F1", ".1%"), *INTERVAL],
        [(name, texts[name], *score.estimate) for name, score in shown.items()],
        detail=True,
    )


def _sentences(result: Shortcuts) -> Iterator[str]:
    splits = {"author": result.by_author, "time": result.by_time}
    if missing := [name for name, split in splits.items() if not split]:
        yield (
            f"The split by {' or by '.join(missing)} is not assessed, because too few texts have "
            "a value for it, or most have the same one."
        )
    if result.keyword_share is not None:
        yield (
            f"Learned from all the sampled texts, the keywords give {result.keyword_share:.0%} of "
            "the model's lead over guessing."
        )
    if result.declared_splits:
        yield from _split_sentences(result.declared_splits)
    if result.source:
        yield (
            "Words tell this dataset from the others of its language with "
            f"{result.source.value:.0%} macro F1."
        )


def _split_sentences(splits: DeclaredSplits) -> Iterator[str]:
    yield class_shift(splits)
    if splits.told_apart:
        yield f"Words tell these two splits apart with {splits.told_apart.value:.0%} macro F1."


def _columns(result: Shortcuts) -> Table:
    return Table(
        "How the label goes with each grouping column",
        [
            Column("Column"),
            Column("Values", ",d"),
            Column("Lowest abusive share", ".1%"),
            Column("Highest abusive share", ".1%"),
            Column("Cramér's V", ".2f"),
            Column("Macro F1 from it alone", ".1%"),
            Column("Macro F1 lost in a split by it", ".1%"),
        ],
        [
            (
                name,
                group.values,
                group.lowest,
                group.highest,
                group.association.value if group.association else None,
                group.alone.value if group.alone else None,
                group.split.gap.value if group.split else None,
            )
            for name, group in result.groups.items()
        ],
        note=f"The shares are those of values with at least {MIN_ROWS} rows. Cramér's V is 0 if "
        "every value has the same share, and 1 if the value decides the label.",
    )


def _values(column: str, group: Group, colour: str) -> Iterator[Block]:
    values = {value.name or f"Value {value.rank}": value for value in group.largest}
    title = f"The abusive share for the largest values of “{column}”"
    is_public = group.largest[0].name is not None  # A search word, for example, may be a slur.
    yield charts.dots(
        [charts.Point(name, *value.abusive.estimate) for name, value in values.items()],
        axis="Abusive share",
        number=".0%",
        series={"": colour},
        domain=(0, max(value.abusive.high for value in group.largest)),
        title=title,
        reading="The value with the most rows is at the top. Bars are 95% intervals.",
        alt_text=f"The abusive share runs from {group.lowest:.1%} to {group.highest:.1%}.",
        veiled=is_public,
        detail=True,
    )
    yield Table(
        title,
        [Column("Value"), Column("Rows", ",d"), Column("Abusive share", ".1%"), *INTERVAL],
        [(name, value.rows, *value.abusive.estimate) for name, value in values.items()],
        veiled=is_public,
        detail=True,
    )
