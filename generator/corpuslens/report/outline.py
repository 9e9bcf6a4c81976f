"""The order and numbering of sections, figures and tables, which screen and print share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from corpuslens.report.drawing import Picture
from corpuslens.report.specs import cleaned
from corpuslens.report.text import language_name
from corpuslens.results import AuditData, Comparison, DatasetAudit, Extra
from corpuslens_analyses.analysis import Analysis
from corpuslens_analyses.section import SEVERITIES, Block, Chart, Finding, Section, Switch, Table
from corpuslens_analyses.view import View


class Perspective(NamedTuple):
    title: str
    question: str


PERSPECTIVES = {
    "meta": Perspective("Composition", "What is in each dataset, from when, and by whom?"),
    "semantic": Perspective("Content", "What are the texts about, and how do classes differ?"),
    "annotation": Perspective("Annotation", "How far can the labels be trusted?"),
    "classification": Perspective("Classifiers", "What does a model learn from each dataset?"),
}
_MOST_UNDIVIDED = 12
_ALONE = "no other dataset has the same language, so the result is only in the datasheet."


@dataclass
class Item:
    """A block in its place. `kind` names the macro that renders it."""

    kind: str
    block: Block
    id: str
    number: str
    options: Mapping[str, Sequence["Item"]] = field(default_factory=dict)
    spec: Mapping[str, Any] = field(default_factory=dict)
    picture: Picture | None = None  # Set once the site's charts are drawn.


class Part(NamedTuple):
    """One analysis. Its items are grouped under a language's name, or under ""."""

    number: int
    analysis: Analysis[Any]
    groups: Mapping[str, Sequence[Item]]
    findings: Sequence[Finding]
    conclusions: Mapping[str, Sequence[str]]  # Under the same names as the items.
    lacking: Mapping[str, Sequence[str]] = {}  # By reason, the datasets that a comparison lacks.
    # By language code: the conclusions of the sections that only a language's own page shows.
    elsewhere: Mapping[str, Sequence[str]] = {}


def datasheet_parts(audit: AuditData, dataset: DatasetAudit) -> list[Part]:
    done = [a for a in audit.analyses.values() if a.id in dataset.sections]
    parts = [_part(n, a, {"": dataset.sections[a.id]}) for n, a in enumerate(done, 1)]
    return [*parts, extra_part(len(parts) + 1, dataset.changes)] if dataset.changes else parts


def extra_part(number: int, extra: Extra) -> Part:
    """It has every field of an analysis that a section's template reads."""
    return _part(number, cast(Analysis[Any], extra), {"": extra.section})


def is_divided(audit: AuditData) -> bool:
    """Whether the collection is too large for its own pages to show every language's sections."""
    languages = {dataset.language for dataset in audit.datasets.values()}
    return len(audit.datasets) > _MOST_UNDIVIDED and len(languages) > 1


def comparison_parts(audit: AuditData, language: str | None = None) -> list[Part]:
    """Of one language, or of the whole collection. A lone dataset has none: it has a datasheet."""
    sections: dict[str, dict[str | None, Section]] = {}
    for key, code, section in audit.comparisons:
        if section.blocks and len(audit.datasets) > 1 and language in (None, code):
            sections.setdefault(key, {})[code] = section
    ordered = [
        analysis
        for perspective in PERSPECTIVES
        for analysis in audit.analyses.values()
        if analysis.perspective == perspective and analysis.id in sections
    ]
    return [
        _compared(audit, number, analysis, sections[analysis.id], language)
        for number, analysis in enumerate(ordered, 1)
    ]


def surely_shown(comparisons: Iterable[Comparison], view: View) -> list[Section]:
    """The comparisons of several datasets, which are on a page in a collection of any size."""
    sizes: Counter[str | None] = Counter(profile.language for profile in view.datasets.values())
    sizes[None] = len(view.datasets)
    return [one.section for one in comparisons if sizes[one.language] > 1]


def loose_part(analysis: Analysis[Any], section: Section) -> Part:
    """A section that has no place on a page yet."""
    return _part(0, analysis, {"": section})


def _compared(
    audit: AuditData,
    number: int,
    analysis: Analysis[Any],
    sections: Mapping[str | None, Section],
    language: str | None,
) -> Part:
    lacking: dict[str, list[str]] = {}
    for slug, dataset in audit.datasets.items():
        if language in (None, dataset.language) and analysis.id in dataset.skipped:
            lacking.setdefault(dataset.skipped[analysis.id], []).append(slug)
    if language in sections:
        return _part(number, analysis, {"": sections[language]})._replace(lacking=lacking)
    if not is_divided(audit):
        named = {language_name(code or ""): section for code, section in sections.items()}
        return _part(number, analysis, named)._replace(lacking=lacking)
    compared = audit.compared_languages
    for slug, dataset in audit.datasets.items():
        if analysis.id in dataset.sections and dataset.language not in compared:
            lacking.setdefault(_ALONE, []).append(slug)
    elsewhere = {code: sections[code].conclusions for code in compared if code in sections}
    # The top of the page has room for the conclusions of the largest language only.
    largest = {language_name(code): own for code, own in list(elsewhere.items())[:1] if own}
    return Part(number, analysis, {}, [], largest, lacking, elsewhere)


def first_chart(part: Part) -> Item | None:
    """The chart that stands for a section where there is no veil to put over offensive words."""
    fit = (item for item, chart in charts([part]) if not chart.veiled and not chart.detail)
    return next(fit, None)


def charts(parts: Iterable[Part]) -> list[tuple[Item, Chart]]:
    items = _flat(item for part in parts for group in part.groups.values() for item in group)
    return [(item, item.block) for item in items if isinstance(item.block, Chart)]


def references(parts: Iterable[Part]) -> list[str]:
    return list(dict.fromkeys(work for part in parts for work in part.analysis.citations))


def is_detail(block: Block) -> bool:
    """Whether the block is for the screen only."""
    return isinstance(block, Table | Chart) and block.detail


def _flat(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        for option in item.options.values():
            yield from _flat(option)


def _part(number: int, analysis: Analysis[Any], sections: Mapping[str, Section]) -> Part:
    ids: Counter[str] = Counter()

    def place(block: Block, numbers: Counter[str]) -> Item:
        kind = type(block).__name__.lower()
        ids[kind] += 1
        # Details have a series of their own, so that the numbers in print have no gaps.
        prefix = "S" if is_detail(block) else ""
        numbers[prefix + kind] += 1
        label = f"{number}.{prefix}{numbers[prefix + kind]}"
        item = Item(kind, block, f"{analysis.id}-{kind}-{ids[kind]}", label)
        if isinstance(block, Chart):
            item.spec = cleaned(block.spec)
        if isinstance(block, Switch):
            # Alternatives share their numbers, so that print, with only the first, has no gaps.
            start, options = numbers.copy(), {}
            for name, blocks in block.options.items():
                own = numbers if block.print_all else start.copy()
                options[name] = [place(inner, own) for inner in blocks]
                numbers |= own
            item.options = options
        return item

    numbers: Counter[str] = Counter()
    groups = {name: [place(b, numbers) for b in part.blocks] for name, part in sections.items()}
    findings = [finding for section in sections.values() for finding in section.findings]
    findings.sort(key=lambda finding: -SEVERITIES.index(finding.severity))
    conclusions = {name: part.conclusions for name, part in sections.items() if part.conclusions}
    return Part(number, analysis, groups, findings, conclusions)
