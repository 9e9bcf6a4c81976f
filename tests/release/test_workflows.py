"""Lints the workflows and runs their shell steps. Stand-ins take what would leave the machine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from corpuslens.release.pages import install_source, pages_workflow
from planted import corpus

WORKFLOWS = Path(__file__).parents[2] / ".github" / "workflows"
SOURCE = "git+https://example.org/corpuslens@abc"
needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="the steps are written for bash")


def run_job(workflow, name, folder, *, steps=slice(None), **variables):
    """Gives the outcome, and the commands that the stand-ins received."""
    job, tools, log = yaml.safe_load(workflow)["jobs"][name], folder / "tools", folder / "log"
    tools.mkdir(exist_ok=True)
    log.write_text("", encoding="utf-8")
    for tool in ("python", "sudo", "gh", "make"):
        (tools / tool).write_text(f'#!/bin/sh\necho {tool} "$@" >> "{log}"\n', encoding="utf-8")
        (tools / tool).chmod(0o755)
    path = os.pathsep.join([str(tools), str(Path(sys.executable).parent), os.environ["PATH"]])
    given = {"PATH": path, "RUNNER_TEMP": str(folder), **variables}
    script = "\n".join(
        f"(\n{step['run']}\n)" for step in [s for s in job["steps"] if "run" in s][steps]
    )
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=os.environ | job.get("env", {}) | given,
        capture_output=True, encoding="utf-8", check=False,
    )  # fmt: skip
    return done, log.read_text(encoding="utf-8").splitlines()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_every_workflow(tmp_path):
    (tmp_path / "users.yml").write_text(pages_workflow("my: 'audit'/é.toml"), encoding="utf-8")
    files = [tmp_path / "users.yml", *WORKFLOWS.glob("*.yml")]
    done = subprocess.run(["actionlint", *files], capture_output=True, text=True, check=False)
    assert (len(files), done.returncode, done.stdout) == (3, 0, "")


def test_our_own_site_is_published_by_the_workflow_that_users_get():
    ours = (WORKFLOWS / "pages.yml").read_text(encoding="utf-8")
    assert ours == pages_workflow("site/atlas.toml", source=".")


@needs_bash
def test_the_steps_build_a_site_and_attach_its_pdfs(tmp_path):
    corpus(30).to_csv(tmp_path / "posts.csv")
    (tmp_path / "ours.toml").write_text(
        'name = "Ours"\nlanguage = "en"\nfiles = ["posts.csv"]\ncolumns.label = "label"\n'
        'labels = {abusive = ["abusive"], neutral = ["neutral"]}\n',
        encoding="utf-8",
    )
    (tmp_path / "my audit.toml").write_text('datasets = ["ours.toml"]', encoding="utf-8")
    workflow = pages_workflow("my audit.toml", source=SOURCE)
    done, calls = run_job(workflow, "build", tmp_path, XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert done.returncode == 0, done.stderr
    assert calls[1].endswith(f"--torch-backend cpu corpuslens[fonts] @ {SOURCE}")
    assert (tmp_path / "site" / "index.html").is_file()
    assert (tmp_path / "pdfs" / "ours-audit.pdf").read_bytes().startswith(b"%PDF")
    _, (upload,) = run_job(workflow, "attach", tmp_path, TAG="v1")
    assert upload.startswith("gh release upload v1 ")
    assert "ours-audit.pdf" in upload


@needs_bash
def test_without_a_source_the_install_stops_and_names_the_variable(tmp_path):
    workflow = pages_workflow(source="")
    done, calls = run_job(workflow, "build", tmp_path)
    assert (done.returncode, calls) == (1, [])
    assert "CORPUSLENS_SOURCE" in done.stdout
    _, calls = run_job(workflow, "build", tmp_path, steps=slice(1), CHOSEN_SOURCE="tools/c.whl")
    assert calls[-1].endswith(" @ tools/c.whl")


@needs_bash
def test_the_cache_keeps_its_newest_entries_and_a_site_too_large_is_refused(tmp_path):
    entries = tmp_path / "corpuslens" / "corpuslens-cache" / "entries" / "results"
    entries.mkdir(parents=True)
    for day, name in enumerate(["old", "newer", "newest"]):
        (entries / name).write_bytes(bytes(100))
        os.utime(entries / name, (day * 86_400, day * 86_400))
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "large").write_bytes(os.urandom(3_000_000))
    limits = {"MOST_CACHED_BYTES": "250", "MOST_SITE_MEGABYTES": "2"}
    done, _ = run_job(
        pages_workflow(),
        "build",
        tmp_path,
        steps=slice(3, 5),
        XDG_CACHE_HOME=str(tmp_path),
        **limits,
    )
    assert sorted(path.name for path in entries.iterdir()) == ["newer", "newest"]
    assert done.returncode == 1 and "Pages allows 2 MB" in done.stdout


def test_the_cache_is_saved_when_the_build_fails_or_runs_out_of_time():
    steps = yaml.safe_load(pages_workflow())["jobs"]["build"]["steps"]
    (build,) = [step for step in steps if "corpuslens build" in step.get("run", "")]
    (save,) = [step for step in steps if "cache/save" in step.get("uses", "")]
    assert build["timeout-minutes"] < 360 and save["if"].startswith("always()")
    assert steps.index(build) < steps.index(save)


@needs_bash
def test_the_tests_run_through_make(tmp_path):
    done, calls = run_job((WORKFLOWS / "tests.yml").read_text(encoding="utf-8"), "test", tmp_path)
    assert (done.returncode, calls[-1]) == (0, "make test")


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (
            {
                "url": "https://example.org/corpuslens",
                "vcs_info": {"vcs": "git", "commit_id": "abc"},
            },
            SOURCE,
        ),
        ({"url": "https://example.org/c.whl", "archive_info": {}}, "https://example.org/c.whl"),
        ({"url": "https://token@example.org/c.whl"}, ""),
        ({"url": "https://example.org/c.whl?token=1"}, ""),
        ({"url": "file:///home/me/corpuslens", "dir_info": {"editable": True}}, ""),
        (None, ""),
    ],
)
def test_only_a_public_address_becomes_the_install_source(record, expected):
    assert install_source(record and json.dumps(record)) == expected
