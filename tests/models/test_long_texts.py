"""Classifiers read the whole of a text, however long it is."""

import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from corpuslens_analyses.models import attribution, network, training, windows
from corpuslens_analyses.models.encoder import load_encoder, with_transformers
from corpuslens_analyses.models.recipe import Recipe
from corpuslens_analyses.models.tokens import window_starts
from sentences import FILLERS, INSULTS

# The tests' encoder has one layer to train and few texts, so it needs large steps.
RATE = 2e-3
NARROW = Recipe(tokens=12, epochs=4, learning_rate=RATE)


def filler(count, seed=0):
    return random.Random(seed).choices(FILLERS, k=count)


def with_endings(count, length, seed):
    """Every second text is abusive, by its last word alone."""
    abusive = np.arange(count) % 2 == 0
    texts = [
        " ".join([*filler(length, seed + i), random.Random(i).choice(INSULTS if bad else FILLERS)])
        for i, bad in enumerate(abusive)
    ]
    return texts, abusive


def train(source, recipe, length):
    return training.fine_tune(source, recipe, *with_endings(160, length, 0), 0, "cpu", ("a", "en"))


@pytest.fixture(scope="module")
def classifier(source):
    """Its texts have more windows than are kept in memory, or learned from in one step."""
    return train(source, NARROW, 50)


@given(st.integers(0, 3000), st.integers(1, 510))
def test_windows_hold_every_token_and_every_short_phrase(length, size):
    starts = window_starts(length, size)
    assert (starts[0], starts[-1]) == (0, max(0, length - size))
    assert all(0 < step <= size - size // 6 for step in np.diff(starts))


def test_a_text_that_fits_is_tokenised_as_transformers_does(source):
    tokens, (tokenizer, _) = load_encoder(source).tokens, with_transformers(source)
    texts = ["", "Hi", " مرحبا 🙂\nthere ", "window " * 94]
    ours = [[window.tolist() for window in text] for text in tokens.windows(texts, 96)]
    assert ours == [[ids] for ids in tokenizer(texts).input_ids]


def test_a_million_characters_are_all_in_the_windows(source):
    tokens, (tokenizer, _) = load_encoder(source).tokens, with_transformers(source)
    text = " ".join([*filler(150_000), "idiot"])
    (read,) = tokens.windows([text], 96)
    whole = tokenizer(text, add_special_tokens=False, verbose=False).input_ids
    expected = [whole[start : start + 94] for start in window_starts(len(whole), 94)]
    assert len(text) > 1_000_000
    assert [window[1:-1].tolist() for window in read] == expected


def test_abuse_after_word_130_is_learned_and_found(source):
    trained = train(source, Recipe(epochs=7, learning_rate=RATE), 130)
    texts, abusive = with_endings(40, 130, 1000)
    assert np.mean((training.scored(source, trained, texts, "cpu") > 0) == abusive) > 0.9


@pytest.mark.parametrize("position", [0, 333, 3000])
def test_abuse_is_found_anywhere_and_length_alone_is_no_abuse(source, classifier, position):
    words = filler(3000, seed=7)
    texts = [" ".join(words), " ".join([*words[:position], "moron", *words[position:]])]
    neutral, abusive = training.scored(source, classifier, texts, "cpu")
    assert neutral < 0 < abusive


def test_a_text_scores_as_its_most_abusive_window(source, classifier, float32):
    texts = [filler(3), filler(15), [*filler(40), "fool", *filler(9)]]
    ours = training.scored(source, classifier, [" ".join(text) for text in texts], "cpu")
    for words, score in zip(texts, ours, strict=True):  # Each of these words is one token.
        parts = [" ".join(words[start : start + 10]) for start in window_starts(len(words), 10)]
        alone = training.scored(source, classifier, parts, "cpu")
        assert score == pytest.approx(alone.max(), abs=1e-3)


def test_the_states_in_memory_do_not_grow_with_the_text(source, classifier, monkeypatch):
    sizes = []

    def counted(source, recipe, ids, on):
        sizes.append(len(ids))
        return network.inputs(source, recipe, ids, on)

    monkeypatch.setattr(windows, "inputs", counted)
    training.scored(source, classifier, [" ".join(filler(6000))], "cpu")
    assert sum(sizes) == len(window_starts(6000, 10)) > 600
    assert max(sizes) <= 256


def test_training_pools_to_the_maximum_and_teaches_every_window():
    log_odds = torch.tensor([-1.0, 2.0, 0.5, -3.0], requires_grad=True)
    highest = windows.pooled(log_odds, [3, 1])
    highest.sum().backward()
    assert highest.tolist() == pytest.approx([2, -3])
    assert log_odds.grad.tolist() == pytest.approx([*log_odds[:3].softmax(0).tolist(), 1])


def test_an_explanation_credits_the_end_of_a_long_text(source, classifier, monkeypatch):
    monkeypatch.setattr(attribution, "_WORDS_IN_ALL", 10_000)
    words = [*filler(200), "idiot"]
    masking = attribution.Masking(words, " ")
    base, weights = masking.attribution(training.scored(source, classifier, masking.texts, "cpu"))
    (output,) = training.scored(source, classifier, [" ".join(words)], "cpu")
    assert len(masking.texts) < 60
    assert weights[-1] == weights.max() > 0
    assert base + weights.sum() == pytest.approx(output, abs=0.1)
