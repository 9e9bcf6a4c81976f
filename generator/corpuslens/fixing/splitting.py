"""A split without leakage, which stays as close to the published one as it can."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpuslens.declarations.files import Part
from corpuslens.fixing.draft import Draft
from corpuslens.fixing.sheets import Sheet
from corpuslens.release.split import assign, related_groups
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.similar import Groups, linked_groups, near_groups
from corpuslens_analyses.workbench import Workbench

_LEAST_LEFT = 0.5  # Of a split's rows. With fewer, it is no longer the same split.
_USUAL_NAMES = {
    "train": ("training",),
    "validation": ("dev", "val", "valid", "development"),
    "test": ("testing",),
}


def groups_of(kept: Dataset, copies: Groups, normalised: "pd.Series[str]") -> NDArray[np.int64]:
    """The same as `related_groups`, for rows whose texts have already been normalised."""
    textless = replace(kept, rows=kept.rows.drop(columns="text", errors="ignore"))
    keys = [related_groups(Workbench([textless]), textless)]
    if kept.has("text"):
        keys += [copies, near_groups(to_arrow(normalised))]
    return np.asarray(pd.factorize(linked_groups(len(kept.rows), keys))[0], dtype=np.int64)


def choose_split(draft: Draft, kept: Dataset, groups: NDArray[np.int64]) -> "pd.Series[str] | None":
    """The split of each row that stays, or None if there can be none without leakage."""
    labels = kept.rows["label"]
    old = kept.rows.get("split", pd.Series(dtype="str"))
    if old.nunique() > 1:
        mended = _mended(old, groups)
        if _is_still_usable(old, mended, labels):
            return mended
    try:
        parts = pd.Series(assign(groups, labels, Settings().seed), dtype="str")
    except NotAssessed as reason:
        leak = " The old split is kept, and it still leaks." if old.nunique() > 1 else ""
        draft.notes.append(f"{reason}{leak}")
        return None
    if old.nunique() > 1:
        draft.notes.append(
            "The old split could not be mended, so the rows were split anew. Scores on the two "
            "versions' test rows cannot be compared."
        )
    known = set(old.dropna().unique())
    return parts.replace({a: b for a, names in _USUAL_NAMES.items() for b in names if b in known})


def _mended(old: "pd.Series[str]", groups: "np.ndarray") -> "pd.Series[str]":
    """Each group goes where most of its rows are. In a tie, it goes to the smaller split."""
    sizes = pd.DataFrame({"group": groups, "split": old}).value_counts().reset_index()
    sizes["whole"] = sizes["split"].map(old.value_counts())
    ranked = sizes.sort_values(["count", "whole", "split"], ascending=[False, True, True])
    home = ranked.drop_duplicates("group").set_index("group")["split"]
    return pd.Series(groups).map(home).astype("str").where(old.notna())


def _is_still_usable(
    old: "pd.Series[str]", new: "pd.Series[str]", labels: "pd.Series[str]"
) -> bool:
    """Whether each split keeps half its rows of each class. A rare class needs only to stay."""
    before = pd.crosstab(old, labels)
    after = pd.crosstab(new, labels).reindex_like(before).fillna(0)
    return bool((after >= np.floor(before * _LEAST_LEFT)).all(axis=None)) and bool(
        (after.sum(axis=1) >= before.sum(axis=1) * _LEAST_LEFT).all()
    )


def write_split(draft: Draft, fates: pd.DataFrame) -> None:
    """The split goes where it was: into its column, or into the file of each split."""
    staying = fates[fates["dropped"].isna()]
    if staying["split"].fillna("").equals(staying["new_split"].fillna("")):
        return
    own = draft.with_role("own")
    if all(sheet.split for sheet in own) and _are_alike(own):
        _move_between_files(draft, own, fates["new_split"])
        return
    for number, sheet in enumerate(own, 1):
        old, new = (_of_records(sheet, fates[name]) for name in ("split", "new_split"))
        column = sheet.columns.split
        if column and not sheet.split and _change_column(sheet, column, old, new):
            continue
        sheet.declare(split=sheet.add_column("split", new))
        if sheet.split:  # Its name would say that all its rows are in one split.
            sheet.split = None
            for one, stem in ((sheet, f"part-{number}"), (sheet.labels, f"labels-{number}")):
                if one:
                    one.name = stem + PurePath(one.name).suffix


def _of_records(sheet: Sheet, of_rows: "pd.Series[str]") -> list[str | None]:
    values = of_rows.reindex(sheet.rows).astype(object)
    return list(values.where(values.notna(), None))


def _change_column(sheet: Sheet, column: str, old: list[str | None], new: list[str | None]) -> bool:
    """Whether it could be done, which it cannot if a record lacks the field."""
    moved = [index for index, pair in enumerate(zip(old, new, strict=True)) if len(set(pair)) > 1]
    if len(sheet.values(column, only=moved)) != len(moved):
        return False
    examples = {name: index for index, name in enumerate(old) if name}
    spelled = {name: sheet.values(column, only=[index])[0] for name, index in examples.items()}
    for index in moved:
        sheet.put(column, index, spelled.get(new[index] or "", new[index]))
    return True


def _are_alike(sheets: list[Sheet]) -> bool:
    """Whether a record of one file can stand in another."""
    first = sheets[0]
    shape = (first.form.kind, first.header, first.columns, len(first.table.columns))
    return all(
        (one.form.kind, one.header, one.columns, len(one.table.columns)) == shape
        and not (isinstance(one.file, Part) and (one.file.annotator or one.file.labels))
        for one in sheets
    )


def _move_between_files(draft: Draft, own: list[Sheet], splits: "pd.Series[str]") -> None:
    homes = {str(sheet.split).lower(): sheet for sheet in reversed(own)}
    leaving = []
    for sheet in own:
        new = _of_records(sheet, splits)
        moves = np.array([name not in (None, str(sheet.split).lower()) for name in new], bool)
        leaving += [(new[i], sheet.records[i], sheet.rows[i]) for i in np.flatnonzero(moves)]
        sheet.keep(~moves)
    for name in dict.fromkeys(str(name) for name, _, _ in leaving):
        if name not in homes:
            file_name = name + PurePath(own[0].name).suffix
            homes[name] = replace(
                own[0], name=file_name, split=name, records=[], rows=own[0].rows[:0]
            )
            draft.sheets.append(homes[name])
        arriving = [(record, row) for split, record, row in leaving if split == name]
        homes[name].records += [record for record, _ in arriving]
        homes[name].rows = np.append(homes[name].rows, [row for _, row in arriving])
