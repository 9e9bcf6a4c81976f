"""What the first page of a datasheet says: its causes, headline figures, gaps and answers."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from corpuslens.declarations.about import Answers
from corpuslens.release.figures import Figure
from corpuslens.release.verdict import Cause
from corpuslens.results import AuditData, DatasetAudit
from corpuslens_analyses.section import Finding

MOST_CAUSES = 6
LONGEST_LEAD = 240  # A longer description is cut on page one, and is whole further on.
_MOST_EVIDENCE = 3
_MOST_SHARED, _MOST_STANDINGS = 2, 3
# The lines that a printed page has for the causes and the headline figures, and their length.
_LINES, _LINE = 44, 125


class Range(NamedTuple):
    """The values that the datasets of a collection have for one metric."""

    values: Sequence[float]

    @property
    def positions(self) -> list[int]:
        return sorted({self.position(value) for value in self.values})

    def position(self, value: float) -> int:
        """From 0, the collection's lowest, to 100, its highest."""
        low, high = min(self.values), max(self.values)
        return round(100 * (value - low) / (high - low)) if high > low else 50


def value_range(figures: Mapping[str, Mapping[str, Figure]], metric: str) -> Range:
    found = (own[metric].value for own in figures.values() if metric in own)
    return Range([value for value in found if value is not None])


def leading(causes: Sequence[Cause], figures: int) -> list[tuple[Cause, list[Finding]]]:
    """The causes of page one, each with as much evidence as fits above that many figures."""
    shown = causes[:MOST_CAUSES]
    counts = [1] * len(shown)
    taken = sum(1.5 + _lines(cause.advice) + _lines_of(cause.findings[0]) for cause in shown)
    room = _LINES - figures - taken
    for place in range(1, _MOST_EVIDENCE):
        for position, cause in enumerate(shown):
            following = cause.warnings[place : place + 1]
            if following and counts[position] == place and _lines_of(following[0]) <= room:
                room -= _lines_of(following[0])
                counts[position] += 1
    return [(cause, cause.warnings[:count]) for cause, count in zip(shown, counts, strict=True)]


def answer_lines(dataset: DatasetAudit) -> int:
    """What the sections' recommendations take of page one. A row of their tables often wraps."""
    found = [section.answer for section in dataset.sections.values() if section.answer]
    frame = 4  # The heading, the table's header and its note.
    return sum(frame + _lines(one.text) + ceil(1.5 * len(one.table.rows)) for one in found)


def standing(audit: AuditData, dataset: DatasetAudit) -> list[str]:
    """Where its texts are public already, and the figures that lie furthest from the middle."""
    shared = dataset.public_texts.found if dataset.public_texts else []
    metrics = audit.metrics

    def prominence(key: str) -> tuple[bool, float]:
        one = dataset.reference[key]
        return metrics[key].headline, max(one.below, one.above) / one.datasets

    first = sorted(dataset.reference, key=prominence, reverse=True)[:_MOST_STANDINGS]
    sentences = [one.sentence for one in shared[:_MOST_SHARED]]
    return sentences + [dataset.reference[key].sentence for key in first]


def standing_lines(audit: AuditData, dataset: DatasetAudit) -> int:
    sentences = standing(audit, dataset)
    return 1 + _lines(" ".join(sentences)) if sentences else 0


def _lines_of(finding: Finding) -> int:
    return _lines(f"{finding.what} {finding.naming}")


def _lines(text: str) -> int:
    label = 12  # "Section 12" follows it, or "What to do:" comes before it.
    return ceil((len(text) + label) / _LINE)


def gaps(audit: AuditData, dataset: DatasetAudit) -> dict[str, list[str]]:
    """The titles of the analyses that were not assessed, by reason."""
    titles: dict[str, list[str]] = {}
    for key, reason in dataset.skipped.items():
        titles.setdefault(reason, []).append(audit.analyses[key].title)
    return titles


def answers(dataset: DatasetAudit) -> dict[str, str]:
    """Markdown by question; empty if unanswered."""
    about = dataset.about
    given = {str(f.title): getattr(about.datasheet, key) for key, f in Answers.model_fields.items()}
    given["Who made it?"] = ", ".join(about.credited)
    given["Which version is it?"] = about.edition and f"This is {about.edition}."
    given["What was it made from?"] = "; ".join(about.derived_from)
    given["Under what licence is it shared?"] = about.licence
    given["How is it cited?"] = about.citation
    return {question: answer.strip() for question, answer in given.items()}
