"""The value that the Python API returns: a build's results as objects, tables and charts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from corpuslens.evidence import FlaggedRows
from corpuslens.report import notebook, outline
from corpuslens.results import AuditData
from corpuslens_analyses.errors import UserError

if TYPE_CHECKING:
    import altair as alt

_FINDING_FIELDS = ["dataset", "analysis", "severity", "metric", "cause", "what", "why", "advice"]


@dataclass(frozen=True, repr=False)
class Audit(AuditData):
    """What `audit` and `build` return. In a notebook, it shows its figures, findings and charts.

    `dataset` is your own dataset, or the first one of a collection, and `datasets` holds all of
    them by slug. `breaches` lists the exceeded limits, and `out` is the folder of the site.
    """

    _flagged: Mapping[str, FlaggedRows] = field(default_factory=dict)
    _drawn: Sequence[outline.Part] = ()  # The sections whose charts a notebook shows.

    def metrics_frame(self) -> pd.DataFrame:
        """One row per dataset and one column per metric. What was not assessed is NaN."""
        values = {slug: dataset.metrics for slug, dataset in self.datasets.items()}
        assessed = [key for key in self.metrics if any(key in own for own in values.values())]
        slugs = pd.Index(list(values), name="dataset")
        return pd.DataFrame(list(values.values()), index=slugs, columns=assessed, dtype=float)

    def findings_frame(self) -> pd.DataFrame:
        """One row per finding, with the most severe first in each dataset.

        `low` and `high` are the bounds of the finding's 95% interval, if it has one.
        """
        rows = [
            [*(getattr(finding, name) for name in _FINDING_FIELDS), *(finding.interval or ())]
            for dataset in self.datasets.values()
            for finding in dataset.findings
        ]
        columns = [*_FINDING_FIELDS, "low", "high"]
        records = [dict(zip(columns, row, strict=False)) for row in rows]
        return pd.DataFrame(records, columns=columns).astype({"low": float, "high": float})

    def evidence_frame(self, dataset: str | None = None) -> pd.DataFrame:
        """One row per flag on a row of your data, such as a copy or a suspect label.

        It has the columns of the review file, and the `text`. So it holds post ids and texts, and
        must not be published. `dataset` is a slug; the default is the first dataset.
        """
        flagged = self._flagged[self._slug(dataset)]
        table = flagged.table()
        if flagged.dataset.has("text"):
            table["text"] = flagged.dataset.rows["text"].iloc[table.index]
        return table.reset_index(drop=True)

    def charts(self, dataset: str | None = None) -> "dict[str, alt.TopLevelMixin]":
        """The charts of a dataset's datasheet as Altair objects, by their ids in the page.

        `dataset` is a slug; the default is the first dataset.
        """
        sheet = self.datasets[self._slug(dataset)]
        return notebook.altair_charts(outline.datasheet_parts(self, sheet))

    def comparison_charts(self) -> "dict[str, alt.TopLevelMixin]":
        """The charts that compare the datasets as Altair objects, by their ids in the pages."""
        return notebook.altair_charts(outline.comparison_parts(self))

    def _slug(self, dataset: str | None) -> str:
        if dataset is not None and dataset not in self.datasets:
            raise UserError(f"No dataset '{dataset}'. The slugs are {', '.join(self.datasets)}.")
        return dataset or self.dataset.slug

    def _repr_html_(self) -> str:
        return notebook.summary_html(self, self._drawn)
