"""A classifier on its own test set, with classifiers whose scores are known."""

import pytest

from corpuslens_analyses.models import classifiers, own_test
from corpuslens_analyses.models.predictors import log_odds
from corpuslens_analyses.models.splits import split
from planted import corpus, dataset_of
from predicting import Scripted
from support import make_bench


def trained_as(score, monkeypatch):
    monkeypatch.setattr(classifiers, "predictor_of", lambda bench, dataset: Scripted(score))
    dataset = dataset_of(corpus())
    return make_bench(dataset), dataset


def test_no_text_of_the_test_set_is_read_twice(monkeypatch):
    read = []
    bench, dataset = trained_as(lambda text: read.append(text) or len(text), monkeypatch)
    tests = classifiers.texts_at(bench, dataset, split(bench, dataset).test)
    asked = [tests[3], "new", tests[0], "new"]
    (scores,) = log_odds(bench, [(own_test.tested_classifier(bench, dataset), asked)])
    assert scores.tolist() == [len(text) for text in asked]
    assert read == [*tests, "new"]


@pytest.mark.parametrize(("score", "trails"), [(len, True), (lambda text: "rude" in text, False)])
def test_only_a_classifier_that_misses_what_ngrams_learn_trails_them(monkeypatch, score, trails):
    assert own_test.trails_baseline(*trained_as(score, monkeypatch)) == trails
