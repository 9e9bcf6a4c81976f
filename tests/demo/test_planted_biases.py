"""Each bias planted in the demo is found, and the control raises no alarm."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from corpuslens.cache import Cache
from corpuslens.declarations.entries import read_collection
from corpuslens.reading.load import load
from corpuslens.resources import shipped
from corpuslens_analyses.registry import ANALYSES
from corpuslens_analyses.workbench import Workbench
from planted import alarms
from support import make_view

DEMO = shipped("datasets") / "demo"
WITHOUT_MODELS = {a.id: a for a in ANALYSES if set(a.uses) <= {"peers", "encoder_later"}}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """A function from an analysis id and a slug to the result and its section."""
    collection, entries = read_collection(DEMO / "corpuslens.toml")
    store = Cache(tmp_path_factory.mktemp("cache"))
    datasets = {entry.slug: load(entry, data_dir=None, cache=store)[0] for entry in entries}
    bench = Workbench(list(datasets.values()), collection.settings)

    @cache
    def run(key, slug):
        result = WITHOUT_MODELS[key].measured(datasets[slug], bench).result
        view = make_view(*bench.datasets, focus=slug)
        return result, WITHOUT_MODELS[key].present({slug: result}, view)

    return run


@pytest.mark.parametrize("key", WITHOUT_MODELS)
def test_the_control_raises_no_alarm(key, audited):
    assert alarms(audited(key, "town-forum")[1]) == []


@pytest.mark.parametrize(
    ("slug", "key", "metric", "low", "high"),
    [
        ("loud-voice", "authors", "top_author_share", 0.7, 0.9),
        ("loud-voice", "shortcuts", "author_split_gap", 0.1, 0.4),
        ("loud-voice", "classes", "available_share", 0.85, 0.93),
        ("match-week", "time", "span_days", 6, 7),
        ("match-week", "shortcuts", "keyword_f1", 0.8, 1),
        ("majlis", "agreement", "alpha", 0.5, 0.667),
        ("majlis", "label-errors", "outvoted_label_share", 0.1, 0.2),
        ("souq", "time", "span_days", 40, 45),
        ("souq", "shortcuts", "keyword_f1", 0.8, 1),
        ("souq", "duplicates", "duplicate_share", 60 / 480, 61 / 480),
    ],
)
def test_a_planted_bias_is_measured_and_raised(slug, key, metric, low, high, audited):
    _, section = audited(key, slug)
    assert low <= section.metrics[metric] <= high
    assert metric in [finding.metric for finding in alarms(section)]


def test_the_topic_of_the_abuse_leads_its_words(audited):
    football = {"match", "league", "goal", "coach", "manager", "season", "striker", "penalty"}
    football |= {"tackle", "replay"}
    assert len(football & set(audited("words", "match-week")[0].top["insult"][:10])) >= 3
    assert len(football & set(audited("shortcuts", "match-week")[0].keywords)) >= 3
    assert not football & set(audited("shortcuts", "town-forum")[0].keywords)


def test_the_careless_annotator_stands_out(audited):
    (finding,) = [f for f in audited("agreement", "majlis")[1].findings if "annotators," in f.what]
    assert finding.what.startswith("1 of 6")


def test_the_analyses_with_models_agree(demo_audit):
    sheets = demo_audit.datasets
    assert [one.message for one in sheets["town-forum"].findings if one.severity != "note"] == []
    raised = alarms(sheets["loud-voice"].sections["identity"])
    assert "identity_gap" in [finding.metric for finding in raised]
    control, planted = sheets["town-forum"].metrics, sheets["match-week"].metrics
    assert planted["top_topic_share"] > 1.5 * control["top_topic_share"]
    assert planted["f1_others"] < control["f1_others"] - 0.1
    assert "match-week" in demo_audit.pairings


def test_the_generator_writes_the_shipped_files(tmp_path):
    script = Path(__file__).parents[2] / "tools" / "demo" / "generate.py"
    subprocess.run([sys.executable, script, tmp_path], check=True)
    shipped_files = [path for path in DEMO.iterdir() if path.suffix != ".toml"]
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == {
        path.name: path.read_text(encoding="utf-8") for path in shipped_files
    }
