"""How the label goes with the dataset's grouping columns, such as the platform or the thread."""

import numpy as np
import pandas as pd

from corpuslens_analyses import stats
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.methods.shortcuts import scoring
from corpuslens_analyses.methods.shortcuts.intervals import Sides
from corpuslens_analyses.methods.shortcuts.results import Group, Score, Value
from corpuslens_analyses.methods.shortcuts.trials import OfColumn
from corpuslens_analyses.models.splits import enough
from corpuslens_analyses.workbench import Workbench

MOST_VALUES = 15


def groups(bench: Workbench, dataset: Dataset, tried: list[OfColumn]) -> dict[str, Group]:
    """`tried` has the linear model's scores for each column."""
    if dataset.groups is None:
        return {}
    distinct, found = scoring.distinct(bench, dataset), {}
    for (name, column), scores in zip(dataset.groups.items(), tried, strict=True):
        values = column.iloc[distinct]
        table = _by_value(column, dataset.is_abusive, values)
        large = table[table["rows"] >= stats.MIN_ROWS]
        found[str(name)] = Group(
            values=len(table),
            lowest=large["share"].min() if len(large) else None,
            highest=large["share"].max() if len(large) else None,
            largest=_listed(large[:MOST_VALUES], is_public=name in dataset.public_groups),
            association=association(values, dataset.is_abusive[distinct], dataset.groups.shape[1]),
            alone=scores.alone if len(table) > 1 else None,
            split=scores.split,
        )
    return found


def _by_value(column: "pd.Series[str]", abusive: Sides, distinct: "pd.Series[str]") -> pd.DataFrame:
    """The largest value is first. Ties are not in the order of the names, which may be private."""
    sides = pd.Series(abusive, index=column.index).groupby(column, sort=False)
    table = pd.DataFrame({"rows": sides.size(), "share": sides.mean()})
    table["texts"] = distinct.value_counts().reindex(table.index, fill_value=0)
    return table.sort_values(["rows", "share"], ascending=False, kind="stable")


def _listed(table: pd.DataFrame, *, is_public: bool) -> list[Value]:
    listed = []
    for rank, (name, rows, share, texts) in enumerate(table.itertuples(), 1):
        low, high = stats.wilson(round(share * texts), texts)
        abusive = Score(value=share, low=min(low, share), high=max(high, share))
        listed.append(
            Value(rank=rank, name=name if is_public else None, rows=rows, abusive=abusive)
        )
    return listed


def association(values: "pd.Series[str]", abusive: Sides, columns: int = 1) -> Score | None:
    """Cramér's V, without the part that chance gives to many small values.

    The interval inverts the noncentral chi-squared distribution, and allows for the number of
    `columns` that are examined.
    """
    from scipy.special import chdtr, chndtrinc

    known = values.notna().to_numpy()
    codes, abusive = pd.factorize(values[known])[0], abusive[known]
    sizes = np.bincount(codes)
    freedom = len(sizes) - 1
    spare = len(codes) - freedom  # A value's first text says nothing about it.
    if not enough(abusive) or freedom < 1 or spare < stats.MIN_ROWS:
        return None
    deviations = np.bincount(codes, abusive) / sizes - abusive.mean()
    chi_squared = sizes @ deviations**2 / abusive.var()
    tail, by_chance = 0.025 / columns, chdtr(freedom, chi_squared)
    ends = [chndtrinc(chi_squared, freedom, p) if by_chance > p else 0 for p in (1 - tail, tail)]
    value, low, high = np.sqrt(np.clip(np.array([chi_squared - freedom, *ends]) / spare, 0, 1))
    return Score(value=value, low=low, high=high)
