"""Gets a worker ready to draw and typeset, while the main process imports, reads and measures."""

import json

from corpuslens.report.drawing import draw
from corpuslens.report.pdf import require_pango
from corpuslens.workers import Workers

_BAR = {"data": {"values": [{"x": 0}]}, "mark": "bar", "encoding": {"x": {"field": "x"}}}
_PANGO = {"pango": ()}


def warm_up(workers: Workers, *, pdf: bool) -> None:
    """It returns at once, and a second call adds no work."""
    if pdf:
        workers.begin(require_pango, _PANGO)
    workers.begin(draw, {"first chart": (json.dumps(_BAR), False)})


def check_pango(workers: Workers) -> None:
    """A worker answers, so that this process need not import WeasyPrint."""
    list(workers.execute(require_pango, _PANGO, per_worker=1))
