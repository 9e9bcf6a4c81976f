"""Whether datasets/reference/ is current. If one of these fails, run `make reference`."""

import json
from dataclasses import replace
from math import isclose
from pathlib import Path
from statistics import mean

import pytest

import corpuslens
from corpuslens.declarations.entries import read_collection, resolve
from corpuslens.pipeline.reference.atlas import FOLDER, read_atlas, read_hashes
from corpuslens.pipeline.reference.writing import METRICS, figures_of, inputs
from corpuslens_analyses.registry import ANALYSES

ATLAS = Path(__file__).parents[2] / "site" / "atlas.toml"
STALE = "The reference is stale. Run `make reference`."
# Small datasets, with other scripts, votes, targets and splits among them.
REMEASURED = ["ethos", "iwg", "armis", "ja-toxic"]


def is_of_a_classifier(key):
    return "encoders" in METRICS[key].ranked.settings


def measured(audit):
    comparison = json.loads((audit.out / "comparison.json").read_text(encoding="utf-8"))
    return {slug: figures_of(summary) for slug, summary in comparison["datasets"].items()}


def moved(recorded, now, keys):
    """The metrics that have changed by more than another processor's rounding explains."""
    found = []
    for key in keys:
        pairs = [(recorded[slug].get(key), figures.get(key)) for slug, figures in now.items()]
        if is_of_a_classifier(key):
            # Training magnifies rounding, so a single dataset's figure can move by some points.
            shifts = [new - old for old, new in pairs if old is not None and new is not None]
            is_same = abs(mean(shifts)) <= 0.05 if shifts else set(pairs) == {(None, None)}
        else:
            # A linear model may decide a text or two differently. Counted shares need no such room.
            room = 1e-6 if METRICS[key].ranked.is_plural else 0.003
            is_same = all(
                old == new if None in (old, new) else isclose(old, new, rel_tol=0.01, abs_tol=room)
                for old, new in pairs
            )
        found += [] if is_same else [key]
    return found


def test_the_files_are_small_and_belong_together():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 2_000_000
    counts = {slug: public.hashes for slug, public in read_atlas().datasets.items()}
    assert {slug: len(own) for slug, own in read_hashes().items()} == counts
    assert (FOLDER / "hashes.bin").stat().st_size == 5 * sum(counts.values())


def test_it_was_made_from_the_present_catalogue_metrics_and_settings():
    recorded, now = read_atlas().made_from, inputs(read_collection(ATLAS)[1])
    assert recorded["declarations"] == now["declarations"], STALE
    assert recorded["metrics"] == now["metrics"], STALE
    # A new or a removed setting need not change a number. If it does, the demo's figures show it.
    for name in recorded["settings"].keys() & now["settings"].keys():
        assert recorded["settings"][name] == now["settings"][name], STALE


def test_it_was_made_with_every_analysis():
    assert read_atlas().made_from["command"] == "corpuslens build atlas.toml", STALE


def test_the_demo_still_has_the_recorded_figures(demo_audit):
    recorded = read_atlas().made_from
    assert not moved(recorded["demo"], measured(demo_audit), recorded["metrics"]), STALE


def test_some_real_datasets_still_have_the_recorded_figures(real_data, tmp_path):
    quick = [analysis for analysis in ANALYSES if not set(analysis.uses) - {"peers"}]
    (tmp_path / "some.toml").write_text(f"datasets = {REMEASURED}", encoding="utf-8")
    places = {"out": tmp_path / "site", "cache_dir": tmp_path / "cache", "data_dir": real_data}
    only = [analysis.id for analysis in quick]
    audit = corpuslens.build(tmp_path / "some.toml", only=only, pdf=False, quiet=True, **places)
    recorded = {slug: public.metrics for slug, public in read_atlas().datasets.items()}
    keys = [metric.id for analysis in quick for metric in analysis.metrics if metric.ranked]
    assert not any(dataset.public_texts.found for dataset in audit.subjects)
    assert not moved(recorded, measured(audit), keys), STALE


@pytest.mark.parametrize(
    ("key", "old", "new", "is_noticed"),
    [
        ("duplicate_share", 0.002, 0.0025, True),
        ("duplicate_share", 0.002, None, True),
        ("duplicate_share", None, 0.002, True),
        ("duplicate_share", None, None, False),
        ("keyword_f1", 0.7, 0.702, False),
        ("keyword_f1", 0.7, 0.72, True),
        ("f1_own", 0.7, 0.73, False),
        ("f1_own", 0.7, 0.78, True),
        ("f1_own", None, 0.7, True),
    ],
)
def test_a_change_is_noticed_and_rounding_is_not(key, old, new, is_noticed):
    assert bool(moved({"a": {key: old}}, {"a": {key: new}}, [key])) == is_noticed


def test_only_an_edit_that_can_change_a_number_changes_a_declarations_record():
    entry = resolve("davidson", Path())
    (file,) = entry.declaration.files

    def record(**changes):
        return inputs([replace(entry, declaration=entry.declaration.model_copy(update=changes))])

    moved_file = file.model_copy(update={"url": "https://example.org/data.csv"})
    assert record(caveats=[], licence="", quote=False, files=[moved_file]) == record()
    assert record(placeholders=["URL"]) != record()
    assert record(files=[file.model_copy(update={"sha256": "0" * 64})]) != record()
