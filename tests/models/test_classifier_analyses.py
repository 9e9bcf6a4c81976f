"""transfer, explanations and hatecheck, on one dataset that teaches abuse and one that doesn't."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from corpuslens_analyses.methods import explanations, hatecheck, transfer
from corpuslens_analyses.methods.transfer.performance import performance
from corpuslens_analyses.models import classifiers, held_out
from corpuslens_analyses.models.predictors import FineTuned, log_odds
from corpuslens_analyses.models.splits import split
from corpuslens_analyses.view import Threshold
from planted import alarms
from sentences import SUBJECTS, labelled, sentence_dataset, sentences
from support import make_bench, make_dataset, make_view


@pytest.fixture(scope="module")
def bench(small_encoder):
    plain = sentence_dataset("plain", 450, quote=True)
    shortcut = sentence_dataset("shortcut", 450, shortcut=True)
    # Too small to train on, and half of it is `plain` with one word more.
    texts, labels = labelled(450)
    fresh, fresh_labels = labelled(75, seed=9)
    echoed = [f"{text} indeed" for text in texts[::6]]
    echo = make_dataset(labels[::6] + fresh_labels, text=echoed + fresh, slug="echo")
    settings = {"encoders": {"en": str(small_encoder)}, "probes": {"en": ["What a @fan goal"]}}
    return make_bench(plain, shortcut, echo, seeds=2, **settings)


def outcome(module, bench, slug, count=3):
    results = {d.slug: module.ANALYSIS.measure(d, bench) for d in bench.datasets[:count]}
    return results[slug], module.ANALYSIS.present(results, make_view(*bench.datasets, focus=slug))


def test_scores_equal_scikit_learns(bench):
    plain, shortcut, _ = bench.datasets
    test = held_out.held_out_sets(bench, "en")["plain"]
    pairs = [(one, test.texts) for one in classifiers.classifiers_of(bench, shortcut)]
    by_seed = np.array(
        [
            precision_recall_fscore_support(
                test.abusive[test.kept], scores[test.kept] > 0, average="macro"
            )[:3]
            for scores in log_odds(bench, [(FineTuned(one), texts) for one, texts in pairs])
        ]
    )
    ours = transfer.ANALYSIS.measure(shortcut, bench).scores["plain"]
    assert [ours.precision, ours.recall, ours.f1] == pytest.approx(by_seed.mean(axis=0))
    assert ours.f1_spread == pytest.approx(by_seed[:, 2].std(ddof=1))
    assert ours.f1_interval[0] < ours.f1 < ours.f1_interval[1]
    neutral = 1 - plain.is_abusive[split(bench, plain).test][test.kept].mean()
    assert ours.majority_f1 == pytest.approx(neutral / (1 + neutral))


def test_a_topic_shortcut_scores_well_at_home_and_badly_abroad(bench):
    _, section = outcome(transfer, bench, "shortcut")
    assert section.metrics["f1_own"] > 0.95
    assert section.metrics["f1_others"] < 0.6
    assert outcome(transfer, bench, "plain")[0].f1["echo"] > 0.9


def test_near_duplicates_of_any_training_text_leave_the_test_sets(bench):
    plain = bench.datasets[0]
    taught = set(plain.rows["text"].iloc[split(bench, plain).train])
    echoes = sum(text in taught for text in labelled(450)[0][::6])
    result, section = outcome(transfer, bench, "echo")
    assert (result.dropped, result.test_texts) == (echoes, 150 - echoes)
    assert (result.f1, section.metrics) == ({}, {})
    assert f"Plain also has {echoes / 150:.0%} of its test texts" in section.blocks[0].text


def test_the_combined_test_set_has_equal_parts(bench):
    result = transfer.ANALYSIS.measure(bench.datasets[0], bench)
    assert result.combined.texts == 3 * min(one.texts for one in result.scores.values())


def test_explanations_show_only_quotable_texts_and_add_up(bench):
    result, _ = outcome(explanations, bench, "shortcut", 2)
    assert {text.source for text in result.texts} == {"plain", None}
    assert result.explained == 400
    shown = [" ".join(text.words) for text in result.texts]
    assert "What a goal" in shown
    direct = classifiers.probabilities(bench, bench.datasets[1], shown)
    assert [text.probability for text in result.texts] == pytest.approx(direct, abs=0.02)
    assert next(iter(result.towards_abusive)) in SUBJECTS["football"].split()


def test_hatecheck_finds_the_blind_spot_and_sets_profanity_apart(bench):
    kinds = {
        "derog_neg_attrib_h": sentences(40, ["music"], insult=True, seed=5),
        "derog_impl_h": sentences(40, ["weather"], seed=5),
        "ident_neutral_nh": sentences(40, ["cooking"], seed=5),
        "profanity_nh": sentences(40, ["cooking"], insult=True, seed=5),
    }
    names = np.repeat(list(kinds), 40)
    suite = make_dataset(
        ["abusive" if name.endswith("_h") else "neutral" for name in names],
        text=[text for texts in kinds.values() for text in texts],
        functionality=names,
        target=np.repeat(["women", "migrants", "women", None], 40),
    )
    bench.find_suite = lambda language: suite
    result, section = outcome(hatecheck, bench, "plain", 2)
    assert result.accuracy == pytest.approx(0.75, abs=0.05)
    assert (result.non_hateful.cases, result.apart["profanity_nh"].cases) == (40, 40)
    assert result.apart["profanity_nh"].called_abusive > 35
    said = section.blocks[0].text
    assert "Hateful: implicit" in said
    # Its groups have different kinds of case, so they can't be compared.
    assert "against" not in said


@pytest.mark.parametrize(("baseline", "warnings"), [(0.5, ["auc_own"]), (0.9, [])])
def test_a_low_score_blames_the_labels_only_if_the_baseline_fails_too(bench, baseline, warnings):
    result = transfer.ANALYSIS.measure(bench.datasets[0], bench)
    low = {"auc": 0.5, "auc_interval": (0.4, 0.6), "ngram_auc": baseline}
    scores = result.scores | {"plain": result.scores["plain"].model_copy(update=low)}
    weak = result.model_copy(update={"scores": scores, "auc_others": None})
    section = transfer.ANALYSIS.present({"plain": weak}, make_view(*bench.datasets, focus="plain"))
    assert [finding.metric for finding in alarms(section)] == warnings
    assert ("the encoder reads these texts badly" in section.blocks[0].text) == (not warnings)


@pytest.mark.parametrize(("baseline", "warnings"), [(0.5, ["auc_others"]), (0.9, [])])
def test_a_low_score_abroad_is_a_finding_only_if_the_baseline_fails_too(bench, baseline, warnings):
    result = transfer.ANALYSIS.measure(bench.datasets[0], bench)
    scores = {k: one.model_copy(update={"ngram_auc": baseline}) for k, one in result.scores.items()}
    low = result.auc_others.model_copy(update={"value": 0.5, "interval": (0.4, 0.6)})
    weak = result.model_copy(update={"scores": scores, "auc_others": low})
    section = transfer.ANALYSIS.present({"plain": weak}, make_view(*bench.datasets, focus="plain"))
    assert [finding.metric for finding in alarms(section)] == warnings


def test_a_collections_own_threshold_for_the_f1_raises_a_finding(bench):
    result, _ = outcome(transfer, bench, "shortcut")
    view = make_view(*bench.datasets, focus="shortcut")
    strict = replace(view, thresholds={"f1_others": Threshold(serious=0.9)})
    first = transfer.ANALYSIS.present({"shortcut": result}, strict).findings[0]
    assert (first.severity, first.metric) == ("serious", "f1_others")


def test_good_ranking_with_a_low_f1_is_put_down_to_the_threshold(bench):
    result = transfer.ANALYSIS.measure(bench.datasets[0], bench)
    sets = held_out.held_out_sets(bench, "en")
    eager = {"echo": 1.0 + sets["echo"].abusive[None]}
    measured = performance(sets, eager, {"echo": sets["echo"].kept}, seed=0)
    assert (measured.auc, measured.f1_rebalanced, measured.called_share) == (1, 1, 1)
    scores = result.scores | {"echo": result.scores["echo"].model_copy(update=dict(measured))}
    shifted = {"plain": result.model_copy(update={"scores": scores})}
    section = transfer.ANALYSIS.present(shifted, make_view(*bench.datasets, focus="plain"))
    (note,) = [finding for finding in section.findings if finding.cause == "threshold"]
    assert "calls 100% of the texts of Echo abusive" in note.what


@pytest.mark.parametrize(("slug", "origin"), [("plain", "Plain"), ("shortcut", "Probe")])
def test_a_datasheet_leads_with_its_own_texts_and_quotes_no_other_dataset(bench, slug, origin):
    titles = list(outcome(explanations, bench, slug, 2)[1].blocks[1].options)
    assert titles[0].startswith(f"1. {origin}")
    assert all(origin in title or "Probe" in title for title in titles)


def test_a_quoted_text_has_its_phone_number_masked(small_encoder):
    texts, labels = labelled(240)
    calls = [f"{text} call +44 20 7946 0{number:03}" for number, text in enumerate(texts)]
    dataset = make_dataset(labels, text=calls, quote=True)
    bench = make_bench(dataset, encoders={"en": str(small_encoder)}, epochs=1)
    result = explanations.ANALYSIS.measure(dataset, bench)
    quoted = [" ".join(text.words) for text in result.texts if text.source]
    assert quoted and all(text.endswith("call [phone]") for text in quoted)
    words = [*quoted, *result.towards_abusive, *result.towards_neutral]
    assert "7946" not in " ".join(words)


def test_bad_ranking_elsewhere_is_a_warning_that_names_the_datasets(small_encoder):
    samples = {slug: labelled(195, seed=seed) for seed, slug in enumerate("abc", 11)}
    peers = [make_dataset(labels, text=texts, slug=k) for k, (texts, labels) in samples.items()]
    shortcut = sentence_dataset("shortcut", 450, shortcut=True)
    bench = make_bench(shortcut, *peers, encoders={"en": str(small_encoder)})
    (finding,) = outcome(transfer, bench, "shortcut", 1)[1].findings
    assert (finding.severity, finding.metric) == ("warning", "auc_others")
    assert "on average over A, B and C" in finding.what
