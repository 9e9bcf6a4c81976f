"""results.json and comparison.json."""

import json
from dataclasses import asdict
from typing import Any

from corpuslens.results import AuditData, DatasetAudit
from corpuslens_analyses.errors import Lack
from corpuslens_analyses.section import Finding, Judgement

FORMAT = 1


def json_files(audit: AuditData) -> dict[str, bytes]:
    """By path in the site."""
    contents = {
        f"datasets/{slug}/results.json": _results(audit, dataset)
        for slug, dataset in audit.datasets.items()
    }
    contents["comparison.json"] = _comparison(audit)
    return {name: _serialised(content) for name, content in contents.items()}


def _serialised(content: dict[str, Any]) -> bytes:
    text = json.dumps({"format": FORMAT} | content, ensure_ascii=False, allow_nan=False)
    return f"{text}\n".encode()


def _summary(audit: AuditData, dataset: DatasetAudit) -> dict[str, Any]:
    pairing = audit.pairings.get(dataset.slug)
    return {
        "slug": dataset.slug,
        "name": dataset.about.name,
        "language": dataset.language,
        "synthetic": dataset.about.synthetic,
        "role": "reference" if dataset.is_reference else "subject",
        "rows": dataset.rows,
        "classes": dict(dataset.classes),
        "abusive": audit.view.datasets[dataset.slug].abusive,
        "metrics": dataset.metrics,
        "findings": [_finding(finding) for finding in dataset.findings],
        "judgements": {key: _judgement(one) for key, one in dataset.judgements.items()},
        "reference": {key: asdict(one) for key, one in dataset.reference.items()},
        "public_texts": asdict(dataset.public_texts) if dataset.public_texts else None,
        "pair_with": pairing._asdict() if pairing else None,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    keys = ("analysis", "severity", "message", "metric", "interval", "cause")
    return {key: getattr(finding, key) for key in keys} | {"words": list(finding.words)}


def _judgement(judgement: Judgement) -> dict[str, Any]:
    return {
        "value": judgement.value,
        "interval": judgement.interval,
        "severity": judgement.severity,
        "decided": judgement.is_decided,
    }


def _skipped(reason: str) -> dict[str, str]:
    remedy = Lack(reason).remedy
    return {"status": "skipped", "reason": reason} | ({"remedy": remedy} if remedy else {})


def _results(audit: AuditData, dataset: DatasetAudit) -> dict[str, Any]:
    analyses = {
        key: _skipped(dataset.skipped[key])
        if key in dataset.skipped
        else {"status": "done", **dataset.results[key].model_dump(mode="json")}
        for key in audit.analyses
    }
    return _summary(audit, dataset) | {
        "analyses": analyses,
        "provenance": dataset.provenance.model_dump(mode="json"),
        "run": asdict(audit.run),
    }


def _comparison(audit: AuditData) -> dict[str, Any]:
    exported: dict[str, Any] = {}
    for key, analysis in audit.analyses.items():
        if analysis.export:
            results = {s: d.results[key] for s, d in audit.datasets.items() if key in d.results}
            exported |= analysis.export(results, audit.view)
    return {
        "title": audit.collection.title,
        "datasets": {slug: _summary(audit, one) for slug, one in audit.datasets.items()},
        "missing": list(audit.missing),
        **exported,
        "breaches": audit.breaches,
        "run": asdict(audit.run),
    }
