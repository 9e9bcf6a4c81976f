"""The rows that time a command and its Python call, at the usual size and at ten times that.

Each is run once, with a cold cache, on made-up data.
"""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from figures import Entry, Figure, described
from sides import WORK, Inputs, corpuslens, emptied, python
from timing import Timing

_MODEL = "unitary/toxic-bert=toxic"
_CANDIDATES = "davidson,edos"
_FLAGGING = "duplicates,text-quality,privacy,label-errors"
_COLUMNS = {"text": "text", "label": "label", "abusive": "hate,offensive", "language": "en"}
_CALL = "import corpuslens, json, sys; corpuslens.{}(*sys.argv[2:], **json.loads(sys.argv[1])){}"
_SCRATCH = WORK / "command"
Run = Callable[[Path], Timing]  # Takes the declaration of a dataset.


def review(inputs: Inputs) -> Iterator[Entry]:
    def served(declaration: Path) -> Timing:
        keywords = {"decisions": _SCRATCH / "decisions.csv", "browser": False}
        return _command("review", [declaration], keywords, until=_decides_on_first_card)

    def listed(declaration: Path) -> Timing:
        keywords = {"only": _FLAGGING, "pdf": False, "out": _SCRATCH / "site"}
        return _call("build", [declaration], keywords, then=".evidence_frame()")

    yield _at_both_sizes("`review`, until the first decision is saved", served, inputs)
    yield _at_both_sizes("The same rows in Python, by `evidence_frame`", listed, inputs)


def _decides_on_first_card(line: str) -> bool:
    """Makes the requests that the page makes, once the server has printed its address."""
    if not (address := re.search(r"http://127\.0\.0\.1:\S+", line)):
        return False

    def ask(name: str, body: bytes | None = None) -> Any:
        request = Request(address[0] + name, body, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    card = ask(f"card?index={ask('queue')['first_open']}")
    ask("decision", json.dumps({"key": card["rows"][0]["key"], "action": "keep"}).encode())
    return True


def fix(inputs: Inputs) -> Iterator[Entry]:
    def fixed(way: Callable[..., Timing], declaration: Path) -> Timing:
        timing = way("fix", [declaration], {"to": _SCRATCH / "fixed"})
        shutil.copytree(_SCRATCH / "fixed", _new_version(declaration).parent, dirs_exist_ok=True)
        return timing

    yield from _both_ways("`fix`", fixed, inputs)


def _new_version(declaration: Path) -> Path:
    return declaration.with_suffix("") / declaration.name


def diff(inputs: Inputs) -> Iterator[Entry]:
    def compared(way: Callable[..., Timing], old: Path) -> Timing:
        new = _new_version(old)
        if not new.exists():
            _command("fix", [old], {"to": new.parent})
        return way("diff", [old, new], {"out": _SCRATCH / "site"})

    yield from _both_ways("`diff` of a dataset and its fixed version", compared, inputs)


def model(inputs: Inputs) -> Iterator[Entry]:
    keywords = {"model": _MODEL, "only": "transfer"}
    yield from _audits("`transfer` with `--model`, a BERT of base size", keywords, inputs)


def mixes(inputs: Inputs) -> Iterator[Entry]:
    keywords = {"compare": _CANDIDATES, "only": "mixes"}
    yield from _audits("`mixes` with two candidates", keywords, inputs)


def _audits(work: str, keywords: dict[str, Any], inputs: Inputs) -> Iterator[Entry]:
    common = _COLUMNS | {"pdf": False, "data_dir": inputs.data, "out": _SCRATCH / "site"}

    def audited(way: Callable[..., Timing], declaration: Path) -> Timing:
        return way("audit", [declaration.with_suffix(".csv")], common | keywords)

    yield from _both_ways(work, audited, inputs)


def _both_ways(
    work: str, run: Callable[[Callable[..., Timing], Path], Timing], inputs: Inputs
) -> Iterator[Entry]:
    yield _at_both_sizes(work, lambda declaration: run(_command, declaration), inputs)
    yield _at_both_sizes("The same in Python", lambda declaration: run(_call, declaration), inputs)


def _at_both_sizes(work: str, run: Run, inputs: Inputs) -> Figure:
    sizes = inputs.usual_rows, 10 * inputs.usual_rows
    usual, large = (run(inputs.made_up(rows)) for rows in sizes)
    return Figure(
        work,
        f"{sizes[0]:,} rows: {described([usual])}",
        f"{sizes[1]:,} rows: {described([large])}",
        f"{large.seconds / usual.seconds:.1f}x as long",
    )


def _command(name: str, paths: list[Path], keywords: dict[str, Any], **options: Any) -> Timing:
    flags = []
    for keyword, value in _with_cold_cache(keywords).items():
        flag = keyword.replace("_", "-")
        flags += [f"--no-{flag}"] if value is False else [f"--{flag}", value]
    return corpuslens(name, *paths, *flags, **options)


def _call(name: str, paths: list[Path], keywords: dict[str, Any], then: str = "") -> Timing:
    given = json.dumps(_with_cold_cache(keywords), default=str)
    return python("-c", _CALL.format(name, then), given, *paths)


def _with_cold_cache(keywords: dict[str, Any]) -> dict[str, Any]:
    return keywords | {"cache_dir": emptied(_SCRATCH) / "cache"}
