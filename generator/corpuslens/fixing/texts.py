"""Repairing and masking the texts, in every file that holds some."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from corpuslens.fixing.draft import Draft
from corpuslens.fixing.nested import Change, as_it_is, each_item
from corpuslens.fixing.options import FixOptions
from corpuslens.fixing.sheets import Sheet
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.text import cleaning, contacts, names
from corpuslens_analyses.text.columns import Strings, to_arrow, to_series
from corpuslens_analyses.text.repair import repair


def fix_texts(draft: Draft, dataset: Dataset, options: FixOptions) -> pd.DataFrame:
    """Gives each row's new `text`, and whether it was `repaired` and `masked`."""
    old = cleaning.raw(dataset)
    repaired, new = _fixed(old, dataset, options)
    differs = pc.not_equal(old, new)
    changes = dict(
        zip(old.filter(differs).to_pylist(), new.filter(differs).to_pylist(), strict=True)
    )
    done = set(old.to_pylist())
    own = [sheet for sheet in draft.with_role("own") if sheet.columns.text]
    posts_before = _posts_by_text(draft, own)
    for sheet in draft.with_posts:
        if not (column := sheet.columns.text):
            continue
        within = _within(sheet, column)
        # Records that have no row are published too, and so are the tokens of a list.
        found = {one.strip() for one in sheet.values(column, within) if isinstance(one, str)}
        further = list(found - done)
        fixed = _fixed(to_arrow(further), dataset, options)[1].to_pylist()
        changes |= {a: b for a, b in zip(further, fixed, strict=True) if a != b}
        sheet.change(column, within(partial(_replaced, changes=changes)))
        if sheet.form.kind == "lines" and any(len(t.splitlines()) > 1 for (t,) in sheet.records):
            sheet.as_csv()
    _keep_posts_apart(draft, own, posts_before)
    _declare_marks(draft, list(changes.items()))
    return pd.DataFrame(
        {
            "text": to_series(pc.utf8_trim_whitespace(new)).replace("", None),
            "repaired": np.asarray(pc.not_equal(old, repaired)),
            "masked": np.asarray(pc.not_equal(repaired, new)),
        }
    )


def _fixed(texts: Strings, dataset: Dataset, options: FixOptions) -> tuple[Strings, Strings]:
    """Repair comes first, since an escape can hide an address."""
    repaired = repair(texts) if options.repair else texts
    if not options.mask:
        return repaired, names.masked(repaired, (), options.mask_word)
    masked = contacts.masked(repaired, dataset.placeholders)
    return repaired, names.masked(masked, names.of_authors(dataset), options.mask_word)


def _replaced(value: Any, changes: dict[str, str]) -> Any:
    if isinstance(value, bytes):
        return _replaced(value.decode(errors="replace"), changes).encode()
    return changes.get(value.strip(), value) if isinstance(value, str) else value


def _within(sheet: Sheet, column: str) -> Callable[[Change], Change]:
    """Tokens are changed one by one, so that anything which counts them still fits."""
    cells = sheet.table.get(column) if sheet.table.columns else None
    are_tokens = cells is not None and cells.dropna().str.fullmatch(r"(?s)\[.*\]").all()
    return each_item if are_tokens else as_it_is


def _posts_by_text(draft: Draft, own: list[Sheet]) -> list[list[str]]:
    """The texts of each file, where only its text says which post a vote is on."""
    votes = draft.declaration.votes
    if not (votes and votes.are_the_rows) or any(sheet.columns.id for sheet in own):
        return []
    return [[_text_of(sheet, index) for index in range(len(sheet.records))] for sheet in own]


def _text_of(sheet: Sheet, index: int) -> str:
    found = sheet.values(sheet.columns.text or "", only=[index])
    return " ".join(str(one).strip() for one in found if one is not None)


def _keep_posts_apart(draft: Draft, own: list[Sheet], before: list[list[str]]) -> None:
    """Two posts whose texts have become equal would pool their votes, so posts then get ids."""
    texts = dict.fromkeys(text for file in before for text in file)
    if len({text for file in _posts_by_text(draft, own) for text in file}) == len(texts):
        return
    numbers = {text: f"post-{number}" for number, text in enumerate(texts, 1) if text}
    for sheet, file in zip(own, before, strict=True):
        sheet.declare(id=[sheet.add_column("post_id", [numbers.get(text) for text in file])])
    draft.notes.append(
        "Some posts now have the same text. A new column of ids keeps their votes apart."
    )


def _declare_marks(draft: Draft, changes: list[tuple[str, str]]) -> None:
    """Otherwise the analyses would count the mark of a link as the word "link"."""
    marks = [
        mark
        for mark in contacts.MARKS
        if any(new.count(mark) > old.count(mark) for old, new in changes)
    ]
    draft.declare(placeholders=list(dict.fromkeys([*draft.declaration.placeholders, *marks])))
