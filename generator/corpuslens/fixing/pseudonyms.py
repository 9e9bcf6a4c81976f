"""Pseudonyms for authors and annotators: numbers in an order that only the old files give."""

import hashlib
import hmac
import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd

from corpuslens.declarations.files import Part
from corpuslens.fixing.draft import Draft
from corpuslens.fixing.nested import Change, as_it_is, changed_at, each_item
from corpuslens.fixing.sheets import Sheet
from corpuslens.reading.assembly.ids import clean_ids
from corpuslens.reading.assembly.stand_ins import are_unknown_authors
from corpuslens.reading.tables.table import cell
from corpuslens.reading.wording import quoted

# What tells the columns vote_1, A2 or rater_b from their neighbours. Longer numbers are ids.
_COUNTER = re.compile(r"(?<!\d)\d{1,3}(?!\d)|(?<![^\W_])[^\W\d_]$|(?<=[a-z])[A-Z]$")
_FEWEST_TO_BE_SORTED = 8  # Fewer names may be in alphabetical order by chance.


class Spot(NamedTuple):
    """A column that holds names, and the way from one of its cells to each name in it."""

    sheet: Sheet
    column: str
    within: Callable[[Change], Change] = as_it_is


class Pseudonyms:
    """A hash of a name can be looked up, and numbers in the order of the names can be guessed.

    So the names are ranked by a keyed hash, and only the rank is written. The key is made from
    all the names and records, so the same files give the same pseudonyms, and whoever can compute
    the key has the names already. It is not the files' checksum, because audits publish that.
    """

    def __init__(self, kind: str, names: Iterable[Any], secret: bytes) -> None:
        spellings = pd.Series(list(dict.fromkeys(map(_spelling, names))), dtype="str")
        keys = clean_ids(spellings).str.lower().str.removeprefix("@").replace("", None)
        keys = keys.mask(are_unknown_authors(spellings)) if kind == "author" else keys
        self.names: list[str] = keys.dropna().unique().tolist()
        key = hashlib.sha256("\0".join([kind, *self.names]).encode() + secret).digest()
        ranked = sorted(self.names, key=lambda name: hmac.digest(key, name.encode(), "sha256"))
        digits = len(str(len(ranked)))
        given = {name: f"{kind}-{rank:0{digits}d}" for rank, name in enumerate(ranked, 1)}
        by_spelling = keys.map(given).set_axis(pd.Index(spellings)).dropna()
        self._by_spelling = given | dict(zip(by_spelling.index, by_spelling, strict=True))

    def of(self, name: Any) -> Any:
        """A value that names nobody stays as it is."""
        return self._by_spelling.get(_spelling(name), name)


def _spelling(name: Any) -> str:
    return (cell(name) or "").strip()


def replace_names(draft: Draft) -> dict[str, list[str]]:
    """Gives the old names of the authors and of the annotators, in lower case."""
    secret = hashlib.sha256()
    for column in (column for sheet in draft.sheets for column in sheet.table.columns):
        secret.update(pd.util.hash_pandas_object(column, index=False).to_numpy().tobytes())
    spots = [Spot(one, one.columns.author) for one in draft.with_posts if one.columns.author]
    authors = _replace("author", spots, [], secret.digest())
    if len(authors.names) >= _FEWEST_TO_BE_SORTED and authors.names == sorted(authors.names):
        draft.notes.append(
            "The rows are still in the alphabetical order of their authors' old names, which "
            "helps to guess them. Shuffle the source file, and run `fix` again."
        )
    declared = _declared_annotators(draft)
    annotators = _replace("annotator", _annotator_spots(draft), declared, secret.digest())
    _redeclare_annotators(draft, annotators)
    return {"author": authors.names, "annotator": annotators.names}


def _replace(kind: str, spots: list[Spot], further: list[str], secret: bytes) -> Pseudonyms:
    found = [name for spot in spots for name in spot.sheet.values(spot.column, spot.within)]
    pseudonyms = Pseudonyms(kind, [*found, *further], secret)
    for sheet, column, within in spots:
        sheet.change(column, within(pseudonyms.of))
    return pseudonyms


def _voting_sheets(draft: Draft) -> list[Sheet]:
    votes = draft.declaration.votes
    return [] if votes is None else draft.with_role("votes" if votes.file else "own")


def _annotator_spots(draft: Draft) -> list[Spot]:
    votes, annotators = draft.declaration.votes, draft.declaration.annotators
    if votes is None:
        return []
    spots = []
    for sheet in _voting_sheets(draft):
        spots += [Spot(sheet, column) for column in votes.annotators]
        if votes.annotator and votes.list and votes.label:
            field = f".{votes.annotator}"
            spots.append(Spot(sheet, votes.list, lambda f: lambda v: changed_at(v, field, f)))  # noqa: B023
        elif votes.annotator and votes.list:
            spots.append(Spot(sheet, votes.annotator, lambda f: each_item(f, votes.separator)))
        elif votes.annotator:
            spots.append(Spot(sheet, votes.annotator))
    if annotators and _names_people(draft):
        column = annotators.id or votes.annotator or "annotator"
        within = lambda change: _as_in_the_votes(draft, change)  # noqa: E731
        spots += [Spot(sheet, column, within) for sheet in draft.with_role("annotators")]
    return spots


def _names_people(draft: Draft) -> bool:
    """Whether the votes name their annotators by anything but a numbered column."""
    votes = draft.declaration.votes
    return bool(votes and (votes.annotator or votes.annotators or _declared_annotators(draft)))


def _as_in_the_votes(draft: Draft, change: Change) -> Change:
    """Where names restart in each column of votes, the column's number stands before the name."""
    if not (draft.declaration.votes and draft.declaration.votes.names_restart):
        return change

    def after_number(value: Any) -> Any:
        number, _, name = _spelling(value).partition(" ")
        return f"{number} {change(name)}" if name else value

    return after_number


def _named_columns(draft: Draft) -> list[str]:
    """The columns of votes, if they are called after the people who cast them."""
    votes = draft.declaration.votes
    if votes is None or votes.annotators:
        return []
    titles = [
        sheet.header[sheet.position(column)] if sheet.header and column.isdecimal() else column
        for sheet in _voting_sheets(draft)
        for column in votes.columns
    ]
    return [] if _are_only_numbered(titles) else votes.columns


def _are_only_numbered(titles: list[str]) -> bool:
    """A handle may end in a number too, but then the rest of the titles differs."""
    stems = {_COUNTER.sub("", title).lower() for title in titles}
    return len(stems) <= 1 and all(map(_COUNTER.search, titles))


def _declared_annotators(draft: Draft) -> list[str]:
    parts = [sheet.file for sheet in draft.sheets if isinstance(sheet.file, Part)]
    return [*_named_columns(draft), *(part.annotator for part in parts if part.annotator)]


def _redeclare_annotators(draft: Draft, pseudonyms: Pseudonyms) -> None:
    """Names also stand in the declaration, in the names of files and in their headers."""
    votes, annotators = draft.declaration.votes, draft.declaration.annotators
    if annotators and _names_people(draft):
        new_name = _as_in_the_votes(draft, lambda name: _any_case(pseudonyms, name))
        inline = {
            attribute: {value: sorted(map(new_name, names)) for value, names in groups.items()}
            for attribute, groups in annotators.inline.items()
        }
        draft.declare(annotators=annotators.model_copy(update={"inline": inline}))
    if votes and (columns := _named_columns(draft)):
        renamed = [_rename_column(draft, column, pseudonyms.of(column)) for column in columns]
        draft.declare(votes=votes.model_copy(update={"columns": renamed}))
    for sheet in draft.with_role("own"):
        if isinstance(sheet.file, Part) and sheet.file.annotator:
            name = pseudonyms.of(sheet.file.annotator)
            sheet.file = sheet.file.model_copy(update={"annotator": name})
            sheet.name = name + PurePath(sheet.name).suffix


def _any_case(pseudonyms: Pseudonyms, name: str) -> str:
    return str(pseudonyms.of(name.lower().removeprefix("@")))


def _rename_column(draft: Draft, column: str, name: str) -> str:
    sheets = _voting_sheets(draft)
    if any(sheet.leads_into_a_cell(column) or not sheet.rename(column, name) for sheet in sheets):
        draft.notes.append(f"The nested field {quoted(column)} may name an annotator. Rename it.")
        return column
    return name
