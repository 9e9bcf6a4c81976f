import numpy as np
import pytest
import torch

from corpuslens_analyses.models import sentences
from corpuslens_analyses.models.encoder import with_transformers
from corpuslens_analyses.text.similar import distinct_rows
from support import make_bench, make_dataset

TEXTS = [f"the {animal} is number {n}" for n in range(10) for animal in ("cat", "dog", "train")]


@pytest.fixture
def bench(small_encoder, float32, monkeypatch):
    monkeypatch.setattr(sentences, "BLOCK", 10)
    return make_bench(encoders={"en": str(small_encoder)})


def test_each_row_gets_the_mean_state_of_its_own_text(bench, source):
    dataset = make_dataset(["abuse", "none"] * 15, text=TEXTS)
    rows = np.array([*distinct_rows(bench, dataset)[:8], 29, 3, 3])
    tokenizer, model = with_transformers(source)
    for row, vector in zip(rows, sentences.sentence_vectors(bench, dataset, rows), strict=True):
        states = model(**tokenizer(TEXTS[row], return_tensors="pt"))[0]
        assert vector == pytest.approx(torch.nn.functional.normalize(states.mean(1))[0], abs=1e-4)
    assert sentences.sentence_vectors(bench, dataset, rows[:0]).shape == (0, 384)


def test_samples_from_the_front_share_their_blocks(bench):
    dataset = make_dataset(["abuse", "none"] * 15, text=TEXTS)
    encoded, run = [], bench.run

    def counting(job, calls, label):
        encoded.extend(tuple(texts) for _, texts, _ in calls)
        return run(job, calls, label)

    bench.run = counting
    front = distinct_rows(bench, dataset)
    sentences.sentence_vectors(bench, dataset, front[:17])
    sentences.sentence_vectors(bench, dataset, front[2:20])
    assert len(set(encoded)) == 2


def test_the_end_of_a_long_text_is_read(bench):
    opening = "the weather is fine " * 200
    texts = [opening + "trains " * 300, opening + "kittens " * 300, ""]
    vectors = sentences.text_vectors(bench, "en", texts)
    assert vectors[0] @ vectors[1] < 0.95
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
