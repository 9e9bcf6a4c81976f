"""Fine-tuning, and the trained classifier's log-odds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load, save
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from corpuslens_analyses.models.batches import batch_width, pad
from corpuslens_analyses.models.device import Hardware, Shrinking, hardware
from corpuslens_analyses.models.encoder import load_encoder
from corpuslens_analyses.models.hub import Pretrained
from corpuslens_analyses.models.network import WholeEncoder, trained_part
from corpuslens_analyses.models.optimiser import Optimiser
from corpuslens_analyses.models.recipe import Classifier, Recipe
from corpuslens_analyses.models.windows import Windows, pooled

_BATCHES_A_POOL = 50
_MOST_KEPT = 6  # Sets of texts, each of which one classifier after another reads.
_SMALLEST_BATCH = 8
_STEPS_AN_EPOCH = 100


def fine_tune(
    source: Pretrained,
    recipe: Recipe,
    texts: Sequence[str],
    labels: NDArray[np.bool_],
    seed: int,
    device: str,
    dataset: tuple[str, str],
) -> Classifier:
    """`dataset` is the slug and language that the classifier is filed under."""
    on = hardware(device)
    windows = Windows(source, recipe, texts, on)
    size = _batch_size(len(texts), recipe)
    targets = torch.tensor(labels, dtype=torch.float32, device=on.device)
    weights = torch.tensor(_class_weights(labels, recipe.balance), device=on.device)
    batches = list(_batches(windows.widths, recipe, np.random.default_rng(seed)))

    with torch.random.fork_rng(devices=[on.device] if on.device.type == "cuda" else []):
        torch.manual_seed(seed)
        network = trained_part(source, recipe)
        # With few layers to train, dropout costs a third of the time and gains nothing.
        network.train(isinstance(network, WholeEncoder))
        optimiser = Optimiser(network, on, _rate(source, recipe, network), len(batches))
        widest = max(windows.widths)

        def gradients(batch: list[int], at_once: int) -> None:
            network.zero_grad()
            for start in range(0, len(batch), at_once):
                part = batch[start : start + at_once]
                by_text = [windows.to_learn_from(network, text) for text in part]
                items = [item for text in by_text for item in text]
                width = batch_width(max(map(len, items)), widest)
                by_window = network(*pad(items, width, on.device))
                log_odds = pooled(by_window, [len(text) for text in by_text])
                loss = binary_cross_entropy_with_logits(
                    log_odds, targets[part], weights[part], reduction="sum"
                )
                torch.autograd.backward(loss / size)

        at_once = Shrinking(size)
        for batch in batches:
            at_once.attempt(partial(gradients, batch))
            optimiser.step()
    state = {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}
    return Classifier(*dataset, replace(source, files={}), recipe, save(state))


def _class_weights(labels: NDArray[np.bool_], balance: float) -> NDArray[np.float32]:
    share = np.where(labels, labels.mean(), 1 - labels.mean())
    weights = (share**-balance).astype(np.float32)
    return np.asarray(weights / weights.mean())


def _batch_size(texts: int, recipe: Recipe) -> int:
    """In full batches, a few hundred texts would give too few steps to learn from."""
    return min(recipe.batch, max(_SMALLEST_BATCH, texts // _STEPS_AN_EPOCH))


def _batches(
    lengths: Sequence[int], recipe: Recipe, random: np.random.Generator
) -> Iterator[list[int]]:
    """Texts of like length share a batch. Sorting within random pools varies it by epoch."""
    size = _batch_size(len(lengths), recipe)
    pool = size * _BATCHES_A_POOL
    for _ in range(recipe.epochs):
        order = random.permutation(len(lengths)).tolist()
        pools = (order[start : start + pool] for start in range(0, len(order), pool))
        order = [i for one in pools for i in sorted(one, key=lengths.__getitem__)]
        for start in random.permutation(range(0, len(order), size)):
            yield order[start : start + size]


def _rate(source: Pretrained, recipe: Recipe, network: nn.Module) -> float:
    """Wider encoders, and whole ones, take smaller steps."""
    narrow = 1.5e-4 if isinstance(network, WholeEncoder) else 3e-4
    return recipe.learning_rate or narrow * min(1.0, (384 / load_encoder(source).width) ** 1.5)


def scored(
    source: Pretrained, classifier: Classifier, texts: Sequence[str], device: str
) -> NDArray[np.float64]:
    """The log-odds of each text. The frozen states are kept for the next classifier."""
    on = hardware(device)
    windows = _kept(source, classifier.recipe, tuple(texts), on)
    return windows.log_odds(_network(source, classifier, on))


_kept = lru_cache(_MOST_KEPT)(Windows)


def _network(source: Pretrained, classifier: Classifier, on: Hardware) -> nn.Module:
    with torch.random.fork_rng(devices=[]):
        network = trained_part(source, classifier.recipe)
    network.load_state_dict(load(classifier.weights), assign=True)
    return network.to(on.device, on.dtype).eval()
