"""Vectors for whole texts and for single words, from a pretrained encoder."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from corpuslens_analyses.models.batches import infer
from corpuslens_analyses.models.device import Hardware, hardware
from corpuslens_analyses.models.encoder import hidden_states, load_encoder
from corpuslens_analyses.models.hub import Pretrained

_WORD_TOKENS = 16
_WINDOW_TOKENS = 128
_DEPTHS = (1 / 3, 2 / 3, 1)


def of_texts(source: Pretrained, texts: Sequence[str], device: str) -> NDArray[np.float32]:
    """At each depth, the mean of the states over all windows of each text, scaled to length 1."""
    on, encoder = hardware(device), load_encoder(source)
    if not texts:
        return np.zeros((0, len(_DEPTHS), encoder.width), dtype=np.float32)
    by_text = encoder.tokens.windows(texts, _WINDOW_TOKENS)
    windows = [ids for text in by_text for ids in text]
    sums = torch.stack(infer(partial(_summed_states, source, on, _DEPTHS), windows, on.device))
    owners = torch.repeat_interleave(torch.tensor([len(text) for text in by_text]))
    totals = sums.new_zeros((len(texts), *sums.shape[1:])).index_add_(0, owners, sums)
    return torch.nn.functional.normalize(totals, dim=-1).numpy()


def of_words(source: Pretrained, words: Sequence[str], device: str) -> NDArray[np.float32]:
    """For each word alone, the mean of the last layer's states. An unknown word gets zeros."""
    on, tokens = hardware(device), load_encoder(source).tokens
    ids = [windows[0] for windows in tokens.windows(words, _WORD_TOKENS)]
    sums = torch.cat(infer(partial(_summed_states, source, on, [1]), ids, on.device))
    vectors = (sums / torch.tensor([len(word) for word in ids])[:, None]).numpy()
    # Unknown words all get one vector, and would pass for a topic.
    vectors[[tokens.unknown in word.tolist() for word in ids]] = 0
    return vectors


def _summed_states(
    source: Pretrained, on: Hardware, depths: Sequence[float], ids: Tensor, mask: Tensor
) -> Tensor:
    layers = hidden_states(source, on, ids, mask)
    chosen = (layers[round(depth * (len(layers) - 1))] for depth in depths)
    return torch.stack([(states.float() * mask[..., None]).sum(1) for states in chosen], dim=1)
