"""What `present` knows besides the results: whose page it is, names, colours and thresholds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from corpuslens_analyses.section import Judgement, Severity
from corpuslens_analyses.settings import Strict
from corpuslens_analyses.stats import Estimate


class Threshold(Strict):
    """Past these values a metric raises a finding."""

    warning: float | None = None
    serious: float | None = None


@dataclass(frozen=True)
class Ranked:
    """How a metric is ranked among the public datasets, and what it depends on besides the data.

    A metric that compares a dataset with the others of its collection cannot be ranked.
    """

    noun: str  # It follows "a higher", or "more" if it is plural.
    is_plural: bool = False
    size_up_to: float = 0  # The figure changes with the number of rows, up to this many.
    by_language: bool = False  # Whether it changes with the language or its encoder.
    settings: tuple[str, ...] = ()  # The keys of `[settings]`, or "suites", that change it.

    @classmethod
    def of_classifier(cls, noun: str, *settings: str, size_up_to: float) -> Self:
        training = ("preset", "encoders", "sample", "epochs", "learning_rate")
        return cls(noun, size_up_to=size_up_to, by_language=True, settings=(*training, *settings))


@dataclass(frozen=True)
class Metric:
    """A figure that can be compared across datasets, given thresholds and limited in CI."""

    id: str
    title: str
    format: str
    meaning: str
    worse: Literal["high", "low"] | None = None
    warning: float | None = None
    serious: float | None = None
    headline: bool = True  # Whether it is on page one and in the comparison table.
    cause: str = ""  # The key in `causes.TITLES` that its findings usually have.
    ranked: Ranked | None = None


@dataclass(frozen=True)
class Profile:
    name: str  # Unique in the collection.
    language: str
    colour: str
    class_colours: Mapping[str, str]  # In the dataset's order of classes.
    abusive: tuple[str, ...]
    licence: str = ""  # Empty if none is stated.
    forbids_commercial_use: bool = False


@dataclass(frozen=True)
class View:
    datasets: Mapping[str, Profile]  # The whole collection, by slug.
    focus: str | None = None  # The datasheet's dataset; None in the comparison.
    thresholds: Mapping[str, Threshold] = field(default_factory=dict)

    def name(self, slug: str) -> str:
        return self.datasets[slug].name

    def threshold(self, metric: Metric) -> Threshold:
        chosen = self.thresholds.get(metric.id, Threshold()).model_dump(exclude_none=True)
        return Threshold(**{"warning": metric.warning, "serious": metric.serious} | chosen)

    def severity(self, metric: Metric, value: float) -> Severity | None:
        threshold = self.threshold(metric)
        sign = -1 if metric.worse == "low" else 1
        if threshold.serious is not None and sign * value > sign * threshold.serious:
            return "serious"
        if threshold.warning is not None and sign * value > sign * threshold.warning:
            return "warning"
        return None

    def judge(self, metric: Metric, estimate: Estimate | None) -> Judgement:
        """A severity needs the whole interval past its threshold. None stands for too few rows."""
        if estimate is None:
            return Judgement(metric.id, None, None, None, is_decided=False, cause=metric.cause)
        value, low, high = estimate
        mildest, worst = (high, low) if metric.worse == "low" else (low, high)
        severity = self.severity(metric, mildest)
        is_decided = severity is not None or self.severity(metric, worst) is None
        return Judgement(metric.id, value, (low, high), severity, is_decided, metric.cause)
