"""The lines that tell the user an analysis's findings while the other analyses still run."""

from collections.abc import Iterator, Mapping, Sequence

from corpuslens.report.text import plain
from corpuslens_analyses.section import SEVERITIES, Finding

_MOST_NAMED = 3


def announcement(analysis: str, findings: Mapping[str, Sequence[Finding]]) -> Iterator[str]:
    """`findings` has a key for each dataset that is audited. Many datasets share a line.

    A finding's `words` may be offensive, so they are left to the report.
    """
    for severity in reversed(SEVERITIES):
        found = [one for own in findings.values() for one in own if one.severity == severity]
        start = f"  {severity.capitalize()} ({analysis})"
        if len(findings) <= _MOST_NAMED:
            for finding in found:
                place = f" in {finding.dataset}" if len(findings) > 1 else ""
                yield f"{start}{place}: {' '.join(plain(finding.what).split())}"
        elif found and severity != "note":
            yield f"{start} in {_named(list(dict.fromkeys(one.dataset for one in found)))}."


def _named(slugs: Sequence[str]) -> str:
    further = len(slugs) - _MOST_NAMED
    return ", ".join(slugs[:_MOST_NAMED]) + (f" and {further} more" if further > 0 else "")
