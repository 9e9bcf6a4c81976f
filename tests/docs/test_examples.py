"""The commands and examples of the pages that tests/reading/test_docs.py does not cover."""

import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader

from corpuslens import auditing, cli
from sentences import labelled

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def block(name, language):
    page = (ROOT / name).read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]


def run(command):
    return cli.run([*shlex.split(command)[1:], "--cache-dir", "cache"])


@pytest.fixture
def posts(tmp_path, monkeypatch):
    """posts.csv, of which a quarter is in capitals. Audits leave out the analyses with models."""
    monkeypatch.chdir(tmp_path)
    texts = [text if i % 4 else text.upper() for i, text in enumerate(labelled(60)[0])]
    table = pd.DataFrame({"tweet": texts, "class": ["hate", "offensive", "neither"] * 20})
    for name in ("posts", "train", "test"):
        table.to_csv(f"{name}.csv", index=False)
    Path("ours.toml").write_text(block("docs/declarations.md", "toml"), encoding="utf-8")
    whole, slow = auditing.Plan.run, "centroids,topics,transfer,explanations,identity,hatecheck"
    monkeypatch.setattr(
        auditing.Plan,
        "run",
        lambda plan, options, *more: whole(plan, replace(options, skip=[slow]), *more),
    )


def test_the_readmes_audit_gives_the_pdf_and_the_results_that_the_docs_read(posts, capsys):
    assert run(block("README.md", "sh")) == 0
    assert Path("corpuslens-report/datasets/posts/report.pdf").read_bytes().startswith(b"%PDF")
    capsys.readouterr()
    exec(block("docs/results.md", "python"), {})
    assert capsys.readouterr().out


def test_the_tutorial_shows_what_its_commands_print(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "datasets/demo/loud-voice.csv", "posts.csv")
    command = block("docs/tutorial.md", "sh").replace("\\\n", "")
    assert run(command) == 0
    printed = "".join(capsys.readouterr())
    assert [
        one for one in block("docs/tutorial.md", "text").splitlines() if one not in printed
    ] == []
    first_page = PdfReader("corpuslens-report/datasets/posts/report.pdf").pages[0].extract_text()
    quoted = re.findall(r"(?m)^> - (.+)", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"))
    assert quoted and all(one in " ".join(first_page.split()) for one in quoted)


def test_the_example_analysis_is_short_and_runs(posts):
    code = block("docs/architecture.md", "python")
    assert len(code.splitlines()) < 40
    Path("shouting.py").write_text(code, encoding="utf-8")
    Path("corpuslens.toml").write_text(block("docs/architecture.md", "toml"), encoding="utf-8")
    assert run("corpuslens build --only shouting --no-pdf") == 0
    folder = Path("corpuslens-report/datasets/ours")
    assert json.loads((folder / "results.json").read_bytes())["metrics"] == {"shouting": 0.25}
    assert "25% of the texts are in capitals" in (folder / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_parse(page):
    text = page.read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text(encoding="utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
    for command in re.findall(r"(?m)(?:^    |`)corpuslens ([a-z]+\b[^`\n#]*)", text):
        cli.app.parse_args(shlex.split(command), exit_on_error=False)
