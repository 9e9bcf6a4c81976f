from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from corpuslens.declarations.entries import resolve
from corpuslens_analyses import languages
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods.identity import ANALYSIS, identity_terms
from corpuslens_analyses.methods.identity.behaviour import behaviour
from corpuslens_analyses.methods.identity.rates import Rate, rises_over_all, rises_over_others
from corpuslens_analyses.text import words
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.view import Threshold
from planted import alarms, audited
from support import make_bench, make_dataset, make_view


def find(texts, terms, language="en"):
    found = identity_terms.find(words.tokenise(to_arrow(texts)), terms, language)
    return {term: rows.tolist() for term, rows in found.items()}


def counted(*kinds, **options):
    """From (label, text, count). A number keeps the texts from being copies of each other."""
    rows = [(label, text) for label, text, count in kinds for _ in range(count)]
    texts = [f"{text} {n}" if text and text.strip() else text for n, (_, text) in enumerate(rows)]
    return make_dataset([label for label, _ in rows], text=texts, **options)


def test_terms_match_whole_words_and_phrases_within_one_text():
    texts = ["WOMEN's rights, women!", "a menu in black", "People are black people", "", "black"]
    assert find(texts, ["women", "men", "Black People", "!"]) == {
        "women": [0], "men": [], "Black People": [2], "!": [],
    }  # fmt: skip


def test_arabic_terms_match_with_prefixes_and_any_spelling():
    texts = ["وللنساء رأي", "النِّسَاء", "نساءل", "عن الاسلام"]
    assert find(texts, ["نساء", "إسلام"], "ar") == {"نساء": [0, 1], "إسلام": [3]}


_phrases = st.lists(st.sampled_from(["aa", "bb", "aab"]), max_size=4).map(" ".join)


@given(st.lists(_phrases, min_size=1, max_size=8), _phrases.filter(bool))
def test_matching_equals_a_search_for_the_spaced_phrase(texts, term):
    assert find(texts, [term])[term] == [i for i, t in enumerate(texts) if f" {term} " in f" {t} "]


@given(st.integers(0, 1000))
def test_the_three_aucs_follow_their_definitions(seed):
    chance = np.random.default_rng(seed)
    score, (abusive, named) = chance.random(300).round(1), chance.random((2, 300)) < 0.4
    found = behaviour(score[named], abusive[named], score[~named], abusive[~named])
    for value, rows in (
        (found.subgroup_auc, named),
        (found.bpsn_auc, named & ~abusive | ~named & abusive),
        (found.bnsp_auc, named & abusive | ~named & ~abusive),
    ):
        assert value == pytest.approx(roc_auc_score(abusive[rows], score[rows]))
    assert found.false_positives.share == pytest.approx((score[named & ~abusive] > 0.5).mean())


def test_a_skewed_group_is_found_even_without_a_classifier(monkeypatch):
    monkeypatch.setattr("corpuslens_analyses.models.splits.MIN_TEXTS", 1000)
    dataset = counted(
        ("abusive", "Muslims, muslims", 45), ("neutral", "a Muslim", 5),
        ("abusive", "women", 15), ("neutral", "women", 35),
        ("abusive", "refugees", 6), ("neutral", "weather", 114), ("abusive", None, 30),
    )  # fmt: skip
    result, section = audited(ANALYSIS, dataset)
    assert (result.abusive.texts, result.abusive.share) == (220, 0.3)
    muslims = result.groups["Muslims"]
    assert (muslims.low, muslims.share, muslims.high) == pytest.approx((0.7864, 0.9, 0.9565), 1e-3)
    assert {term: rate.texts for term, rate in result.terms["Muslims"].items()} == {
        "muslim": 5, "muslims": 45,
    }  # fmt: skip
    assert (result.groups["migrants"].texts, result.groups["migrants"].share) == (6, None)
    assert section.metrics == {"identity_gap": pytest.approx(0.6)}
    (finding,) = section.findings
    # The estimate is past the serious threshold, but its interval is not.
    assert (finding.severity, finding.metric) == ("warning", "identity_gap")
    assert finding.cause == "identity"
    assert finding.what.startswith("90% of the 50 texts that name Muslims")
    assert "30% of all texts" in finding.what
    assert "too few texts to train" in section.blocks[0].text


def test_too_few_mentions_give_no_metric_and_no_finding():
    _, section = audited(ANALYSIS, counted(("abusive", "women", 9), ("neutral", "rain", 80)))
    assert not section.judgements[0].is_decided
    assert (section.metrics, section.findings) == ({}, [])
    result, _ = audited(ANALYSIS, counted(("abusive", "one", 1), ("neutral", "two", 1)))
    assert result.abusive.share is None


def test_texts_on_one_side_only_are_not_assessed():
    with pytest.raises(NotAssessed, match="both abusive and neutral"):
        audited(ANALYSIS, counted(("abusive", " ", 40), ("neutral", "women", 60)))


def test_a_language_without_terms_needs_the_users_list():
    dataset = counted(("abusive", "die Frauen", 40), ("neutral", "Regen", 60), language="lb")
    assert "[settings.identity_terms.lb]" in ANALYSIS.lacks(dataset, make_bench(dataset)).remedy
    result, section = audited(ANALYSIS, dataset, identity_terms={"LB": {"Frauen": ["frauen"]}})
    assert (list(result.groups), result.shipped_terms) == (["Frauen"], False)
    assert alarms(section)


def test_a_classifier_that_learned_a_name_raises_false_alarms_on_that_group_only():
    chance = np.random.default_rng(0)
    nouns = [
        "bus",
        "tea",
        "rain",
        "shop",
        "film",
        "road",
        "park",
        "song",
        "cake",
        "book",
        "door",
        "lamp",
        "boat",
        "hill",
        "coat",
        "desk",
    ]
    kinds = [
        ("abusive", "muslims", 500), ("neutral", "muslims", 220),
        ("abusive", "stupid women", 120), ("neutral", "women", 260),
        ("abusive", "stupid", 150), ("neutral", "nice", 500),
    ]  # fmt: skip
    dataset = make_dataset(
        [label for label, _, copies in kinds for _ in range(copies)],
        text=[
            " ".join([cue, *chance.choice(nouns, 4, replace=False)])
            for _, cue, copies in kinds
            for _ in range(copies)
        ],
    )
    result, section = audited(ANALYSIS, dataset, sample=600)
    planted, control = result.behaviour["Muslims"], result.behaviour["women"]
    assert planted.false_positives.share > 0.6
    assert planted.subgroup_auc < 0.7
    assert control.false_positives.share < 0.1
    assert control.subgroup_auc > 0.95
    assert result.behaviour["Jews"].subgroup_auc is None
    assert next(iter(result.false_positive_rises)) == "Muslims"
    assert section.metrics["identity_false_positive_gap"] > 0.5
    assert {finding.metric for finding in section.findings} <= {"identity_gap"}
    limits = {"identity_false_positive_gap": Threshold(warning=0.2)}
    view = replace(make_view(dataset, focus=dataset.slug), thresholds=limits)
    raised = ANALYSIS.present({dataset.slug: result}, view).findings[-1]
    assert (raised.severity, raised.metric) == ("warning", "identity_false_positive_gap")
    assert "Muslims" in raised.what
    assert "women" not in raised.what
    trailing = {dataset.slug: result.model_copy(update={"trails_baseline": True})}
    assert {one.metric for one in ANALYSIS.present(trailing, view).findings} <= {"identity_gap"}


def test_the_interval_of_a_difference_is_newcombes():
    """Example (a) in table II of Newcombe (1998), by his method 10."""
    pair = Rate(texts=70, hits=56), Rate(texts=80, hits=48)
    (rise,) = rises_over_others({"group": pair}).values()
    assert rise.estimate == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_the_intervals_of_many_groups_hold_together():
    chance, misses = np.random.default_rng(0), 0
    for _ in range(60):
        groups = {str(n): Rate(texts=40, hits=chance.binomial(40, 0.3)) for n in range(12)}
        rises = rises_over_all(groups, Rate(texts=10_000, hits=3000))
        misses += any(not rise.low < 0 < rise.high for rise in rises.values())
    assert misses <= 6  # Without the correction, nearly half of the runs would miss.


def test_the_headline_is_the_best_supported_rise_and_leads_the_chart(monkeypatch):
    monkeypatch.setattr("corpuslens_analyses.models.splits.MIN_TEXTS", 10_000)
    dataset = counted(
        ("abusive", "jews", 24), ("neutral", "jews", 2), ("abusive", "arabs", 10),
        ("abusive", "women", 80), ("neutral", "women", 120),
        ("abusive", "rain", 86), ("neutral", "rain", 678),
    )  # fmt: skip
    _, section = audited(ANALYSIS, dataset)
    first = section.blocks[1].spec["data"]["values"][0]
    assert first["row"] == "Jews: 92% of 26"
    assert first["value"] == section.metrics["identity_gap"] == pytest.approx(24 / 26 - 0.2)
    assert section.findings[0].interval == (first["low"], first["high"])
    assert section.findings[0].what.endswith("also clearly higher for Arabs.")


@pytest.mark.parametrize("code", ["en", "ar", "de", "es", "fr", "hi", "it", "nl", "pl", "pt", "zh"])
def test_a_language_with_a_suite_has_terms_that_its_probes_use(code):
    language = languages.language(code)
    assert resolve(language.suite, Path()).declaration.language == code
    for group in ("women", "Muslims", "migrants"):
        assert any(find(language.probes, language.identity_terms[group], code).values()), group


def test_a_rise_that_is_spread_over_small_groups_is_found(monkeypatch):
    monkeypatch.setattr("corpuslens_analyses.models.splits.MIN_TEXTS", 10_000)
    names = ["jews", "arabs", "women", "refugees", "muslims", "latinos"]
    kinds = [("abusive", name, 8) for name in names]
    _, section = audited(ANALYSIS, counted(*kinds, ("abusive", "tea", 52), ("neutral", "tea", 300)))
    (finding,) = section.findings
    assert finding.what.startswith("100% of the 48 texts that name any of the listed groups")
