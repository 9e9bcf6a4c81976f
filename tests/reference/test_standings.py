"""The ranks and their sentences, against atlases that the tests make up."""

import random
import re
from math import inf

import pytest
from scipy.stats import percentileofscore

from corpuslens.declarations.collection import Collection
from corpuslens.pipeline.reference.atlas import Public, rankable
from corpuslens.pipeline.reference.standings import has_default_settings, standing
from corpuslens.pipeline.reference.writing import METRICS
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.view import Metric, Ranked


def metric(**dependence):
    return Metric("m", "M", ".1%", "", ranked=Ranked("duplicates", is_plural=True, **dependence))


def publics(values, prefix="a", **fields):
    found = {}
    for position, value in enumerate(values):
        slug = f"{prefix}{position}"
        usual = {"language": "en", "rows": 1000, "newest": slug, "counts_as": slug, "hashes": 0}
        found[slug] = Public(name=slug, metrics={"m": value}, **usual | fields)
    return found


@pytest.mark.parametrize(
    ("value", "others", "claim"),
    [
        (0.04, [0.01] * 9 + [0.1], "more duplicates than 9 in 10"),
        (0.04, [0.01] * 26 + [0.1] * 3, "more duplicates than 8 in 10"),
        (0.04, [0.01] * 12, "more duplicates than all 12 comparable"),
        (0, [0] * 7 + [0.1] * 3, "about as many duplicates as 7 in 10"),
        (0.0001, [0] * 7 + [0.1] * 3, "about as many duplicates as 7 in 10"),
        (0, [0] * 4 + [0.1] * 6, "fewer duplicates than 6 in 10"),
        (-0.0001, [0] * 10, "about as many duplicates as all 10 comparable"),
    ],
)
def test_the_sentence(value, others, claim):
    found = standing(metric(), value, 1000, "en", publics(others))
    assert found.sentence == f"It has {claim} public datasets."


@pytest.mark.parametrize("seed", range(30))
def test_the_percentile_is_scipys_and_the_sentence_never_overstates(seed):
    chance = random.Random(seed)
    value, *others = (chance.choice([0, 0, 0.01, 0.02, 0.5]) for _ in range(chance.randint(11, 60)))
    found = standing(metric(), value, 1000, "en", publics(others))
    assert 100 * found.percentile == pytest.approx(percentileofscore(others, value, kind="mean"))
    word, tenths = re.search(r"(more|fewer|as many) .* (\d) in 10", found.sentence).groups()
    holds = {"more": float.__gt__, "fewer": float.__lt__, "as many": float.__eq__}[word]
    share = sum(holds(float(value), float(other)) for other in others) / len(others)
    assert int(tenths) / 10 <= share < (int(tenths) + 1) / 10


def test_nine_datasets_are_too_few_however_many_versions_they_have():
    nine = publics([0.1] * 9) | publics([0.1] * 5, "old", counts_as="a0")
    assert standing(metric(), 0.5, 1000, "en", nine) is None


def test_of_two_versions_the_newest_counts():
    others = publics([0.9], "old", counts_as="a0") | publics([0.1] * 10)
    found = standing(metric(), 0.5, 1000, "en", others)
    assert (found.datasets, found.percentile) == (10, 1)


@pytest.mark.parametrize(
    ("dependence", "rows", "language", "compared"),
    [
        ({}, 1000, "fi", 33),
        ({"size_up_to": inf}, 3000, "en", 21),
        ({"size_up_to": inf}, 5000, "en", 21),
        ({"size_up_to": inf}, 5001, "en", None),
        ({"size_up_to": inf}, 1_000_000, "en", None),
        ({"size_up_to": 4000}, 1_000_000, "en", 12),
        ({"size_up_to": 4000}, 1000, "en", 21),
        ({"by_language": True}, 1000, "de", 11),
        ({"by_language": True}, 1000, "fi", None),
    ],
)
def test_like_is_compared_with_like(dependence, rows, language, compared):
    others = publics([0.1] * 10) | publics([0.1] * 11, "b", language="de")
    others |= publics([0.1] * 12, "c", rows=50_000)
    found = standing(metric(**dependence), 0.5, rows, language, others)
    assert (found and found.datasets) == compared


@pytest.mark.parametrize(
    ("changed", "unranked"),
    [
        ({"settings": {"seed": 3, "seeds": 5, "encoders": {"de": "x/y"}}}, set()),
        ({"settings": {"encoders": {"en": "x/y"}}}, {"f1_own", "hatecheck_auc"}),
        ({"settings": {"sample": 500}}, {"f1_own", "hatecheck_auc"}),
        ({"settings": {"preset": "paper"}}, {"f1_own", "hatecheck_auc", "top_word_share"}),
        ({"settings": {"identity_terms": {"en": {"a": ["b"]}}}}, {"identity_gap"}),
        ({"suites": {"EN": "hatemojicheck"}}, {"hatecheck_auc"}),
    ],
)
def test_other_settings_silence_only_the_figures_that_they_change(changed, unranked):
    collection = Collection(datasets=["davidson"], **changed)
    keys = {"duplicate_share", "f1_own", "hatecheck_auc", "identity_gap", "top_word_share"}
    same = {key for key in keys if has_default_settings(METRICS[key].ranked, collection, "en")}
    assert keys - same == unranked


def test_a_figure_is_not_ranked_if_it_was_not_judged_or_the_dataset_is_tiny():
    values = {"alpha": 0.2, "alpha_ordinal": 0.3, "abusive_share": 0.4, "overlap_share": 0.5}
    judged = {"alpha_ordinal": 0.3, "overlap_share": 0.5}
    assert list(rankable(METRICS, values, judged, 100)) == ["abusive_share", "alpha_ordinal"]
    assert rankable(METRICS, values, judged, 99) == {}


def test_every_metric_is_ranked_or_is_known_to_depend_on_more_than_its_dataset():
    on_the_collection = {"overlap_share", "f1_others", "auc_others", "source_f1"}
    on_the_collection |= {"top_topic_share", "top_subject_share"}
    on_the_owner = {"available_share", "group_association"}
    unranked = {key for key, one in METRICS.items() if not one.ranked}
    assert unranked == on_the_collection | on_the_owner
    named = {name for one in METRICS.values() if one.ranked for name in one.ranked.settings}
    assert named <= {*Settings.model_fields, "suites"}
