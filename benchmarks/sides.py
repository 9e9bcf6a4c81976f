"""How each side of a comparison is run: this checkout, a released commit, or a peer."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import venv
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import OUT, Timing, timed

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = OUT / "work"


@dataclass(frozen=True)
class Inputs:
    data: Path  # It holds a folder for each real dataset.
    eleven: Path = ROOT / "site" / "corpuslens.toml"
    atlas: Path = ROOT / "site" / "atlas.toml"
    added: str = "edos"  # The dataset that is added to the atlas last.
    usual_rows: int = 25_000
    most_rows: int = 1_000_000
    explained_lengths: tuple[int, ...] = (5, 10, 15, 20, 25, 30, 40, 50, 65, 80)  # In words.

    @property
    def davidson(self) -> Path:
        return self.data / "davidson" / "labeled_data.csv"

    def made_up(self, rows: int) -> Path:
        """The declaration of a made-up dataset whose common words are Davidson's."""
        declaration = WORK / "made-up" / f"rows-{rows}.toml"
        if not declaration.exists():
            python(HERE / "synthetic.py", declaration, rows, self.davidson)
        return declaration


def python(
    *arguments: object, source: Path = ROOT, env: Mapping[str, str] | None = None, **options: Any
) -> Timing:
    """Runs Python with the corpuslens that is in the folder `source`."""
    packages = os.pathsep.join(str(source / name) for name in ("generator", "analyses"))
    return timed(sys.executable, *arguments, env={"PYTHONPATH": packages, **(env or {})}, **options)


def corpuslens(*arguments: object, **options: Any) -> Timing:
    return python("-m", "corpuslens", *arguments, **options)


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def places(folder: Path, inputs: Inputs) -> list[object]:
    """The flags that keep a build's cache and site in this folder."""
    return ["--data-dir", inputs.data, "--cache-dir", folder / "cache", "--out", folder / "site"]


def released(commit: str) -> Path:
    """The source of an earlier commit. It runs on the libraries of the present environment."""
    folder = emptied(WORK / commit)
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    compile_source(folder)
    return folder


def compile_source(source: Path) -> None:
    """An installed package comes with its bytecode, so no timed run should have to write it."""
    python("-m", "compileall", "-q", source / "generator", source / "analyses")


def peer(name: str, *arguments: object, env: Mapping[str, str] | None = None) -> Timing:
    """Runs peers/<name>.py in an environment of its own, which is installed on first use."""
    folder = OUT / f"env-{name}"
    interpreter = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not (folder / "installed").exists():
        venv.create(folder, with_pip=True, clear=True)
        timed(interpreter, "-m", "pip", "install", "-q", "-r", HERE / "peers" / f"{name}.txt")
        (folder / "installed").touch()
    return timed(interpreter, HERE / "peers" / f"{name}.py", *arguments, env=env)
