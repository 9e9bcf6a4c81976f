"""BERT's layers, written out so that they can be run in parts and without importing transformers.

RoBERTa and its relatives have the same layers. The tests compare the outputs with transformers'.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

Weights = Mapping[str, Tensor]  # By the names that they have in transformers' BertModel.

_KINDS = ("bert", "roberta", "xlm-roberta", "camembert")


def is_bert_shaped(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in _KINDS
        and config["hidden_act"] == "gelu"
        and not config.get("is_decoder")
    )


class Affine(nn.Module):
    """Holds a copy of the weights and biases of some named modules, one above the other."""

    def __init__(self, weights: Weights, *names: str) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.cat([weights[f"{name}.weight"] for name in names]))
        self.bias = nn.Parameter(torch.cat([weights[f"{name}.bias"] for name in names]))

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.weight, self.bias)


class Norm(Affine):
    def __init__(self, weights: Weights, name: str, epsilon: float) -> None:
        super().__init__(weights, name)
        self._epsilon = epsilon

    def forward(self, states: Tensor) -> Tensor:
        return torch.layer_norm(states, self.weight.shape, self.weight, self.bias, self._epsilon)


class Layer(nn.Module):
    def __init__(self, config: Mapping[str, Any], weights: Weights, number: int) -> None:
        super().__init__()
        at, epsilon = f"encoder.layer.{number}", config["layer_norm_eps"]
        self._heads: int = config["num_attention_heads"]
        self._scale: float = (config["hidden_size"] / self._heads) ** -0.5
        parts = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        self.query_key_value = Affine(weights, *parts)
        self.attention_output = Affine(weights, f"{at}.attention.output.dense")
        self.attention_norm = Norm(weights, f"{at}.attention.output.LayerNorm", epsilon)
        self.widen = Affine(weights, f"{at}.intermediate.dense")
        self.narrow = Affine(weights, f"{at}.output.dense")
        self.norm = Norm(weights, f"{at}.output.LayerNorm", epsilon)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        by_head = self.query_key_value(states).unflatten(-1, (3, self._heads, -1))
        query, key, value = by_head.permute(2, 0, 3, 1, 4).contiguous()
        mixed = self._attention(query @ key.mT, mask[:, None, None]) @ value
        return self._after_attention(mixed.transpose(1, 2).flatten(2), states)

    def first_token(self, states: Tensor, mask: Tensor) -> Tensor:
        """`forward(...)[:, 0]`, with no token's key or value worked out.

        The one query is taken back through the keys' matrix, and the values' matrix is applied
        after the states are mixed. The keys' bias adds the same to every score, so it drops out.
        """
        first, projection = states[:, 0], self.query_key_value
        to_query, to_key, to_value = projection.weight.view(3, self._heads, -1, first.shape[-1])
        query_bias, _, value_bias = projection.bias.view(3, -1)
        query = nn.functional.linear(first, to_query.flatten(0, 1), query_bias)
        sought = torch.einsum("thd,hdw->thw", query.view(len(first), self._heads, -1), to_key)
        mixed = self._attention(sought @ states.mT, mask[:, None]) @ states
        values = torch.einsum("thw,hdw->thd", mixed, to_value).flatten(1) + value_bias
        return self._after_attention(values, first)

    def _attention(self, products: Tensor, mask: Tensor) -> Tensor:
        # Written out: on a processor, torch's fused attention takes 3 to 8 times as long to train.
        padding = torch.where(mask, 0, -torch.inf).to(products.dtype)
        scores = torch.add(padding, products, alpha=self._scale)
        return scores.softmax(-1, torch.float32).to(products.dtype)

    def _after_attention(self, mixed: Tensor, states: Tensor) -> Tensor:
        attended = self.attention_norm(self.attention_output(mixed) + states)
        output: Tensor = self.norm(self.narrow(gelu(self.widen(attended))) + attended)
        return output


class Bert:
    """The pretrained weights, in float32 on the processor. They are shared, so never changed."""

    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        self._config, self._weights = config, weights
        self.depth: int = config["num_hidden_layers"]
        self._norm = Norm(weights, "embeddings.LayerNorm", config["layer_norm_eps"])
        # RoBERTa numbers its positions from after the padding token's id.
        self._first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1

    def layer(self, number: int) -> Layer:
        """A fresh copy."""
        return Layer(self._config, self._weights, number)

    def embedded(self, ids: Tensor) -> Tensor:
        """The table of words is large and only looked up, so it stays on the processor."""
        words, positions, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        places = positions[self._first_position :][: ids.shape[1]] + kinds[0]
        states: Tensor = self._norm(nn.functional.embedding(ids.cpu(), words) + places)
        return states
