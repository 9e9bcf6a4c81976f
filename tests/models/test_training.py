from copy import deepcopy

import numpy as np
import pytest
import torch
from safetensors.torch import load

from corpuslens_analyses.errors import UserError
from corpuslens_analyses.models import hub, network, training
from corpuslens_analyses.models.device import Shrinking, check_device
from corpuslens_analyses.models.encoder import with_transformers
from corpuslens_analyses.models.optimiser import Optimiser
from corpuslens_analyses.models.recipe import Recipe, recipe_of
from corpuslens_analyses.models.windows import Windows
from corpuslens_analyses.settings import Settings
from sentences import labelled
from support import make_bench

TEXTS = ["", "Hi", "A longer sentence, which the others are padded to match.", "مرحبا 🙂 there"]


def train(source, recipe=None, count=240, seed=0):
    texts, labels = labelled(count)
    abusive = np.array(labels) == "abusive"
    return training.fine_tune(source, recipe or Recipe(), texts, abusive, seed, "cpu", ("a", "en"))


def accuracy(source, classifier):
    texts, labels = labelled(90, seed=1)
    called = training.scored(source, classifier, texts, "cpu") > 0
    return np.mean(called == (np.array(labels) == "abusive"))


def test_the_two_halves_compute_what_transformers_does(float32):
    source = hub.encoder(make_bench(), "en")
    top = network.trained_part(source, Recipe())
    ours = Windows(source, Recipe(), TEXTS, float32).log_odds(top)
    tokenizer, model = with_transformers(source)
    for text, output in zip(TEXTS, ours, strict=True):
        first = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0, 0]
        assert output.item() == pytest.approx(top.head(first).item(), abs=1e-4)


def test_it_learns_and_repeats_itself(source):
    before = torch.get_rng_state()
    first, again, other = train(source), train(source), train(source, seed=1)
    assert accuracy(source, first) > 0.9
    assert first.weights == again.weights != other.weights
    assert torch.equal(before, torch.get_rng_state())


def test_the_paper_preset_trains_every_layer(source):
    recipe = recipe_of(Settings(preset="paper", learning_rate=5e-4), "en")
    classifier = train(source, recipe)
    trained = load(classifier.weights)
    for name, start in with_transformers(source)[1].state_dict().items():
        if name.endswith(("word_embeddings.weight", "query.weight")):
            assert not torch.equal(trained[f"model.{name}"], start.to(trained["head.bias"].dtype))
    assert recipe.epochs == 3
    assert accuracy(source, classifier) > 0.9


def test_the_optimiser_takes_the_steps_of_torchs_own(float32):
    torch.manual_seed(0)
    ours = torch.nn.Sequential()
    ours.body, ours.head = torch.nn.Linear(4, 3), torch.nn.Linear(3, 1)
    theirs, optimiser = deepcopy(ours), Optimiser(ours, float32, rate=0.05, steps=20)
    groups = [{"params": theirs.body.parameters()}, {"params": theirs.head.parameters()}]
    reference = torch.optim.AdamW(groups)
    for step, batch in enumerate(3 * torch.randn(20, 5, 4)):
        for one in (ours, theirs):
            one.zero_grad()
            one(batch).square().mean().backward()
        optimiser.step()
        for group, peak in zip(reference.param_groups, (0.05, 1e-3), strict=True):
            group["lr"] = peak * min((step + 1) / 2, (20 - step) / 18)
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 1.0)
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_the_rarer_side_weighs_more():
    weights = training._class_weights(np.array([True] + [False] * 9), balance=1)
    assert weights[0] == pytest.approx(weights[1:].sum())
    assert weights.mean() == pytest.approx(1)


def test_each_epoch_has_every_text_once_in_batches_of_like_length():
    lengths = np.random.default_rng(0).integers(3, 90, 2000)
    batches = list(training._batches(lengths, Recipe(epochs=1), np.random.default_rng(0)))
    assert sorted(np.concatenate(batches)) == list(range(2000))
    assert sum(len(batch) * lengths[batch].max() for batch in batches) < 1.1 * lengths.sum()


def test_running_out_of_memory_keeps_the_effective_batch(source, float32, monkeypatch):
    recipe = Recipe(epochs=1)
    roomy = training.scored(source, train(source, recipe, 96), TEXTS, "cpu")
    forward, sizes = network.TopLayers.forward, []

    def cramped(self, states, mask):
        if len(states) > 5:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        sizes.append(len(states))
        return forward(self, states, mask)

    monkeypatch.setattr(network.TopLayers, "forward", cramped)
    tight = training.scored(source, train(source, recipe, 96), TEXTS * 9, "cpu")
    assert sizes[:4] == [4] * 4
    assert tight[: len(TEXTS)] == pytest.approx(roomy, abs=1e-3)


def test_no_room_at_all_is_a_clear_error_and_other_errors_pass():
    def fail(message):
        raise RuntimeError(message)

    with pytest.raises(UserError, match="--device cpu"):
        Shrinking(4).attempt(lambda size: fail("MPS backend out of memory"))
    with pytest.raises(RuntimeError, match="shape"):
        Shrinking(4).attempt(lambda size: fail("bad shape"))


@pytest.mark.parametrize("name", ["gpu", "cuda:99"])
def test_a_device_that_is_not_there(name):
    with pytest.raises(UserError, match="--device"):
        check_device(name, here=True)
