"""What `measure` returns: a public result, and perhaps private evidence about single rows."""

from dataclasses import dataclass
from typing import Generic, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict


class Result(BaseModel):
    """Published whole in results.json: no ids, authors or unlicensed text, and no NaN."""

    # With `defer_build`, the results of an analysis that does not run cost no time at import.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


R_co = TypeVar("R_co", bound=Result, covariant=True)

_EVIDENCE_TYPES = {
    "position": "int64",
    "kind": "str",
    "score": "float64",
    "group": "Int64",
    "suggested": "str",
}


@dataclass(frozen=True, eq=False)
class Evidence:
    """Flags on single rows, with the most useful flag first. They never enter the site."""

    table: pd.DataFrame

    @classmethod
    def of(
        cls,
        positions: ArrayLike = (),
        *,
        kind: ArrayLike = "",
        score: ArrayLike | None = None,
        group: ArrayLike | None = None,
        suggested: ArrayLike | None = None,
    ) -> Self:
        """Each keyword takes one value for all the flags, or one value per flag.

        `positions` are places in `dataset.rows`. A `kind` is a key of the analysis's `flags`.
        A higher `score` means a clearer case. Rows that should be read together, such as copies,
        share a `group`, which is the position of the first of them plus one.
        `suggested` is the class that the row seems to belong to.
        """
        given = {"kind": kind, "score": score, "group": group, "suggested": suggested}
        table = pd.DataFrame({"position": np.asarray(positions, dtype=np.int64)})
        for name, values in given.items():
            # Without its index, a Series is taken in order like any other sequence.
            table[name] = values.to_numpy() if isinstance(values, pd.Series) else values  # type: ignore[assignment]
        return cls(table.astype(_EVIDENCE_TYPES))

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(pd.concat([self.table, other.table], ignore_index=True))


@dataclass(frozen=True)
class WithEvidence(Generic[R_co]):
    result: R_co
    evidence: Evidence
