"""Gives a datasheet its place among the public datasets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from corpuslens.cache import Cache, digest
from corpuslens.declarations.entries import Entry
from corpuslens.pipeline.reference import sharing
from corpuslens.pipeline.reference.atlas import FOLDER, Public, rankable, read_atlas, read_hashes
from corpuslens.pipeline.reference.hashes import Matches, matches, sampled_hashes
from corpuslens.pipeline.reference.standings import has_default_settings, standing
from corpuslens.results import AuditData, DatasetAudit, PublicTexts, Standing
from corpuslens.versions import code_version
from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.text import cleaning

MOSTLY = 0.5  # A dataset with this share of its texts in another is taken for a copy of it.


def placed(
    audit: AuditData,
    entries: Sequence[Entry],
    datasets: Sequence[Dataset],
    cache: Cache,
    folder: Path = FOLDER,
) -> AuditData:
    """The same audit, with `reference` and `public_texts` in each datasheet."""
    atlas, sheets = read_atlas(folder), {}
    for entry, dataset in zip(entries, datasets, strict=True):
        itself = atlas.datasets.get(entry.slug) if entry.in_catalogue else None
        texts = _public_texts(dataset, itself, cache, folder) if dataset.has("text") else None
        copied = [one.slug for one in texts.found if one.share >= MOSTLY] if texts else []
        kin = {one.counts_as for one in [itself, *map(atlas.datasets.get, copied)] if one}
        others = {slug: one for slug, one in atlas.datasets.items() if one.counts_as not in kin}
        sheet = audit.datasets[entry.slug]
        reference = _standings(audit, sheet, others)
        sheets[entry.slug] = replace(sheet, reference=reference, public_texts=texts)
    return replace(audit, datasets=sheets)


def _public_texts(
    dataset: Dataset, itself: Public | None, cache: Cache, folder: Path
) -> PublicTexts:
    atlas = read_atlas(folder)

    def search() -> Matches:
        return matches(sampled_hashes(cleaning.raw(dataset)), read_hashes(folder))

    key = digest(code_version(matches), dataset.fingerprint, atlas.checksum)
    matched = cache.get("public-texts", key, search)
    own_line = itself.newest if itself else None
    others = {slug: one for slug, one in atlas.datasets.items() if one.newest != own_line}
    return sharing.public_texts(matched, others)


def _standings(
    audit: AuditData, sheet: DatasetAudit, others: Mapping[str, Public]
) -> dict[str, Standing]:
    metrics, found = audit.metrics, {}
    judged = {key: judgement.value for key, judgement in sheet.judgements.items()}
    for key, value in rankable(metrics, sheet.metrics, judged, sheet.rows).items():
        ranked = metrics[key].ranked
        if ranked and has_default_settings(ranked, audit.collection, sheet.language):
            found[key] = standing(metrics[key], value, sheet.rows, sheet.language, others)
    return {key: one for key, one in found.items() if one}
