"""What `duplicates` measures."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpuslens_analyses import posts
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import Lack, NotAssessed
from corpuslens_analyses.methods.duplicates.overlap import LONG_TEXT, Overlaps, overlaps
from corpuslens_analyses.result import Evidence, Result, WithEvidence
from corpuslens_analyses.stats import Estimate
from corpuslens_analyses.text import cleaning, similar
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.similar import Groups
from corpuslens_analyses.workbench import Workbench

Mask = NDArray[np.bool_]
FLAGS = {
    "id-conflict": "Another row has the same id and another label.",
    "text-conflict": "Another row has the same text and another label.",
    "leak": "The largest split has a duplicate of this row.",
    "repeated-id": "An earlier row has the same id.",
    "exact-copy": "An earlier row has exactly the same text.",
    "normalised-copy": "An earlier row has the same text, apart from case, signs and addresses.",
    "near-copy": "An earlier row has nearly the same text.",
}


class Repeats(Result):
    """The groups of two or more rows under one notion of "the same"."""

    rows: int  # All rows that could repeat: those with a text, or with an id.
    groups: int
    surplus: int  # The rows that would go if one of each group were kept.
    largest: int
    conflicting_groups: int  # With more than one label.
    conflicting_rows: int
    groups_across_splits: int | None  # None without two splits.
    surplus_share: Estimate | None
    conflict_share: Estimate | None


class Leak(Result):
    """The rows of one split that the largest split, taken as the training data, has too."""

    rows: int
    leaked: int
    share: Estimate | None
    judged_share: Estimate | None  # Without short texts, and without pairs that differ in label.


class Duplicates(Result):
    texts: dict[str, Repeats]  # Exact, normalised, near: each includes the one before.
    ids: Repeats | None
    reused_ids: int  # Ids on different texts. They are not counted as repeats.
    largest_split: str | None
    leaks: dict[str, Leak]  # For each other split.
    overlap: dict[str, float]  # By slug: the share of this dataset's texts that it has too.
    near_overlap: dict[str, float]  # The same with near duplicates.
    long_overlap: dict[str, float]  # The same as `overlap`, among the long texts.
    largest_overlap: Estimate | None  # Of `long_overlap`.
    versions: list[str] = []  # Other versions of this dataset, which are meant to overlap with it.

    @property
    def overlap_with_others(self) -> dict[str, float]:
        return {slug: share for slug, share in self.overlap.items() if slug not in self.versions}


def needs_texts_or_ids(dataset: Dataset, bench: Workbench) -> str | None:
    if dataset.has("text") or dataset.has("id"):
        return None
    return Lack("the dataset has no texts and no ids.", "Declare `text` or `id`.")


def measure(dataset: Dataset, bench: Workbench) -> WithEvidence[Duplicates]:
    rows = cleaning.text_rows(bench, dataset)
    texts, ids, reused = {}, None, 0
    if len(rows):
        levels = _levels(bench, dataset)
        texts = {level: _repeats(dataset, groups, rows) for level, groups in levels.items()}
    if dataset.has("id"):
        groups, reused = _id_groups(bench, dataset)
        ids = _repeats(dataset, groups, np.flatnonzero(dataset.rows["id"].notna()))
    if not texts and not ids:
        raise NotAssessed("every text is empty.", "Check the `text` column, or declare `id`.")
    largest, leaked = _leaked(bench, dataset)
    by_slug = overlaps(bench, dataset.language) if len(rows) else {}
    overlap = by_slug.get(dataset.slug, Overlaps({}, {}, {}, 0))
    largest_overlap = None
    versions = bench.other_versions(dataset.slug)
    if shares := [share for slug, share in overlap.long.items() if slug not in versions]:
        largest_overlap = posts.share(max(shares), overlap.long_texts, among=len(shares))
    result = Duplicates(
        texts=texts,
        ids=ids,
        reused_ids=reused,
        largest_split=largest,
        leaks={} if largest is None else _leaks(bench, dataset, largest, leaked),
        overlap=overlap.equal,
        near_overlap=overlap.near,
        long_overlap=overlap.long,
        largest_overlap=largest_overlap,
        versions=versions,
    )
    return WithEvidence(result, _evidence(dataset, bench))


def _evidence(dataset: Dataset, bench: Workbench) -> Evidence:
    """The weightiest flag for each row that repeats another or is in conflict with one.

    A flag's group is the number, from 1, of the first row of the dataset that is the same post.
    For a leak, it is the first such row in the largest split.
    """
    levels, positions = _levels(bench, dataset), np.arange(len(dataset.rows))
    has_text = np.isin(positions, cleaning.text_rows(bench, dataset))
    same_id = _id_groups(bench, dataset)[0] if dataset.has("id") else positions
    labels = dataset.rows["label"]
    # A row can conflict with one row by id and with another by text. They are read together.
    same_post = similar.linked_groups(len(positions), [same_id, levels["normalised"]])
    largest, leaked = _leaked(bench, dataset)
    originals = positions if largest is None else _first_in_split(dataset, levels["near"], largest)
    repeats = {"repeated-id": (np.ones_like(has_text), same_id)} | {
        f"{level}-copy": (has_text, groups) for level, groups in levels.items()
    }
    flagged_and_groups = {
        "id-conflict": (_mixed(same_id, labels), same_post),
        "text-conflict": (_mixed(levels["normalised"], labels), same_post),
        "leak": (leaked, originals),
    }
    for kind, (can_repeat, groups) in repeats.items():
        leaders = _first_not_leaked(groups, leaked)
        flagged_and_groups[kind] = (can_repeat & (leaders != positions), leaders)
    evidence, free = Evidence.of(), np.ones(len(positions), dtype=bool)
    for kind, (flagged, groups) in flagged_and_groups.items():
        rows = np.flatnonzero(flagged & free)
        rows = rows[np.argsort(groups[rows], kind="stable")]
        evidence += Evidence.of(rows, kind=kind, group=groups[rows] + 1)
        free[rows] = False
    return evidence


def _first_not_leaked(groups: Groups, leaked: Mask) -> Groups:
    """The row of each group that stays, so that dropping every flagged row loses no post."""
    staying = np.flatnonzero(~leaked)
    with_one, first = np.unique(groups[staying], return_index=True)
    leaders = groups.copy()
    leaders[with_one] = staying[first]
    return leaders[groups]


def _levels(bench: Workbench, dataset: Dataset) -> dict[str, Groups]:
    return {
        "exact": similar.equal_groups(cleaning.raw(dataset)),
        "normalised": similar.copy_groups(bench, dataset),
        "near": similar.duplicate_groups(bench, dataset),
    }


def _id_groups(bench: Workbench, dataset: Dataset) -> tuple[Groups, int]:
    """Rows with one id and one text, and the number of ids that stand for several texts.

    Files often number their rows from 1 each, and those numbers repeat without meaning anything.
    """
    by_id = similar.equal_groups(to_arrow(dataset.rows["id"]))
    by_text = similar.duplicate_groups(bench, dataset)
    reused = len(np.unique(by_id[by_text != by_text[by_id]]))
    return similar.first_of_group(by_id * len(by_id) + by_text), reused


def _mixed(groups: Groups, values: "pd.Series[str]") -> Mask:
    """For each row, whether its group has more than one value. Missing values don't count."""
    codes, _ = pd.factorize(values)
    highest = np.full(len(groups), -1)
    np.maximum.at(highest, groups, codes)
    return np.isin(groups, groups[(codes >= 0) & (codes != highest[groups])], kind="table")


def _repeats(dataset: Dataset, groups: Groups, rows: NDArray[np.intp]) -> Repeats:
    def count(mask: Mask) -> int:
        return int(np.count_nonzero(np.bincount(groups[rows][mask[rows]])))

    sizes = np.bincount(groups[rows])
    conflicting = _mixed(groups, dataset.rows["label"])
    has_splits = dataset.has("split") and dataset.rows["split"].nunique() > 1
    different = int(np.count_nonzero(sizes))
    return Repeats(
        rows=len(rows),
        groups=np.count_nonzero(sizes > 1),
        surplus=len(rows) - different,
        largest=sizes.max(),
        conflicting_groups=count(conflicting),
        conflicting_rows=conflicting[rows].sum(),
        groups_across_splits=count(_mixed(groups, dataset.rows["split"])) if has_splits else None,
        # Here the copies are what is counted, so each of them is an observation.
        surplus_share=posts.share((len(rows) - different) / len(rows), len(rows)),
        conflict_share=posts.share(conflicting[rows].mean(), different),
    )


def _leaked(bench: Workbench, dataset: Dataset) -> tuple[str | None, Mask]:
    if not dataset.has("split") or dataset.rows["split"].nunique() < 2:
        return None, np.zeros(len(dataset.rows), bool)
    splits, groups = dataset.rows["split"], similar.duplicate_groups(bench, dataset)
    largest = str(splits.value_counts().idxmax())
    is_outside = splits.notna().to_numpy() & ~_in_split(dataset, largest)
    return largest, is_outside & (_first_in_split(dataset, groups, largest) < len(groups))


def _leaks(bench: Workbench, dataset: Dataset, largest: str, leaked: Mask) -> dict[str, Leak]:
    others = sorted(set(dataset.rows["split"].dropna().unique()) - {largest})
    is_telling, is_seen = _seen_in_training(bench, dataset, largest)
    leaks = {}

    def share(found: Mask, rows: Mask) -> Estimate | None:
        different = posts.count(bench, dataset, rows)
        return posts.share(found[rows].mean(), different, among=len(others)) if different else None

    for name in others:
        rows = _in_split(dataset, name)
        leaks[name] = Leak(
            rows=rows.sum(),
            leaked=leaked[rows].sum(),
            share=share(leaked, rows),
            judged_share=share(is_seen, rows & is_telling),
        )
    return leaks


def _seen_in_training(bench: Workbench, dataset: Dataset, largest: str) -> tuple[Mask, Mask]:
    """The rows that cannot be repeated by chance, and those whose answer a model has been shown.

    Many people write "thank you". And some datasets change one word of a text on purpose, so that
    it gets the opposite label. Such a pair makes a test harder, not easier.
    """
    size = len(dataset.rows)
    has_text = np.isin(np.arange(size), cleaning.text_rows(bench, dataset))
    is_long = cleaning.normalised(bench, dataset).str.len().to_numpy() >= LONG_TEXT
    same_side = similar.labelled_groups(
        similar.duplicate_groups(bench, dataset), dataset.is_abusive
    )
    has_copy = _first_in_split(dataset, similar.copy_groups(bench, dataset), largest) < size
    has_twin = _first_in_split(dataset, same_side, largest) < size
    return is_long | ~has_text, has_copy | has_twin


def _in_split(dataset: Dataset, name: str) -> Mask:
    return (dataset.rows["split"] == name).to_numpy(dtype=bool, na_value=False)


def _first_in_split(dataset: Dataset, groups: Groups, name: str) -> Groups:
    """For each row, the first row of its group in this split, or the number of rows if none is."""
    inside = np.flatnonzero(_in_split(dataset, name))
    first = np.full(len(groups), len(groups))
    np.minimum.at(first, groups[inside], inside)
    return first[groups]
