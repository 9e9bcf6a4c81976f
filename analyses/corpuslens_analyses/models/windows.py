"""Texts of any length, as the windows that a classifier reads.

A text is abusive if any part of it is, so its log-odds are those of its most abusive window.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from corpuslens_analyses.models.batches import infer
from corpuslens_analyses.models.device import Hardware
from corpuslens_analyses.models.encoder import load_encoder
from corpuslens_analyses.models.hub import Pretrained
from corpuslens_analyses.models.network import inputs
from corpuslens_analyses.models.recipe import Recipe

# These three bound the memory, however long the texts are.
_KEPT = 2  # Windows of a text whose frozen states are kept. The others' are computed when read.
_AT_ONCE = 256  # Windows that are not kept, and whose states exist at one time.
_TAUGHT = 4  # Windows of a text that one training step learns from.

Place = tuple[int, int]  # The number of a text, and of a window in it.


class Windows:
    def __init__(
        self, source: Pretrained, recipe: Recipe, texts: Sequence[str], on: Hardware
    ) -> None:
        self._source, self._recipe, self._on = source, recipe, on
        self._ids = load_encoder(source).tokens.windows(texts, recipe.tokens)
        first = [place for place in self._places(range(len(texts))) if place[1] < _KEPT]
        self._kept = dict(zip(first, self._compute(first), strict=True))

    @property
    def widths(self) -> list[int]:
        """For each text, the number of tokens in each of its windows."""
        return [len(windows[0]) for windows in self._ids]

    def log_odds(self, network: nn.Module) -> NDArray[np.float64]:
        places = self._places(range(len(self._ids)))
        highest = np.full(len(self._ids), -np.inf)
        np.maximum.at(highest, [text for text, _ in places], self._scores(network, places))
        return highest

    def to_learn_from(self, network: nn.Module, text: int) -> list[Tensor]:
        """The inputs for a text's windows or, if it has many, for those that now score highest."""
        places = self._places([text])
        if len(places) > _TAUGHT:
            ranked = np.argsort(-self._scores(network, places), kind="stable")
            places = [places[i] for i in ranked[:_TAUGHT]]
        return self._read(places)

    def _places(self, texts: Sequence[int]) -> list[Place]:
        return [(text, window) for text in texts for window in range(len(self._ids[text]))]

    def _scores(self, network: nn.Module, places: Sequence[Place]) -> NDArray[np.float64]:
        kept = [row for row, place in enumerate(places) if place in self._kept]
        others = [row for row, place in enumerate(places) if place not in self._kept]
        groups = [kept, *(others[at : at + _AT_ONCE] for at in range(0, len(others), _AT_ONCE))]
        scores = np.empty(len(places))
        for rows in groups:
            items = self._read([places[row] for row in rows])
            scores[rows] = [output.item() for output in infer(network, items, self._on.device)]
        return scores

    def _read(self, places: Sequence[Place]) -> list[Tensor]:
        missing = [place for place in places if place not in self._kept]
        computed = iter(self._compute(missing) if missing else ())
        return [self._kept[place] if place in self._kept else next(computed) for place in places]

    def _compute(self, places: Sequence[Place]) -> list[Tensor]:
        ids = [self._ids[text][window] for text, window in places]
        return inputs(self._source, self._recipe, ids, self._on)


def pooled(log_odds: Tensor, counts: Sequence[int]) -> Tensor:
    """For training: the highest log-odds of each text, whose windows are `counts` in a row.

    The gradient is that of a smooth maximum. With the plain one, a window that began with a low
    score would never be learned from, even if it held the abuse.
    """
    if len(log_odds) == len(counts):
        return log_odds
    by_text = pad_sequence(
        list(torch.split(log_odds, list(counts))), batch_first=True, padding_value=-torch.inf
    )
    smooth = by_text.logsumexp(dim=1)
    return smooth + (by_text.amax(dim=1) - smooth).detach()
