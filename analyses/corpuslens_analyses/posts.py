"""Intervals for figures about rows, in which the copies of a post count as one observation."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.stats import MIN_ROWS, Estimate
from corpuslens_analyses.text import similar
from corpuslens_analyses.workbench import Workbench


def count(bench: Workbench, dataset: Dataset, rows: NDArray[np.bool_] | None = None) -> int:
    """The number of different posts in the dataset, or in the chosen rows."""
    groups = similar.copy_groups(bench, dataset)
    return int(np.count_nonzero(np.bincount(groups if rows is None else groups[rows])))


def of_votes(bench: Workbench, dataset: Dataset, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """The post that each vote is about. Tied posts lie past the last row, and each stands alone."""
    groups = similar.copy_groups(bench, dataset)
    return np.concatenate([groups, np.arange(len(groups), rows.max(initial=0) + 1)])[rows]


def share(value: float, posts: int, *, among: int = 1) -> Estimate | None:
    """A share of rows, with Wilson's interval for this many posts. None if they are too few.

    If the share is the most extreme `among` several, Bonferroni's correction widens the interval.
    """
    if posts < MIN_ROWS:
        return None
    low, high = bounds(np.asarray(value), np.asarray(posts), among=among)
    return Estimate(float(value), float(low), float(high))


def share_to_remove(hits: int, rows: int, posts: int) -> Estimate | None:
    """For a fault of single rows. If no row has it, even a small dataset is known to be free."""
    return share(hits / rows, posts) if hits else Estimate(0.0, 0.0, 0.0)


def bounds(
    shares: NDArray[np.float64], sizes: NDArray[np.float64], *, among: int = 1
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Wilson's intervals. Unlike scipy's, they allow counts that are not whole numbers."""
    pull = NormalDist().inv_cdf(0.025 / among) ** 2 / sizes
    centre = (shares + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * shares * (1 - shares) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - margin, 0, shares), np.clip(centre + margin, shares, 1)
