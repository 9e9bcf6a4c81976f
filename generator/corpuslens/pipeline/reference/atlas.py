"""The two shipped files: `figures.json`, and `hashes.bin` with each dataset's hashes in turn."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from corpuslens.pipeline.reference.hashes import Hashes, unpacked
from corpuslens.resources import shipped
from corpuslens_analyses.view import Metric

FOLDER = shipped("datasets") / "reference"
FIGURES, HASHES = "figures.json", "hashes.bin"
FEWEST_ROWS = 100


class Public(BaseModel, frozen=True):
    """One dataset of the atlas."""

    name: str
    language: str
    rows: int
    newest: str  # The slug of its newest version, which may be its own.
    counts_as: str  # One slug for all the versions and copies of a dataset.
    hashes: int  # How many it has.
    metrics: dict[str, float]


class Atlas(BaseModel, frozen=True):
    datasets: dict[str, Public]
    checksum: str  # Of the hashes, and of which dataset has which.
    made_from: dict[str, Any] = {}  # By this, a test tells whether the files are current.


@cache
def read_atlas(folder: Path = FOLDER) -> Atlas:
    return Atlas.model_validate_json((folder / FIGURES).read_bytes())


@cache
def read_hashes(folder: Path = FOLDER) -> dict[str, Hashes]:
    datasets = read_atlas(folder).datasets
    ends = np.cumsum([public.hashes for public in datasets.values()], dtype=int)
    parts = np.split(unpacked((folder / HASHES).read_bytes()), ends)[:-1]
    return dict(zip(datasets, parts, strict=True))


def rankable(
    metrics: Mapping[str, Metric],
    values: Mapping[str, float],
    judged: Mapping[str, float | None],
    rows: int,
) -> dict[str, float]:
    """The figures that may be ranked. One that its analysis could not judge is not among them."""
    return {
        key: values[key]
        for key, metric in metrics.items()
        if metric.ranked and key in values and rows >= FEWEST_ROWS
        if metric.warning is None or judged.get(key) is not None
    }
