"""What a build found. Every output, and the value that the Python API returns, is made from it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from corpuslens.declarations.about import About
from corpuslens.declarations.collection import Collection
from corpuslens.reading.provenance import Provenance
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.result import Result
from corpuslens_analyses.section import SEVERITIES, Finding, Judgement, Pairing, Section
from corpuslens_analyses.view import Metric, View

_MOST_LINES = 3  # For one model in the record of a run.


class Breach(NamedTuple):
    """A declared limit that was exceeded, or a finding that `--fail-on` caught."""

    metric: str | None
    message: str


class Extra(NamedTuple):
    """A section that is no analysis, such as the changes since the previous version."""

    id: str
    title: str
    question: str
    method: str
    section: Section
    citations: Sequence[str] = ()


@dataclass(frozen=True)
class Basis:
    """Which public datasets a figure was compared with. None means that any was taken."""

    language: str | None
    min_rows: int | None
    max_rows: int | None


@dataclass(frozen=True)
class Standing:
    """The place of one figure among the public datasets."""

    percentile: (
        float  # The share of them with a lower figure, plus half of those with an equal one.
    )
    datasets: int
    below: int
    equal: int
    above: int
    median: float
    basis: Basis
    sentence: str


@dataclass(frozen=True)
class SharedTexts:
    """An estimate of the share of a dataset's long texts that one public dataset has too."""

    slug: str
    name: str
    share: float
    interval: tuple[float, float]
    matches: int
    sentence: str


@dataclass(frozen=True)
class PublicTexts:
    """The search for a sample of a dataset's texts in the public datasets."""

    sampled: int
    datasets: int
    smallest_share: float | None  # A smaller one may be missed. None if the sample is too small.
    found: Sequence[SharedTexts]


@dataclass(frozen=True, repr=False)
class DatasetAudit:
    """Each analysis id is in both `results` and `sections`, or else in `skipped`."""

    slug: str
    about: About
    language: str
    rows: int
    classes: Mapping[str, int]
    coverage: Mapping[str, int]  # The rows that hold each kind of information: see coverage.py.
    provenance: Provenance
    results: Mapping[str, Result]
    sections: Mapping[str, Section]
    # The reason, which reads on from "Not assessed: ". It may be a `Lack`, which has a remedy.
    skipped: Mapping[str, str]
    is_reference: bool = False  # Whether it is there only for the others to be compared with.
    breaches: Sequence[Breach] = ()
    changes: Extra | None = None
    targets: Sequence[str] = ()  # The groups that enough of its rows are aimed at.
    reference: Mapping[str, Standing] = field(default_factory=dict)  # By metric.
    public_texts: PublicTexts | None = None  # None if it has no texts.

    @property
    def metrics(self) -> dict[str, float]:
        return {key: v for section in self.sections.values() for key, v in section.metrics.items()}

    @property
    def judgements(self) -> dict[str, Judgement]:
        """By metric."""
        return {one.metric: one for section in self.sections.values() for one in section.judgements}

    @property
    def findings(self) -> list[Finding]:
        """The most severe first."""
        found = [finding for section in self.sections.values() for finding in section.findings]
        return sorted(found, key=lambda finding: -SEVERITIES.index(finding.severity))

    def __repr__(self) -> str:
        return f"<DatasetAudit {self.slug}: {self.rows:,} rows, {len(self.findings)} findings>"


class Comparison(NamedTuple):
    analysis: str
    language: str | None  # None if the section compares the whole collection.
    section: Section


def compared_languages(view: View) -> list[str]:
    """The languages that get a comparison of their own. The one with most datasets is first."""
    counts = Counter(profile.language for profile in view.datasets.values())
    return [code for code, count in counts.most_common() if 1 < count < len(view.datasets)]


@dataclass(frozen=True)
class Run:
    """What it takes to repeat the audit, besides the files and the settings. No local paths."""

    command: str
    versions: Mapping[str, str]
    models: Mapping[str, str]  # Name and revision, by role: "Encoder (en)".
    settings: Mapping[str, Any]

    @property
    def listed_models(self) -> list[tuple[str, str]]:
        """Each role with its model. Many languages that share a model share a line."""
        roles: dict[tuple[str, str], list[str]] = {}
        for role, model in self.models.items():
            roles.setdefault((role.partition(" (")[0], model), []).append(role)
        return [
            (name, model)
            for (kind, model), own in roles.items()
            for name in (own if len(own) <= _MOST_LINES else [f"{kind} ({len(own)} languages)"])
        ]


@dataclass(frozen=True)
class Recipe:
    """The collection and the declarations as they may be published, and how to build them."""

    files: Mapping[str, str]  # TOML, by path in the site's folder `repeat`.
    withheld: Mapping[str, Sequence[str]]  # By file: the keys that lost a private value.
    command: str
    requirement: str  # What pip installs this copy of corpuslens from. It may be empty.


@dataclass(frozen=True, repr=False)
class AuditData:
    """All of it may be published. What is known about single rows is kept apart from it."""

    collection: Collection  # With absolute paths, and `intro` as Markdown.
    analyses: Mapping[str, Analysis[Any]]  # Skipped ones too, in the order of the report.
    view: View
    datasets: Mapping[str, DatasetAudit]
    comparisons: Sequence[Comparison]
    run: Run
    out: Path
    pairings: Mapping[str, Pairing] = field(default_factory=dict)
    recipe: Recipe | None = None
    missing: Mapping[str, str] = field(default_factory=dict)  # Names of left-out datasets, by slug.

    @property
    def metrics(self) -> dict[str, Metric]:
        """The definition of every metric, by id."""
        return {m.id: m for analysis in self.analyses.values() for m in analysis.metrics}

    @property
    def dataset(self) -> DatasetAudit:
        """The first dataset: after `audit`, the user's own."""
        return next(iter(self.datasets.values()))

    @property
    def subjects(self) -> list[DatasetAudit]:
        """The datasets that are audited, without the references."""
        return [dataset for dataset in self.datasets.values() if not dataset.is_reference]

    @property
    def compared_languages(self) -> list[str]:
        return compared_languages(self.view)

    @property
    def breaches(self) -> list[str]:
        """A sentence for each breach of any dataset."""
        return [
            f"{self.view.name(slug)}: {breach.message}"
            for slug, dataset in self.datasets.items()
            for breach in dataset.breaches
        ]

    def __repr__(self) -> str:
        return f"<Audit of {', '.join(self.datasets)}>"
