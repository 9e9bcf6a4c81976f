"""Findings are printed, and charts begun, as soon as their analysis is finished."""

import gc
import os
import subprocess
import sys

import corpuslens
from corpuslens.pipeline.announcing import announcement
from corpuslens.workers import Workers
from corpuslens_analyses.section import Finding
from sentences import collect

OWN = """
import altair as alt
from corpuslens_analyses import charts
from corpuslens_analyses.analysis import Analysis, Result
from corpuslens_analyses.section import Finding, Section

class Nothing(Result):
    pass

def present(results, view):
    print("presenting", view.focus)
    drawing = alt.Chart().mark_bar().encode(x="x:Q")
    chart = charts.figure(drawing, [{"x": 1}], title="A bar", reading="", alt_text="")
    return Section([chart], [Finding("warning", "One word is common.", words=["slur"])])

ANALYSIS = Analysis(id="own", title="", question="", perspective="meta", method="",
                    measure=lambda dataset, bench: Nothing(), present=present)
"""
PLACES = {"out": "site", "cache_dir": "cache", "pdf": False}


def test_a_finding_is_printed_once_before_the_report_is_made(project, capsys):
    (project / "own.py").write_text(OWN, encoding="utf-8")
    collect(project, ["first"], 'analyses = ["own.py"]')
    corpuslens.build(only="own", **PLACES)
    printed = capsys.readouterr()
    assert printed.out.count("presenting first") == 1
    assert printed.err.index("Warning (own): One word is common.") < printed.err.index("findings")
    assert "slur" not in printed.err
    assert list(project.glob("site/datasets/first/figures/*own*.svg"))

    corpuslens.build(only="own", quiet=True, **PLACES)
    assert capsys.readouterr().err == ""


def test_a_build_leaves_the_callers_garbage_collector_as_it_was(project):
    before = gc.get_threshold()
    corpuslens.build(only="classes", quiet=True, **PLACES)
    assert gc.get_threshold() == before


def test_many_datasets_share_one_line_for_each_severity():
    def found(slug, *severities):
        return [Finding(severity, "Something is wrong.", dataset=slug) for severity in severities]

    findings = {f"d{n}": found(f"d{n}", "note", "warning", "warning") for n in range(69)}
    findings["d7"] = found("d7", "serious")
    assert list(announcement("words", findings)) == [
        "  Serious (words) in d7.",
        "  Warning (words) in d0, d1, d2 and 65 more.",
    ]


def test_a_label_cannot_steer_the_terminal():
    findings = {"a": [Finding("note", "The class \x1b[2J\nx is small.", dataset="a")], "b": []}
    assert list(announcement("classes", findings)) == [
        "  Note (classes) in a: The class [2J x is small."
    ]


def test_a_call_that_was_begun_runs_only_once(tmp_path):
    calls = {"key": (str(tmp_path / "made"),)}
    with Workers() as workers:
        workers.begin(os.mkdir, calls)  # A second call of mkdir would raise an error.
        workers.begin(os.mkdir, calls)
        assert list(workers.execute(os.mkdir, calls, per_worker=1)) == [("key", None)]
    assert (tmp_path / "made").is_dir()


def test_an_audit_without_models_imports_no_library_that_it_does_not_use(project):
    script = (
        "import sys, corpuslens\n"
        f"corpuslens.build(only='classes,lsi,words,duplicates', **{PLACES})\n"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    unused = {"altair", "numba", "sklearn", "torch", "vl_convert", "weasyprint"}
    assert not unused.intersection(run.stdout.split())
