"""A cached result is used exactly while nothing that it was made from has changed."""

import json
from pathlib import Path

import pytest

from corpuslens import versions
from corpuslens.pipeline import machines
from corpuslens.reading.load import load
from corpuslens_analyses.models.neural_jobs import fine_tune
from corpuslens_analyses.registry import ANALYSES
from sentences import collect, declare

OWN = """
from corpuslens_analyses.analysis import Analysis, Result
from corpuslens_analyses.section import Section
from corpuslens_analyses.workbench import shared
{top}

class Seen(Result):
    value: str

@shared
def seed_of(bench):
    return bench.settings.seed

def measure(dataset, bench):
    with open("measured.log", "a") as log:
        log.write(dataset.slug + "\\n")
    return Seen(value=str({read}))

ANALYSIS = Analysis(id="own", title="", question="", perspective="meta", method="",
                    measure=measure, present=lambda results, view: Section())
"""


@pytest.fixture
def own(build, project):
    """Builds an analysis that reads something. Gives its value, and how often it has measured."""

    def run(read, *flags, top="", settings="", slugs=("first", "second")):
        (project / "own.py").write_text(OWN.format(read=read, top=top), encoding="utf-8")
        collect(project, slugs, f'analyses = ["own.py"]\n[settings]\n{settings}')
        assert build(*flags, only="own") == 0
        results = json.loads((project / "site/datasets/second/results.json").read_bytes())
        measured = (project / "measured.log").read_text(encoding="utf-8").split()
        return results["analyses"]["own"]["value"], measured.count("second")

    return run


def test_only_the_settings_that_were_read_count(own):
    assert own("bench.settings.topics") == ("20", 1)
    assert own("bench.settings.topics", "--seeds", "3", settings="seed = 4") == ("20", 1)
    assert own("bench.settings.topics", settings="topics = 5") == ("5", 2)
    assert own("bench.settings.topics") == ("20", 2)


@pytest.mark.parametrize("read", ["seed_of(bench)", "bench.settings.model_dump()['seed']"])
def test_a_setting_that_is_read_indirectly_counts(own, read):
    assert [own(read), own(read), own(read, settings="seed = 7")] == [("0", 1), ("0", 1), ("7", 2)]


@pytest.mark.parametrize("others", ["bench.datasets", "bench.with_text('en')"])
def test_other_datasets_count_though_they_are_not_declared(own, project, others):
    read = f"sum(len(one.rows) for one in {others})"
    assert own(read) == own(read) == ("480", 1)
    declare(project, "first", 300)
    assert own(read) == ("540", 2)


def test_a_dataset_that_was_not_read_does_not_count(own):
    assert own("len(dataset.rows)") == own("len(dataset.rows)", slugs=["second"]) == ("240", 1)


def test_the_device_behind_auto_counts(own, monkeypatch):
    for number, device in enumerate(["cpu/float32", "cuda:0/bfloat16"], 1):
        monkeypatch.setattr(machines, "real_device", lambda name, device=device: device)
        assert own("bench.device") == own("bench.device") == (device, number)


@pytest.mark.parametrize(
    ("top", "read", "file", "content"),
    [
        ("import helper as h", "h.VALUE", "helper.py", "VALUE = {}"),
        ("", "__import__('helper').VALUE", "helper.py", "VALUE = {}"),
        ("import kit.inner as inner", "inner.VALUE", "kit/inner.py", "VALUE = {}"),
        ("WORDS = open('words.txt').read()", "WORDS", "words.txt", "{}"),
        ("from pathlib import Path", "Path('words.txt').read_text()", "words.txt", "{}"),
    ],
)
def test_helper_modules_and_data_files_count(own, project, top, read, file, content):
    (project / "kit").mkdir()
    (project / "kit/__init__.py").touch()
    for value in (1, 2):
        (project / file).write_text(content.format(value), encoding="utf-8")
        assert own(read, top=top) == own(read, top=top) == (str(value), value)


MEASURING = [*(analysis.measure for analysis in ANALYSES), fine_tune, load]


@pytest.mark.parametrize("function", MEASURING, ids=lambda function: function.__module__)
def test_no_measurement_depends_on_anything_that_draws(function):
    files, libraries = versions.dependencies(function)
    assert not libraries & {"altair", "vl_convert", "weasyprint", "jinja2", "PIL"}
    assert not {path.stem for path in files} & {"present", "charts", "palette", "layouts"}
    assert not [path for path in files if "report" in path.parts[-2:]]


def test_the_quick_search_finds_every_import_of_our_own_code():
    for package in ("corpuslens", "corpuslens_analyses"):
        for path in versions._own_root(package).rglob("*.py"):
            parsed_whole = versions._source(path, path.read_bytes())
            assert versions._own_source(path)[1:] == parsed_whole[1:], path


def test_libraries_count_wherever_and_however_they_are_imported():
    centroids = next(analysis for analysis in ANALYSES if analysis.id == "centroids")
    assert {"python_calamine", "pyarrow"} <= versions.dependencies(load)[1]
    assert {"fasttext", "tokenizers"} <= versions.dependencies(centroids.measure)[1]
    assert Path(fine_tune.__code__.co_filename).resolve() in versions.dependencies(fine_tune)[0]


@pytest.mark.parametrize(("library", "counts"), [("torch", True), ("weasyprint", False)])
def test_an_upgrade_retrains_only_if_training_uses_the_library(monkeypatch, library, counts):
    before, installed = versions.code_version(fine_tune), versions._library_version
    upgraded = lambda name: "99" if name == library else installed(name)  # noqa: E731
    monkeypatch.setattr(versions, "_library_version", upgraded)
    assert (versions.code_version(fine_tune) != before) == counts
