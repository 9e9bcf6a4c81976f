"""`transfer`, with models whose scores are known. tests/models has it with trained ones."""

import numpy as np

from corpuslens_analyses.methods.transfer.by_class import by_class
from corpuslens_analyses.methods.transfer.performance import mean_auc, performance
from corpuslens_analyses.models.classifiers import texts_at
from corpuslens_analyses.models.held_out import held_out_sets, read_by
from corpuslens_analyses.models.splits import split
from corpuslens_analyses.text.similar import near_matches
from planted import corpus, dataset_of
from predicting import Scripted
from support import make_bench


def read(score, *datasets):
    bench = make_bench(*datasets)
    sets = held_out_sets(bench, "en")
    return bench, sets, read_by(bench, sets, {"model": [Scripted(score)]})["model"]


def test_a_rare_class_that_is_missed_shows_behind_a_high_score():
    frame = corpus(2000)
    rare = (frame["label"] == "abusive") & (frame.index % 5 == 0)
    frame.loc[rare, "label"] = "hate"
    frame.loc[rare, "text"] = frame["text"].str.replace("rude", "kind")
    dataset = dataset_of(frame, abusive=("abusive", "hate"))
    bench, sets, readings = read(lambda text: 1 if "rude" in text else -1, dataset)
    assert performance(sets, readings, {"made": sets["made"].kept}, seed=0).f1 > 0.88
    classes = by_class(bench, sets["made"], readings["made"])
    shares = {name: one.right_side for name, one in classes.items()}
    assert shares == {"abusive": 1, "hate": 0, "neutral": 1}
    assert classes["hate"].own_f1 < 0.3 < 0.9 < classes["abusive"].own_f1


def test_one_pass_drops_the_test_texts_that_a_pass_for_each_dataset_drops():
    frames = [corpus(400, seed=seed, cues=8) for seed in range(3)]
    frames[1].loc[:199, "text"] = frames[0]["text"][:200] + " indeed"
    datasets = [dataset_of(frame, slug=f"set{n}") for n, frame in enumerate(frames)]
    bench = make_bench(*datasets)
    sets = held_out_sets(bench, "en")
    trainings = [texts_at(bench, one, split(bench, one).train) for one in datasets]
    for test in sets.values():
        seen = np.any([near_matches(test.texts, texts) for texts in trainings], axis=0)
        assert test.kept.tolist() == np.flatnonzero(~seen).tolist()
    assert sets["set0"].overlap["set1"] > 0.2 and sets["set0"].overlap["set2"] == 0


def test_a_mean_names_its_datasets_and_leaves_out_one_that_is_too_small():
    large, small = dataset_of(corpus(600), slug="large"), dataset_of(corpus(18, seed=1), slug="few")
    _, sets, readings = read(lambda text: "rude" in text, large, small)
    mean = mean_auc(sets, readings, ["large", "few"])
    assert (mean.datasets, mean.value) == (["large"], 1)
