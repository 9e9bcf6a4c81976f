import json
import re
import shlex
import tomllib
from dataclasses import replace
from pathlib import Path

import jsonschema
import pandas as pd
import pytest

from corpuslens import auditing, cli
from corpuslens.declarations.entries import read_collection, resolve
from corpuslens.declarations.schemas import schemas
from corpuslens.reading.load import load

ROOT = Path(__file__).parents[2]
AUDIT, FORMATS, DECLARATIONS = (
    (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    for name in ("audit", "formats", "declarations")
)


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.fixture
def files(tmp_path, write, monkeypatch):
    """The files that the examples name. One row in three is hate."""
    monkeypatch.chdir(tmp_path)
    labels = ["hate", "offensive", "neither"] * 4
    rows = pd.DataFrame({"id": range(12), "tweet": "some words", "class": labels, "user": "ann"})
    rows = rows.assign(created="2020-01-31", offensive=[1, 1, 0] * 4, hateful=[1, 0, 0] * 4)
    rows = rows.assign(**dict.fromkeys(("rater1", "rater2", "rater3", "vote", "tags"), labels))
    rows = rows.assign(rater="bo", toxicity=rows["hateful"], hate=rows["hateful"], insult=0, spam=0)
    rows = rows.assign(who1="al", who2="bo", names="al,bo", spans=["[1, 2]", "[]", "[]"] * 4)
    rows = rows.assign(joined=[f"{label},{label}" for label in labels], aim="w;migrants")
    rows = rows.assign(thread=1, platform="forum", variety="north", women=1, migrants=0)
    answers = [{"q": [{"value": label, "user_id": "al"}]} for label in labels]
    fields = {"text": "some words"}
    write(
        "export.json", [{"id": n, "fields": fields, "responses": a} for n, a in enumerate(answers)]
    )
    for name in ("posts", "train", "test", "ids", "votes"):
        write(f"{name}.csv", rows.to_csv(index=False))
    write("texts.txt", "a\n" * 12)
    write("labels.txt", "\n".join(labels))
    write("tweets.jsonl", [{"data": [{"id": "1", "text": "a"}]}])
    write("ours.toml", blocks(DECLARATIONS, "toml")[0])


@pytest.fixture
def quick(files, monkeypatch):
    """Builds run just one analysis."""
    run = auditing.Plan.run
    brief = {"only": ["classes"], "pdf": False, "cache_dir": Path("cache")}
    monkeypatch.setattr(
        auditing.Plan, "run", lambda plan, opts, *more: run(plan, replace(opts, **brief), *more)
    )


COMMANDS = [
    line for b in blocks(AUDIT + FORMATS, "sh") for line in b.replace("\\\n", "").splitlines()
]
COMMANDS += [
    f"corpuslens audit posts.csv --text tweet {flags}"
    for flags in re.findall(r"\| `(--[^`]*(?:abusive|threshold) [^`]*)`", FORMATS)
]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands_run(quick, request, command):
    arguments = shlex.split(command)[1:]
    if "--compare" in arguments:
        arguments += ["--data-dir", str(request.getfixturevalue("real_data"))]
    assert cli.run(arguments + ["--cache-dir", "cache"] * (arguments != ["list"])) == 0


def test_the_python_example_runs(quick):
    exec(blocks(AUDIT, "python")[0], names := {})
    assert names["audit"].dataset.classes == {"hate": 4, "offensive": 4, "neither": 4}


@pytest.mark.parametrize("example", blocks(DECLARATIONS, "toml"), ids=lambda text: text[:22])
def test_the_toml_examples_load_and_fit_the_schemas(files, write, cache, example):
    values, name = tomllib.loads(example), write("example.toml", example)
    kind = "collection" if "datasets" in values else "declaration"
    jsonschema.validate(values, json.loads(schemas()[f"{kind}.json"]))
    entry = read_collection(Path(name))[1][-1] if "datasets" in values else resolve(name, Path())
    dataset, _ = load(entry, data_dir=None, cache=cache)
    assert dataset.class_counts["hate"] == len(dataset.rows) / 3


def test_the_catalogue_fits_the_schema():
    validator = jsonschema.Draft202012Validator(json.loads(schemas()["declaration.json"]))
    for path in (ROOT / "datasets").glob("*.toml"):
        validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize("name", schemas())
def test_the_schemas_are_current_and_every_key_is_documented(name):
    schema = json.loads(schemas()[name])
    published = json.loads((ROOT / "docs" / "schemas" / name).read_text(encoding="utf-8"))
    assert published == schema, "run: python -m corpuslens.declarations.schemas docs/schemas"
    tables = [t for d in (schema, *schema["$defs"].values()) for t in d.get("anyOf", [d])]
    keys = {key for table in tables for key in table.get("properties", ())}
    assert {key for key in keys if f"`{key}`" not in DECLARATIONS} == set()
