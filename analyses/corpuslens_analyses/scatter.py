"""Labels beside the points of a scatter plot. Vega-Lite can't keep them from colliding."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from corpuslens_analyses.charts import WIDTH, Record, Spec, field, layer

_HEIGHT, _MARGIN = 320, 24
SIZE: dict[str, Any] = {"width": WIDTH, "height": _HEIGHT}
SCALE = {"zero": False, "nice": False, "padding": _MARGIN}
_LETTER, _LINE, _POINT, _LONGEST = 5.8, 12, 12, 22  # Pixels, and then letters.


def labels(encoding: Spec) -> Spec:
    """Draws what `with_labels` placed."""
    shift = {"dx": {"expr": "datum.dx"}, "dy": {"expr": "datum.dy"}}
    return layer("text", encoding | {"text": field("label:N")}, fontSize=10, **shift)


def with_labels(records: Sequence[Record], key: str) -> list[Record]:
    """Earlier records choose first. One with no free place keeps only its tooltip."""
    places = np.array([[record["x"], record["y"]] for record in records], dtype=float) * [1, -1]
    frame = np.array([WIDTH, _HEIGHT])
    spread = np.maximum(np.ptp(places, axis=0), 1e-12)
    places = _MARGIN + (places - places.min(axis=0)) / spread * (frame - 2 * _MARGIN)
    centres, sizes = list(places), [np.array([_POINT, _POINT])] * len(places)
    placed: list[Record] = []
    for record, place in zip(records, places, strict=True):
        name = str(record[key])
        name = name if len(name) <= _LONGEST else f"{name[: _LONGEST - 1]}…"
        size = np.array([len(name) * _LETTER, _LINE])
        placed.append({**record, "label": "", "dx": 0, "dy": 0})
        for side in ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)):
            shift = side * ((size + _POINT) / 2 + 1)
            inside = (np.abs(place + shift - frame / 2) <= (frame - size) / 2).all()
            touching = np.abs(np.array(centres) - place - shift) < (np.array(sizes) + size) / 2
            if inside and not touching.all(axis=1).any():
                centres.append(place + shift)
                sizes.append(size)
                placed[-1] = {**record, "label": name, "dx": round(shift[0]), "dy": round(shift[1])}
                break
    return placed
