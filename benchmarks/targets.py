"""The rows of the benchmark that have a target."""

import json
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

from figures import Entry, Figure, Note, faster, slower, steps, within
from sides import HERE, WORK, Inputs, corpuslens, emptied, peer, places, python, released
from timing import AVX2_ONLY, OUT, Failure, Timing, in_turn

RELEASE = "8167f00"
_ANALYSES_OF_RELEASE = (
    "classes,time,authors,duplicates,lsi,centroids,words,topics,agreement,label-errors,transfer,"
    "explanations,shortcuts,identity,hatecheck"
)
_WITHOUT_MODELS = "classes,lsi,words,duplicates"  # The README's "report in seconds".
_FIRST_FINDING = r"^  (Serious|Warning|Note) \("
_WARM_UP_ROWS = 300


def atlas(inputs: Inputs) -> Iterator[Entry]:
    """One cold build serves all three figures. Its cache and its site are kept."""
    folder = emptied(OUT / "atlas")
    keys = tomllib.loads(inputs.atlas.read_text(encoding="utf-8"))
    keys["datasets"].remove(inputs.added)
    all_but_one = folder / inputs.atlas.name
    all_but_one.write_text("".join(f"{key} = {json.dumps(one)}\n" for key, one in keys.items()))

    def build(collection: Path) -> Timing:
        return corpuslens("build", collection, *places(folder, inputs))

    first = build(all_but_one)
    yield steps(f"the atlas without `{inputs.added}` ({first.seconds:,.0f} s)", first)
    added = build(inputs.atlas)
    cold = Timing(first.seconds + added.seconds, max(first.gigabytes, added.gigabytes))
    yield within("The atlas, cold, as the sum of two builds", [cold], 25 * 60, 6)
    yield within(f"The atlas, with `{inputs.added}` added", [added], 90)
    yield steps(f"the atlas with `{inputs.added}` added", added)
    # A build that could not read its datasets would be quick for the wrong reason.
    built, declared = len(_results(folder)), len(keys["datasets"]) + 1
    yield Note(f"The atlas has datasheets for {built} of its {declared} datasets.")
    (unchanged,) = in_turn(partial(build, inputs.atlas))
    yield within("The atlas, with nothing changed", unchanged, 20)
    yield steps("the atlas with nothing changed", unchanged[-1])


def audit(inputs: Inputs) -> Iterator[Entry]:
    usual, _ = _full_audits(inputs)
    yield steps("the audit of Davidson", usual[-1])
    peer("datalab", inputs.davidson, _WARM_UP_ROWS)  # This also fetches the encoder.
    theirs = peer("datalab", inputs.davidson, env={"HF_HUB_OFFLINE": "1"})
    work = "`audit` of Davidson, cold, with every analysis and the PDF"
    yield faster(work, usual, "cleanlab's Datalab", [theirs], 6)
    first = median(run.seconds_until(_FIRST_FINDING) for run in usual)
    yield Figure("The same, until the first finding is printed", f"{first:.1f} s")


def avx2(inputs: Inputs) -> Iterator[Entry]:
    machine = python(HERE / "machine.py", env=AVX2_ONLY).lines[-1][1]
    if "bfloat16" in machine or "torch with AVX2" not in machine:
        raise Failure(f"The limit to AVX2 is not in force: {machine}")
    usual, limited = _full_audits(inputs)
    work = "`audit` of Davidson, with AVX2 only and no bfloat16"
    yield slower(work, limited, "without that limit", usual, 1.3)
    yield steps("the audit with AVX2 only", limited[-1])
    yield Note(f"With AVX2 only: {machine}")


@cache
def _full_audits(inputs: Inputs) -> list[list[Timing]]:
    """The usual runs and those with AVX2 only. They take turns, since their ratio is a target."""
    _audit(inputs, "--only", "classes")  # The libraries are then in the system's file cache.
    return in_turn(partial(_audit, inputs), partial(_audit, inputs, env=AVX2_ONLY))


def busy(inputs: Inputs) -> Iterator[Entry]:
    transfer = partial(_audit, inputs, "--only", "transfer", "--no-pdf")
    idle, disturbed = in_turn(transfer, _one_core_busy()(transfer))
    work = "`transfer` on Davidson, while another program keeps one core busy"
    yield slower(work, disturbed, "idle", idle, 1.7)


@contextmanager
def _one_core_busy() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def no_models(inputs: Inputs) -> Iterator[Entry]:
    ours = partial(_audit, inputs, "--only", _WITHOUT_MODELS, "--no-pdf")
    theirs = partial(peer, "profiler", inputs.davidson, WORK / "profile.html")
    for side in (ours, theirs):
        side()  # The libraries are then in the system's file cache.
    our_runs, their_runs = in_turn(ours, theirs)
    work = "`audit` of Davidson without neural models"
    yield faster(work, our_runs, "fg-data-profiling", their_runs, 4)
    yield steps("the audit without neural models", our_runs[-1])


def _audit(inputs: Inputs, *flags: str, **options: Any) -> Timing:
    columns = "--text", "tweet", "--label", "class", "--abusive", "0,1"
    return _cold(inputs, "audit", inputs.davidson, *columns, *flags, **options)


def _cold(inputs: Inputs, *arguments: object, **options: Any) -> Timing:
    return corpuslens(*arguments, *places(emptied(WORK / "build"), inputs), **options)


def _results(folder: Path) -> list[Path]:
    return sorted(folder.glob("site/datasets/*/results.json"))


def eleven(inputs: Inputs) -> Iterator[Entry]:
    build = partial(_cold, inputs, "build", inputs.eleven, "--only", _ANALYSES_OF_RELEASE)
    ours, theirs = in_turn(build, partial(build, source=released(RELEASE)))
    yield faster("The paper's eleven datasets, cold", ours, f"commit {RELEASE}", theirs, 2)
    yield steps("the eleven datasets", ours[-1])
    yield steps(f"the eleven datasets with commit {RELEASE}", theirs[-1])


def million(inputs: Inputs) -> Iterator[Entry]:
    (runs,) = in_turn(partial(_cold, inputs, "build", inputs.made_up(inputs.most_rows)))
    rows = f"{inputs.most_rows:,} rows"
    yield within(f"{rows}, cold, with every analysis and the PDF", runs, 180, 4)
    yield steps(rows, runs[-1])
    (results,) = _results(WORK / "build")
    analyses = json.loads(results.read_bytes())["analyses"]
    if skipped := [key for key, one in analyses.items() if one["status"] == "skipped"]:
        yield Note(f"Not assessed on the {rows}: {', '.join(f'`{key}`' for key in skipped)}.")


def explanations(inputs: Inputs) -> Iterator[Entry]:
    folder = emptied(WORK / "explanations")

    def stage(*arguments: object) -> Timing:
        """Each stage has a process of its own, so that none finds another's work in memory."""
        run = python(HERE / "explaining.py", folder, *arguments)
        return replace(run, seconds=_outcome(run)["seconds"])

    stage("prepare", inputs.data, *inputs.explained_lengths)
    stage("full-tree")
    (ours,) = in_turn(partial(stage, "ours"))
    budget = _outcome(stage("budget", _outcome(ours[0])["error"]))["max_evals"]
    lengths = inputs.explained_lengths
    work = f"Explanations of {len(lengths)} texts of {min(lengths)} to {max(lengths)} words"
    errors = [f"{_outcome(ours[0])['error']:.1%} for corpuslens"]
    for way, name in (
        ("one-by-one", "shap, one masked text at a time in float32"),
        ("batched", "shap, with our batches and precision"),
    ):
        theirs = stage(way, budget)
        yield faster(work, ours, name, [theirs], 15)
        errors.append(f"{_outcome(theirs)['error']:.1%} for {name}")
    yield Note(f"shap got `max_evals={budget}`. The errors are {'; '.join(errors)}.")


def _outcome(run: Timing) -> dict[str, Any]:
    return next(json.loads(line) for _, line in reversed(run.lines) if line.startswith('{"'))
