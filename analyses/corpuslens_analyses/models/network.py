"""An encoder cut in two: frozen lower layers, run once for a text, and the part that is trained."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from torch import Tensor, nn

from corpuslens_analyses.models.batches import infer
from corpuslens_analyses.models.bert import Layer
from corpuslens_analyses.models.device import Hardware
from corpuslens_analyses.models.encoder import hidden_states, load_encoder, with_transformers
from corpuslens_analyses.models.hub import Pretrained
from corpuslens_analyses.models.recipe import Recipe

_SHALLOW = 6


class TopLayers(nn.Module):
    """Reads the states of the frozen layers. The last layer is worked out for one token only."""

    def __init__(self, layers: Sequence[Layer], width: int) -> None:
        super().__init__()
        self.middle, self.last = nn.ModuleList(layers[:-1]), layers[-1]
        self.head = nn.Linear(width, 1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        for layer in self.middle:
            states = layer(states, mask)
        return _log_odds(self.head, self.last.first_token(states, mask))


class WholeEncoder(nn.Module):
    """Reads token ids."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = deepcopy(model)
        self.head = nn.Linear(model.config.hidden_size, 1)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.model(input_ids=ids, attention_mask=mask.long())[0]
        return _log_odds(self.head, states[:, 0])


def _log_odds(head: nn.Linear, first_token: Tensor) -> Tensor:
    # In float32: bfloat16 would round the log-odds to two digits.
    return first_token.float() @ head.weight[0].float() + head.bias.float()


def _trained_layers(source: Pretrained, recipe: Recipe) -> range | None:
    """None if the whole encoder is trained."""
    bert = load_encoder(source).bert
    if recipe.whole or bert is None:
        return None
    # The top third of a deep encoder serves its pretraining task. Dropping it costs little F1.
    used = bert.depth if bert.depth <= _SHALLOW else max(_SHALLOW, 2 * bert.depth // 3)
    return range(used // 2, used)


def trained_part(source: Pretrained, recipe: Recipe) -> nn.Module:
    """A fresh copy in float32, with a head drawn from torch's current seed."""
    _, width, bert = load_encoder(source)
    if bert and (trained := _trained_layers(source, recipe)):
        return TopLayers([bert.layer(number) for number in trained], width)
    return WholeEncoder(with_transformers(source)[1]).requires_grad_()


def inputs(source: Pretrained, recipe: Recipe, ids: Sequence[Tensor], on: Hardware) -> list[Tensor]:
    """What the trained part reads, for each sequence of token ids."""
    trained = _trained_layers(source, recipe)
    if trained is None:
        return list(ids)

    def lower(batch: Tensor, mask: Tensor) -> Tensor:
        return hidden_states(source, on, batch, mask, layers=trained.start)[-1]

    return [s[: len(text)] for s, text in zip(infer(lower, ids, on.device), ids, strict=True)]
