"""Changing a value deep inside a record, by the paths that declarations use."""

import json
import re
from collections.abc import Callable
from typing import Any

from corpuslens.reading.tables.table import as_list, as_nested, fold

Change = Callable[[Any], Any]
_CONDITION = re.compile(r"\[(?P<field>[^=\]]+)=(?P<value>[^\]]*)\]")


def changed_at(value: Any, path: str, change: Change) -> Any:
    """A copy of the value, in which whatever the path leads to is changed."""
    if not path:
        return change(value)
    if isinstance(value, str):
        return _inside(value, as_nested(value), lambda found: changed_at(found, path, change))
    if isinstance(value, list):
        return [changed_at(item, path, change) for item in value]
    if not isinstance(value, dict):
        return value
    if condition := _CONDITION.match(path):
        is_meant = str(value.get(condition["field"])) == condition["value"]
        return changed_at(value, path[condition.end() :], change) if is_meant else value
    result = dict(value)
    for key in value:
        step, rest = path[: len(key) + 1], path[len(key) + 1 :]
        if fold(step) == fold(f".{key}") and rest[:1] in ("", ".", "["):
            result[key] = changed_at(value[key], rest, change)
    return result


def as_it_is(change: Change) -> Change:
    """The way into a cell that holds a single value."""
    return change


def each_item(change: Change, separator: str | None = None) -> Change:
    """Changes each item of a list, also of one written in a cell. A plain value is one item."""

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(item) for item in value]
        if isinstance(value, str) and (items := as_list(value.strip())) is not None:
            return _inside(value, items, changed)
        if isinstance(value, str) and separator:
            return separator.join(map(change, value.split(separator)))
        return change(value)

    return changed


def _inside(text: str, found: Any, change: Change) -> str:
    """A cell that holds JSON is written anew only if something in it changes."""
    if found is None or (result := change(found)) == found:
        return text
    return json.dumps(result, ensure_ascii=False, default=str)
