"""What an analysis hands to the report: findings, metrics and a few kinds of block.

Every string here is plain text. The report escapes it and works out its direction.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

Severity = Literal["note", "warning", "serious"]
SEVERITIES: tuple[Severity, ...] = ("note", "warning", "serious")
Cell: TypeAlias = str | int | float | None


@dataclass(frozen=True)
class Finding:
    """Three plain sentences, of which `what` holds the number, and the same claim as data."""

    severity: Severity
    what: str
    why: str = ""
    advice: str = ""
    _: KW_ONLY
    metric: str | None = None  # The id of the metric whose thresholds gave the severity.
    interval: tuple[float, float] | None = None  # At 95%, for the figure that was judged.
    cause: str = ""  # A key of `causes.TITLES`. By default, the metric or the analysis.
    # The words that it is about. They may be offensive, so the screen shows them under a veil.
    words: Sequence[str] = ()
    # The build fills in these two.
    dataset: str = ""
    analysis: str = ""

    @property
    def message(self) -> str:
        return " ".join(filter(None, (self.what, self.naming, self.why, self.advice)))

    @property
    def naming(self) -> str:
        """A sentence that names the words, or an empty string."""
        quoted = ", ".join(f"“{word}”" for word in self.words)
        if len(self.words) == 1:
            (word,) = self.words
            kind = "phrase" if " " in word else "hashtag" if word.startswith("#") else "word"
            return f"The {kind} is {quoted}."
        return f"The words are {quoted}." if quoted else ""


@dataclass(frozen=True)
class Judgement:
    """What a metric's thresholds say about one figure. `View.judge` makes it."""

    metric: str
    value: float | None  # None if the data is too small to give the figure.
    interval: tuple[float, float] | None
    severity: Severity | None
    is_decided: bool  # False if the interval lies on both sides of the warning threshold.
    cause: str = ""

    def finding(
        self, what: str, why: str, advice: str, *, cause: str = "", words: Sequence[str] = ()
    ) -> Finding:
        """Without a severity, the finding is a note."""
        return Finding(
            self.severity or "note",
            what,
            why,
            advice,
            metric=self.metric,
            interval=self.interval,
            cause=cause or self.cause,
            words=words,
        )


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Column:
    title: str
    format: str = ""  # A format spec such as ",d" or ".1%"; empty for a column of text.


@dataclass(frozen=True)
class Table:
    """Raw numbers: the page formats them and the CSV keeps them whole. None is "no value"."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    veiled: bool = False  # May hold offensive words: hidden on screen until the reader asks.
    detail: bool = False  # Repeats a chart's numbers, or adds little: not in print.


@dataclass(frozen=True)
class Chart:
    """Made by `charts.figure`."""

    title: str
    spec: Mapping[str, Any]  # Vega-Lite, with its data inline.
    reading: str  # One line on how to read it.
    alt: str  # What it shows, for those who can't see it.
    dense: bool = False  # Thousands of marks: drawn as pixels, not shapes.
    veiled: bool = False
    detail: bool = False  # A further view for the screen: not in print.


@dataclass(frozen=True)
class Verdict:
    """One classifier's reading of a text."""

    slug: str
    classifier: str
    probability: float
    weights: Sequence[float]  # One a word; positive pushes towards abusive.


@dataclass(frozen=True)
class Highlights:
    """One text under several classifiers, each word coloured by its weight."""

    title: str
    words: Sequence[str]  # In reading order.
    verdicts: Sequence[Verdict]
    scale: float  # The weight that gets full colour.
    veiled: bool = False
    separator: str = " "  # Between words: empty for scripts written without spaces.


@dataclass(frozen=True)
class Switch:
    """Alternatives, of which the screen shows one at a time."""

    label: str
    options: Mapping[str, Sequence["Block"]]
    print_all: bool = False  # Otherwise print has the first alone.


Block: TypeAlias = Text | Table | Chart | Highlights | Switch


@dataclass(frozen=True)
class Answer:
    """A recommendation for the first page of a datasheet: a few sentences and a short table."""

    title: str
    text: str
    table: Table


class Pairing(NamedTuple):
    """Another dataset that is shown to be worth adding to this one."""

    slug: str
    evidence: Sequence[str]


@dataclass(frozen=True)
class Section:
    """The title, question and method come from the Analysis.

    Findings and metrics are those of the view's focus; a comparison has none.
    """

    blocks: Sequence[Block] = ()
    findings: Sequence[Finding] = ()
    metrics: Mapping[str, float] = field(default_factory=dict)
    # One for each assessed metric that has thresholds, whether or not it raised a finding.
    judgements: Sequence[Judgement] = ()
    # In a comparison: what it shows, in a sentence or two, for the top of its perspective's page.
    conclusions: Sequence[str] = ()
    answer: Answer | None = None
    pairing: Pairing | None = None
