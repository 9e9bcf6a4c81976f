import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpuslens_analyses.models import training
from corpuslens_analyses.models.attribution import Masking
from corpuslens_analyses.models.recipe import Recipe
from sentences import labelled


@pytest.fixture(scope="module")
def classifiers(source):
    made = []
    for shortcut in (False, True):
        texts, labels = labelled(240, shortcut=shortcut)
        abusive = np.array(labels) == "abusive"
        made.append(training.fine_tune(source, Recipe(), texts, abusive, 0, "cpu", ("a", "en")))
    return made


def owen_values(value, start, end, context=frozenset()):
    """Each half of a run gets its mean contribution with the other half absent and present."""
    if end - start == 1:
        return np.array([value(context | {start}) - value(context)])
    middle = (start + end) // 2
    left, right = range(start, middle), range(middle, end)
    return np.concatenate(
        [
            sum(owen_values(value, own.start, own.stop, context | set(o)) for o in ((), other)) / 2
            for own, other in ((left, right), (right, left))
        ]
    )


def explained(score, words):
    masking = Masking(words, " ")
    return masking.attribution(np.asarray(score(masking.texts)))


def tangled(texts):
    """A model in which every set of words has a value of its own."""
    return np.array([np.random.default_rng(list(text.encode())).normal() for text in texts])


def halving_tree(size):
    links = []

    def join(start, end):
        if end - start == 1:
            return start
        middle = (start + end) // 2
        links.append((join(start, middle), join(middle, end), end - start, end - start))
        return size + len(links) - 1

    join(0, size)
    return np.array(links, dtype=float)


def test_the_weights_are_owen_values(source, classifiers, float32):
    words, strongest = ["the", "referee", "is", "an", "idiot", "🙂"], []
    for classifier in classifiers:

        def score(texts, classifier=classifier):
            return training.scored(source, classifier, texts, "cpu")

        def value(kept):
            return score([" ".join(words[i] for i in sorted(kept))])[0]

        base, weights = explained(score, words)
        assert weights == pytest.approx(owen_values(value, 0, len(words)), abs=1e-3)
        assert base == pytest.approx(value(()), abs=1e-3)
        strongest.append(words[weights.argmax()])
    # Each classifier is found to rely on what it was taught.
    assert strongest == ["idiot", "referee"]


@pytest.mark.filterwarnings("ignore")  # shap's import warns of its plotting libraries.
def test_up_to_16_words_the_weights_are_those_of_shap():
    import shap

    for size in (2, 7, 16):
        words = np.array([f"w{number}" for number in range(size)])

        def outputs(masks, words=words):
            return tangled([" ".join(words[mask > 0]) for mask in masks])

        masker = shap.maskers.Partition(np.zeros((1, size)), clustering=halving_tree(size))
        theirs = shap.PartitionExplainer(outputs, masker)(np.ones((1, size)), max_evals=10_000)
        assert explained(tangled, words).weights == pytest.approx(theirs.values[0], abs=1e-6)


def test_in_a_longer_text_the_effects_of_up_to_three_words_are_exact():
    words, chance = [str(number) for number in range(70)], np.random.default_rng(0)
    effects = [
        (set(chance.choice(70, size, replace=False)), chance.normal()) for size in (1, 2, 3) * 30
    ]

    def value(kept):
        return sum(effect for needed, effect in effects if needed <= kept)

    weights = explained(lambda texts: [value(set(map(int, t.split()))) for t in texts], words)[1]
    assert weights == pytest.approx(owen_values(value, 0, 70))


@given(st.lists(st.sampled_from(["so", "bad", "غَبِيٌّ", "🙂"]), min_size=1, max_size=30))
def test_the_weights_add_up_to_the_output(words):
    base, weights = explained(tangled, words)
    assert [base, base + weights.sum()] == pytest.approx(tangled(["", " ".join(words)]))
