"""Makes the shipped files from a built atlas, and records what they were made from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from corpuslens.cache import digest
from corpuslens.declarations.about import About
from corpuslens.declarations.entries import Entry
from corpuslens.pipeline.reference.atlas import FIGURES, HASHES, Atlas, Public, rankable
from corpuslens.pipeline.reference.hashes import Hashes, matches, packed
from corpuslens.pipeline.reference.placing import MOSTLY
from corpuslens_analyses.models.recipe import recipe_of
from corpuslens_analyses.registry import ANALYSES
from corpuslens_analyses.settings import REVISIONS, Settings

Summaries = Mapping[str, Mapping[str, Any]]  # The key `datasets` of a comparison.json.

METRICS = {metric.id: metric for analysis in ANALYSES for metric in analysis.metrics}
_CHANGE_NO_FIGURE = {"url", "data_folder", "quote", "public_groups"}


def figures_of(summary: Mapping[str, Any]) -> dict[str, float]:
    """The figures of one dataset that may be ranked."""
    judged = {key: one["value"] for key, one in summary["judgements"].items()}
    found = rankable(METRICS, summary["metrics"], judged, summary["rows"])
    return {key: round(value, 6) for key, value in found.items()}


def inputs(entries: Sequence[Entry]) -> dict[str, Any]:
    """What decides the figures, besides the code. Descriptions and addresses are no part of it."""
    defaults = Settings()
    settings = defaults.model_dump(mode="json")
    for language in sorted({entry.declaration.language or "" for entry in entries}):
        encoder, recipe = defaults.encoder(language), astuple(recipe_of(defaults, language))
        settings[f"classifier {language}"] = [REVISIONS.get(encoder, encoder), *recipe]
    return {
        "declarations": {entry.slug: _declared(entry) for entry in entries},
        "metrics": sorted(key for key, metric in METRICS.items() if metric.ranked),
        "settings": settings,
    }


def _declared(entry: Entry) -> str:
    described = set(About.model_fields) - {"name", "superseded_by"}
    values = entry.declaration.model_dump(mode="json", exclude=described, exclude_defaults=True)
    return digest(json.dumps(_without_addresses(values), sort_keys=True))[:16]


def _without_addresses(value: Any) -> Any:
    if isinstance(value, dict):
        kept = value.keys() - _CHANGE_NO_FIGURE
        return {key: _without_addresses(value[key]) for key in kept}
    return list(map(_without_addresses, value)) if isinstance(value, list) else value


def write(
    folder: Path,
    entries: Sequence[Entry],
    summaries: Summaries,
    hashes: Mapping[str, Hashes],
    made_from: Mapping[str, Any],
) -> Atlas:
    """Made-up data is no reference for real data, so synthetic datasets are left out."""
    real = [entry for entry in entries if not entry.declaration.synthetic]
    successors = {entry.slug: entry.declaration.superseded_by for entry in real}
    newest = {slug: _newest(slug, successors) for slug in successors}
    counts_as = _counted_once(newest, hashes)
    datasets = {
        entry.slug: Public(
            name=entry.declaration.name,
            language=summaries[entry.slug]["language"],
            rows=summaries[entry.slug]["rows"],
            newest=newest[entry.slug],
            counts_as=counts_as[entry.slug],
            hashes=len(hashes[entry.slug]),
            metrics=figures_of(summaries[entry.slug]),
        )
        for entry in real
    }
    parts = [packed(hashes[slug]) for slug in datasets]
    atlas = Atlas(datasets=datasets, checksum=digest(*datasets, *parts), made_from=dict(made_from))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / HASHES).write_bytes(b"".join(parts))
    (folder / FIGURES).write_bytes(atlas.model_dump_json(indent=1).encode() + b"\n")
    return atlas


def _newest(slug: str, successors: Mapping[str, str]) -> str:
    return _newest(successors[slug], successors) if successors.get(slug) else slug


def _counted_once(newest: Mapping[str, str], hashes: Mapping[str, Hashes]) -> dict[str, str]:
    """By slug. Two datasets are one if each has most of the other's texts."""
    current = {slug: hashes[slug] for slug in newest if newest[slug] == slug and len(hashes[slug])}
    first_copy = {}
    for slug, own in current.items():
        found = matches(own, current).found
        first_copy[slug] = next(
            other
            for other, theirs in current.items()
            if found[other] >= MOSTLY * max(len(own), len(theirs))
        )
    return {slug: first_copy.get(version, version) for slug, version in newest.items()}
