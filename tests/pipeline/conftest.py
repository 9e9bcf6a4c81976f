import pytest

from corpuslens import cli
from sentences import collect, declare


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A working folder with a collection of two datasets."""
    monkeypatch.chdir(tmp_path)
    declare(tmp_path, "first", 240)
    declare(tmp_path, "second", 240, shortcut=True)
    collect(tmp_path, ["first", "second"])
    return tmp_path


@pytest.fixture
def build(project, monkeypatch):
    """Runs `corpuslens build` and gives the exit status. The pages have tests of their own."""
    from corpuslens.report.site import Site

    def files(site, audit, **options):
        return {"index.html": audit.collection.title.encode()}

    monkeypatch.setattr(Site, "files", files)
    monkeypatch.setattr(Site, "warm_up", lambda site, datasets, pdf: None)
    monkeypatch.setattr(Site, "begin", lambda site, *what: None)
    monkeypatch.setattr(Site, "main_parts", lambda site, audit: [])

    def run(*flags, only="classes", out="site", cache="cache"):
        places = ["--out", out, "--cache-dir", cache]
        return cli.run(["build", *places, "--only", only, "--no-pdf", "--quiet", *flags])

    return run
