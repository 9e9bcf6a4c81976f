"""`annotators`: planted differences between groups, hidden camps, and what must stay private."""

from dataclasses import replace

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods import annotators
from corpuslens_analyses.methods.annotators import attributes, disputes
from planted import alarms, audited, corpus
from predicting import Scripted
from support import make_bench, make_dataset


def panel(leanings, *, rows=600, per_text=6, seed=0, **columns):
    """Each annotator's leaning is added to the chance that they call a text abusive."""
    chance, leanings = np.random.default_rng(seed), np.asarray(leanings)
    who = np.argsort(chance.random((rows, len(leanings))))[:, :per_text]
    abusive = chance.random(who.shape) < chance.choice([0.05, 0.55], (rows, 1)) + leanings[who]
    names = np.array([f"person{n}" for n in range(len(leanings))])
    votes = pd.DataFrame(
        {
            "row": np.repeat(np.arange(rows), who.shape[1]),
            "label": np.where(abusive.ravel(), "abusive", "neutral"),
            "count": 1,
            "annotator": names[who.ravel()],
        }
    )
    return make_dataset(
        np.where(abusive.mean(axis=1) > 0.5, "abusive", "neutral").tolist(),
        votes=votes,
        annotators=pd.DataFrame(columns, index=names) if columns else None,
        id=[f"post{n}" for n in range(rows)],
    )


@pytest.fixture(scope="module")
def divided():
    return panel([0.4] * 15 + [0] * 15, side=["a"] * 15 + ["b"] * 15, hand=["left", "right"] * 15)


def test_a_planted_difference_is_found_and_nobody_is_named(divided):
    result, section = audited(annotators.ANALYSIS, divided)
    assert result.attributes["side"].shift == pytest.approx({"a": 0.2, "b": -0.2}, abs=0.03)
    assert result.attributes["hand"].p_value > 0.05
    assert [(one.metric, one.severity) for one in section.findings] == [
        ("annotator_group_effect", "note"),
        ("camp_gap", "warning"),
    ]
    assert result.camps.attribute == "side"
    assert all(one.what in section.blocks[0].text for one in section.findings)
    assert "person" not in f"{result}{section}"


def test_a_groups_figures_equal_a_naive_count(divided):
    group = audited(annotators.ANALYSIS, divided)[0].attributes["side"].groups["a"]
    votes = divided.votes.assign(value=divided.votes["label"].eq("abusive").astype(float))
    wide = votes.pivot(index="row", columns="annotator", values="value")
    members = [f"person{n}" for n in range(15)]
    shifts = [(wide[name] - wide.drop(columns=name).mean(axis=1)).mean() for name in members]
    interval = stats.ttest_1samp(shifts, 0).confidence_interval()
    assert group.shift == pytest.approx((np.mean(shifts), *interval))
    within = krippendorff.alpha(wide[members].T.to_numpy(), level_of_measurement="nominal")
    assert group.alpha_within == pytest.approx(within)
    assert group.alpha_between < group.alpha_within
    rest = wide.drop(columns=members).mean(axis=1)
    assert group.labels_changed == np.where(divided.is_abusive, rest < 0.5, rest > 0.5).sum()


def test_copies_change_nothing(divided):
    size = len(divided.rows)
    votes = pd.concat([divided.votes.assign(row=divided.votes["row"] + n * size) for n in range(3)])
    tripled = replace(divided, rows=pd.concat([divided.rows] * 3, ignore_index=True), votes=votes)
    once, thrice = (audited(annotators.ANALYSIS, one)[1] for one in (divided, tripled))
    assert once.judgements == thrice.judgements


@pytest.mark.parametrize("seed", range(3))
def test_a_like_minded_panel_raises_nothing(seed):
    dataset = panel([0] * 30, rows=3000, seed=seed, side=["a", "b", "c"] * 10)
    _, section = audited(annotators.ANALYSIS, dataset)
    assert not section.findings and all(one.is_decided for one in section.judgements)


def test_many_votes_by_one_strict_person_are_not_a_difference_between_groups():
    """A test of the votes would pass every time. One of the annotators passes by chance alone."""
    sides = ["a"] * 5 + ["b"] * 5
    datasets = [panel([0.45] + [0] * 9, seed=seed, side=sides) for seed in range(40)]
    results = [annotators.ANALYSIS.measure(one, make_bench(one)) for one in datasets]
    assert sum(one.attributes["side"].p_value < 0.05 for one in results) <= 5
    assert all(one.attributes["side"].effect.low < 0.2 for one in results)


def test_camps_are_found_without_attributes():
    result, section = audited(annotators.ANALYSIS, panel([0.4, 0.4, 0, 0, 0, 0, 0]))
    assert (result.camps.stricter.people, result.camps.milder.people) == (2, 5)
    assert [one.metric for one in alarms(section)] == ["camp_gap"]


def test_camps_that_are_equally_strict_are_found_too():
    dataset = panel([0] * 8, per_text=8)
    votes, other = dataset.votes, panel([0] * 8, per_text=8, seed=1).votes
    is_apart = [one["annotator"] < "person4" for one in (votes, other)]
    mixed = pd.concat([votes[is_apart[0]], other[~is_apart[1]]])
    result, section = audited(annotators.ANALYSIS, replace(dataset, votes=mixed))
    assert (result.camps.stricter.people, len(alarms(section))) == (4, 1)


def test_small_groups_appear_nowhere():
    faith = ["common"] * 13 + ["usual"] * 12 + ["rare"] * 4 + ["unique"]
    columns = {"faith": faith, "name": [f"secret{n}" for n in range(30)], "age": range(20, 50)}
    result, section = audited(annotators.ANALYSIS, panel([0] * 25 + [0.4] * 5, **columns))
    assert set(result.attributes["faith"].shift) == {"common", "usual"}
    assert [one.people for one in result.attributes["age"].groups.values()] == [10, 10, 10]
    assert result.withheld == ["name"]
    assert not [word for word in ("rare", "unique", "secret") if word in f"{result}{section}"]


def test_the_permutation_test_equals_scipys_exact_one():
    shifts, codes = np.random.default_rng(0).normal(size=11), np.array([0] * 5 + [1] * 6)
    shifts[:5] += 1
    exact = stats.permutation_test(
        (shifts[:5], shifts[5:]),
        lambda a, b: abs(a.mean() - b.mean()),
        alternative="greater",
        n_resamples=np.inf,
    )
    assert attributes.permutation_test(shifts, codes, 0) == pytest.approx(exact.pvalue, rel=0.1)


def test_holms_correction():
    adjusted = attributes.holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.005})
    assert adjusted == pytest.approx({"a": 0.06, "b": 0.03, "c": 0.06, "d": 0.02})


def test_the_classifier_is_scored_apart_on_unanimous_and_disputed_texts(monkeypatch):
    frame = corpus(1500)
    is_disputed = frame.index % 3 == 0
    frame.loc[is_disputed, "text"] += " unclear"
    other_side = frame["label"].map({"abusive": "neutral", "neutral": "abusive"})
    third_vote = other_side.where(is_disputed, frame["label"])
    counts = [2] * 1500 + [1] * 1500
    labels = [*frame["label"], *third_vote]
    votes = pd.DataFrame({"row": [*frame.index] * 2, "label": labels, "count": counts})
    dataset = make_dataset(frame["label"].tolist(), text=frame["text"].tolist(), votes=votes)

    wrong_when_unclear = Scripted(lambda text: 1 if ("rude" in text) != ("unclear" in text) else -1)
    monkeypatch.setattr(disputes.classifiers, "predictor_of", lambda *_: wrong_when_unclear)
    scores = audited(annotators.ANALYSIS, dataset)[0].classifier
    assert (scores["unanimous"].accuracy.value, scores["disputed"].accuracy.value) == (1, 0)


def test_unnamed_votes_without_texts_are_not_assessed():
    dataset = panel([0] * 6)
    dataset = replace(dataset, votes=dataset.votes.drop(columns="annotator"))
    with pytest.raises(NotAssessed, match="no named annotators"):
        annotators.ANALYSIS.measure(dataset, make_bench(dataset))


def without_texts(dataset):
    """So that no classifier is trained."""
    return replace(dataset, rows=dataset.rows.drop(columns="text"))


def test_the_votes_of_hs_brexit_recover_its_two_groups(real):
    dataset = without_texts(real("hs-brexit"))
    camps = audited(annotators.ANALYSIS, replace(dataset, annotators=None))[0].camps
    figures = [(c.people, c.abusive_share, c.alpha_within) for c in (camps.milder, camps.stricter)]
    assert np.allclose(figures, [(3, 0.054, 0.434), (3, 0.205, 0.582)], atol=0.001)
    result, section = audited(annotators.ANALYSIS, dataset)
    assert result.attributes["group"].p_value == pytest.approx(0.1, abs=0.01)
    assert "only 6 people" in alarms(section)[0].what


def test_the_ratings_of_popquorn_differ_by_race(real):
    result, section = audited(annotators.ANALYSIS, without_texts(real("popquorn")))
    p_values = [result.attributes[name].p_value for name in ("race", "age", "gender")]
    assert p_values == pytest.approx([0.008, 0.045, 0.45], rel=0.15)
    shift = result.attributes["race"].shift
    assert (shift["Black or African American"], shift["White"]) == pytest.approx(
        (0.27, -0.02), abs=0.005
    )
    assert section.findings[0].what.startswith("Ratings differ by the annotators' race")
