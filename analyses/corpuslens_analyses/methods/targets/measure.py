"""What `targets` measures. Every share is of the abusive rows that have a target."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from corpuslens_analyses import posts
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import Lack
from corpuslens_analyses.methods.targets import matching
from corpuslens_analyses.methods.targets.matching import Match
from corpuslens_analyses.methods.targets.recall import recall
from corpuslens_analyses.models import classifiers
from corpuslens_analyses.models.own_test import tested_classifier
from corpuslens_analyses.rates import Rate
from corpuslens_analyses.result import Result
from corpuslens_analyses.stats import Estimate
from corpuslens_analyses.text import contacts, similar
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.text.terms import MIN_DOCUMENTS
from corpuslens_analyses.workbench import Workbench

_MOST_LISTED, _MOST_PAIRS = 60, 20
_MOST_TESTED, _MOST_READ = 12, 200  # Targets, and texts of each, that the classifier is tested on.


class Coverage(Result):
    rows: int
    # Its upper end also allows for the rows whose names might stand for it. None if too few.
    share: Estimate | None
    unclear: int  # The number of those rows.


class Pair(Result):
    names: tuple[str, str]
    rows: int
    expected: float  # If the two targets had nothing to do with each other.


class Targets(Result):
    abusive: int
    targeted: int
    names: int  # The number of different targets.
    targets: dict[str, Coverage]  # By the dataset's own name, the most common first.
    grounds: dict[str, Coverage]
    groups: dict[str, Coverage]
    several: int  # Rows with more than one target.
    pairs: list[Pair]
    recall: dict[str, Rate] = {}
    no_classifier: str | None = None


def needs_targets(dataset: Dataset, bench: Workbench) -> str | None:
    if dataset.targets is None:
        return Lack(
            "the dataset does not say who is targeted.",
            "If it has such a column, give it with --target (`target`).",
        )
    return None if len(_of_abusive_rows(dataset)) else "no abusive row has a target."


def measure(dataset: Dataset, bench: Workbench) -> Targets:
    result = measure_labels(dataset, bench)
    if lack := classifiers.trainable(dataset, bench):
        return result.model_copy(update={"no_classifier": str(lack)})
    table, held_out = _of_abusive_rows(dataset), classifiers.held_out(bench, dataset)
    texts = {}
    for name in list(result.targets)[:_MOST_TESTED]:
        rows = held_out[np.isin(held_out, table["row"][table["target"] == name])]
        texts[name] = classifiers.texts_at(bench, dataset, rows[:_MOST_READ])
    found = recall(bench, tested_classifier(bench, dataset), texts)
    return result.model_copy(update={"recall": found})


def measure_labels(dataset: Dataset, bench: Workbench) -> Targets:
    """The part that needs no classifier."""
    table = _of_abusive_rows(dataset)
    table = table.assign(post=similar.copy_groups(bench, dataset)[table["row"]])
    targeted, distinct = table["row"].nunique(), table["post"].nunique()

    def rows_with(names: Collection[str]) -> int:
        return table["row"][table["target"].isin(names)].nunique()

    def coverage(
        names: Collection[str], possibly: Collection[str] = (), among: int = 1
    ) -> Coverage:
        certain, at_most = rows_with(names), rows_with({*names, *possibly})
        low, high = (posts.share(n / targeted, distinct, among=among) for n in (certain, at_most))
        share = Estimate(low.value, low.low, high.high) if low and high else None
        return Coverage(rows=certain, share=share, unclear=at_most - certain)

    meanings = {name: matching.matches(name) for name in table["target"].unique()}
    common = sum(ground.common for ground in matching.grounds().values())
    listed = _listed(table)
    return Targets(
        abusive=int(dataset.is_abusive.sum()),
        targeted=targeted,
        names=len(meanings),
        targets={name: coverage([name]) for name in listed},
        grounds={
            title: coverage(*_names_of_ground(title, meanings), among=common)
            for title in matching.grounds()
        },
        groups={
            group: coverage(*_names_of_group(Match(title, group), meanings))
            for title, ground in matching.grounds().items()
            for group in ground.groups
        },
        several=int((table["row"].value_counts() > 1).sum()),
        pairs=_pairs(table[table["target"].isin(listed)], targeted),
    )


def _of_abusive_rows(dataset: Dataset) -> pd.DataFrame:
    """A neutral row may name a group too, but it does not target it."""
    assert dataset.targets is not None
    return dataset.targets[dataset.is_abusive[dataset.targets["row"]]].drop_duplicates()


def _listed(table: pd.DataFrame) -> list[str]:
    """A rare name or a handle could be that of one person, so it is counted and not listed."""
    by_name = table.groupby("target").agg(rows=("row", "size"), posts=("post", "nunique"))
    frequent = by_name[by_name["posts"] >= MIN_DOCUMENTS]
    names = frequent.sort_values("rows", ascending=False, kind="stable").index
    is_personal = np.any(list(contacts.holding(to_arrow(names)).values()), axis=0)
    return list(names[~is_personal][:_MOST_LISTED])


def _names_of_ground(title: str, meanings: dict[str, set[Match]]) -> tuple[set[str], set[str]]:
    """The names that stand for a ground, and those that might."""
    names = {name for name, found in meanings.items() if any(m.ground == title for m in found)}
    wider = set() if names else {Match(one, None) for one in matching.grounds()[title].may_be_in}
    return names, {name for name, found in meanings.items() if not found or found & wider}


def _names_of_group(group: Match, meanings: dict[str, set[Match]]) -> tuple[set[str], set[str]]:
    """The same for a group. It might be behind a name for its whole ground, such as "religion"."""
    names = {name for name, found in meanings.items() if group in found}
    _, unclear = _names_of_ground(group.ground, meanings)
    whole = Match(group.ground, None)
    return names, unclear | {name for name, found in meanings.items() if whole in found}


def _pairs(table: pd.DataFrame, targeted: int) -> list[Pair]:
    both = table.merge(table, on=["row", "post"], suffixes=("", "_too"))
    both = both[both["target"] < both["target_too"]]
    counts = both.groupby(["target", "target_too"], as_index=False).size()
    commonest = counts.sort_values("size", ascending=False, kind="stable").head(_MOST_PAIRS)
    sizes = table["target"].value_counts()
    return [
        Pair(names=(first, second), rows=rows, expected=sizes[first] * sizes[second] / targeted)
        for first, second, rows in commonest.itertuples(index=False)
    ]
