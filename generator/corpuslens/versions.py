"""The version of a piece of code, for cache keys: nobody has to remember to raise a number."""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from corpuslens.cache import digest

# The libraries that a report lists.
_REPORTED = (
    "numpy", "scipy", "pandas", "pyarrow", "pydantic", "regex", "scikit-learn", "torch",
    "transformers", "opentsne", "altair", "vl-convert-python", "weasyprint",
    "icu4py", "stopwordsiso", "gensim", "tokenizers",
)  # fmt: skip
_OWN_PACKAGES = ("corpuslens", "corpuslens_analyses")
# An import statement as our formatter writes it. To parse only these is several times as fast.
_OWN_IMPORT = re.compile(
    rb"^ *(from [\w.]+ import (?:\([^)]*\)|.+)|import [\w.]+(?: as \w+)?(?=\r?$|  #))", re.MULTILINE
)
# Asking Python for a module's distribution takes half a second, so those that we use are listed.
_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "linkify_it": "linkify-it-py",
    "phonenumbers": "phonenumberslite",
    "vl_convert": "vl-convert-python",
    "markdown_it": "markdown-it-py",
}
# Libraries that do part of another's work, and that our code need not import.
_WORKS_THROUGH = {
    "pandas": ("numpy", "pyarrow"),
    "sklearn": ("numpy", "scipy"),
    "transformers": ("tokenizers",),
    "weasyprint": ("pydyf", "fonttools"),
}


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _REPORTED}


def code_version(function: Callable[..., Any]) -> str:
    """Changes with the function's file, and with the files and libraries that it imports."""
    files, libraries = dependencies(function)
    sources = sorted(_read(path).checksum for path in files)
    versions = sorted(f"{name} {_library_version(name)}" for name in libraries)
    return digest(function.__qualname__, *sources, *versions)


def dependencies(function: Callable[..., Any]) -> tuple[set[Path], set[str]]:
    """The source files that a function can reach by imports, and the libraries that they name."""
    files: set[Path] = set()
    libraries: set[str] = set()
    waiting = [Path(str(sys.modules[function.__module__].__file__)).resolve()]
    while waiting:
        if (path := waiting.pop()) in files:
            continue
        files.add(path)
        source = _read(path)
        waiting += source.files
        libraries |= source.libraries
    return files, libraries


class _Source(NamedTuple):
    checksum: str
    files: set[Path]  # The source files that it imports.
    libraries: set[str]


def _read(path: Path) -> _Source:
    """Only a user's file can change while the process runs."""
    return _own_source(path) if _is_own(path) else _source(path, path.read_bytes())


def _source(path: Path, code: bytes) -> _Source:
    source = _Source(digest(code), set(), set())
    for module in _imported_by(code):
        package, *inner = module.split(".")
        if package in sys.stdlib_module_names:
            continue
        if package in _OWN_PACKAGES:
            source.files.update(_own_file(package, *inner))
        elif root := _source_root(package, path.parent):
            source.files.update(_file_of(root, inner))
        else:
            source.libraries.update([package, *_WORKS_THROUGH.get(package, ())])
    return source


@cache
def _is_own(path: Path) -> bool:
    return any(path.is_relative_to(_own_root(package)) for package in _OWN_PACKAGES)


@cache
def _own_root(package: str) -> Path:
    return _installed_at(package) or Path()


@cache
def _own_file(package: str, *inner: str) -> list[Path]:
    return _file_of(_own_root(package), inner)


@cache
def _own_source(path: Path) -> _Source:
    """Our modules keep their data in TOML files in their own folder."""
    code = path.read_bytes()
    source = _source(path, b"\n".join(_OWN_IMPORT.findall(code)))
    return source._replace(checksum=digest(code, _data_in(path.parent)))


@cache
def _data_in(folder: Path) -> str:
    return digest(*(path.read_bytes() for path in sorted(folder.glob("*.toml"))))


@cache
def _imported_by(code: bytes) -> list[str]:
    return list(_imports(ast.parse(code)))


def _imports(node: ast.AST) -> Iterator[str]:
    """Dotted names, also from inside functions. A relative import has an empty first part."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        start = "." * node.level + (f"{node.module}." if node.module else "")
        yield from (start + alias.name for alias in node.names)
    else:
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child)


def _source_root(package: str, beside: Path) -> Path | None:
    """Where a top-level module's source is. None for a library, which has a version instead."""
    if not package:
        return beside
    if _library_version(package):
        return None
    return _installed_at(package)


def _installed_at(package: str) -> Path | None:
    spec = find_spec(package)
    if not (spec and spec.origin and spec.origin.endswith(".py")):
        return None
    origin = Path(spec.origin).resolve()
    return origin.parent if spec.submodule_search_locations else origin.with_suffix("")


def _file_of(root: Path, inner: Sequence[str]) -> list[Path]:
    """The file of the longest part of a dotted name that is a module."""
    for length in range(len(inner), -1, -1):
        stem = root.joinpath(*(part or ".." for part in inner[:length]))
        for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if path.is_file():
                return [path.resolve()]
    return []


@cache
def _library_version(package: str) -> str:
    """Empty if no installed distribution has the module."""
    with suppress(PackageNotFoundError):
        return version(_DISTRIBUTIONS.get(package, package))
    spec = find_spec(package)
    if not (spec and "site-packages" in str(spec.origin or spec.submodule_search_locations)):
        return ""
    return " ".join(map(version, _by_module().get(package, ())))


_by_module = cache(packages_distributions)
