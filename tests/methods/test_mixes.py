"""What to train on: planted answers, with sentence vectors that hold nothing."""

import json

import numpy as np
import pytest
from sklearn.metrics import f1_score

import corpuslens
from corpuslens.declarations.licences import forbids_commercial_use
from corpuslens_analyses.methods import mixes
from corpuslens_analyses.methods.mixes import confirming, verdicts
from corpuslens_analyses.methods.mixes.examples import equal_shares
from corpuslens_analyses.methods.mixes.results import Figure
from corpuslens_analyses.methods.mixes.scoring import Resamples, figure, labels_to_settle
from corpuslens_analyses.methods.mixes.search import promising
from corpuslens_analyses.models import hub, sentences
from corpuslens_analyses.models.ngrams import count_ngrams, fit_ngrams
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.workbench import Workbench
from planted import check_charts
from sentences import collect, declare
from support import make_dataset, make_view

ANALYSIS = mixes.ANALYSIS


@pytest.fixture
def fine_tunings(monkeypatch):
    """Replaces the encoder by nothing and the fine-tuning by n-grams, and lists the latter."""
    calls = []

    def stand_in(encoder, recipe, texts, labels, test_texts, seed, device):
        calls.append((texts, test_texts))
        return fit_ngrams(texts, [labels])[0].log_odds(count_ngrams(test_texts))

    monkeypatch.setattr(hub, "encoder", lambda bench, language: None)
    monkeypatch.setattr(sentences, "encode", lambda _, texts, device: np.zeros((len(texts), 1, 1)))
    monkeypatch.setattr(confirming, "fine_tuned_scores", stand_in)
    return calls


def word(number):
    return "q" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:04d}")


def posts(slug, count, insults, *, noise=False, **more):
    """Half of the texts have one of the numbered insults. With noise, the labels are random."""
    chance = np.random.default_rng(list(slug.encode()))
    abusive = np.arange(count) % 2 == 0
    texts = [
        " ".join(map(word, [*chance.integers(5000, 5100, 5), *chance.choice(insults, int(one))]))
        if one
        else " ".join(map(word, chance.integers(5000, 5100, 6)))
        for one in abusive
    ]
    labels = np.where(chance.permutation(abusive) if noise else abusive, "abusive", "neutral")
    return make_dataset(labels.tolist(), text=texts, slug=slug, **more)


def bench_of(subject, *references):
    slugs = [one.slug for one in references]
    return Workbench([subject, *references], Settings(), references=slugs)


def ranked(subject, *references):
    bench = bench_of(subject, *references)
    assert not ANALYSIS.lacks(subject, bench)
    result = ANALYSIS.measure(subject, bench)
    view = make_view(subject, *references, focus=subject.slug)
    return result, ANALYSIS.present({subject.slug: result}, view)


def test_the_dataset_with_the_same_insults_is_the_partner(fine_tunings):
    result, section = ranked(
        posts("ours", 200, range(100)),
        posts("alike", 1200, range(100)),
        posts("other", 400, range(100, 200)),
    )
    assert "alike" in result.ranking[0].datasets
    assert [one.f1 for one in result.ranking] == sorted(
        (r.f1 for r in result.ranking), reverse=True
    )
    assert {one.tested_on for one in result.ranking} == {200}
    assert len(result.ranking) == 7  # Three mixes, with and without the own rows, and those alone.
    assert result.gain_over_own.interval[0] > 0
    assert section.pairing.slug == "alike"
    assert "Fine-tuning" in section.answer.text
    assert result.called_abusive["alike"]["abusive"] > 0.9
    assert result.called_abusive["other"]["abusive"] < 0.6
    assert [step.own_texts for step in result.curve.steps] == [20, 40, 80, 160]
    check_charts(section.blocks)


def test_two_halves_of_the_insults_make_the_best_mix(fine_tunings):
    result, _ = ranked(
        posts("ours", 200, range(100)),
        posts("first", 700, range(50)),
        posts("second", 700, range(50, 100)),
        posts("noise", 700, range(100), noise=True),
    )
    assert set(result.ranking[0].datasets) - {"ours"} == {"first", "second"}


def test_choosing_among_useless_candidates_shows_no_gain(fine_tunings):
    candidates = [posts(f"noise{n}", 100, range(20), noise=True) for n in range(6)]
    result, section = ranked(posts("ours", 100, range(20), noise=True), *candidates)
    assert result.winner_f1.value < result.ranking[0].f1
    assert result.winner_f1.interval[0] < 0.5
    assert section.pairing is None
    assert "cannot tell it apart" in section.answer.text
    assert len(fine_tunings) <= 6


def test_near_duplicates_of_the_test_rows_are_not_trained_on(fine_tunings):
    ours, more = (posts(slug, 150, range(20), noise=True) for slug in ("ours", "more"))
    leaky = make_dataset(
        [*ours.rows["label"], *more.rows["label"]],
        text=[*(f"@someone {text.upper()}!" for text in ours.rows["text"]), *more.rows["text"]],
        slug="leaky",
    )
    result, _ = ranked(ours, leaky)
    assert result.dropped == {"leaky": 150}
    assert max(one.f1 for one in result.ranking) < 0.65
    assert all(set(texts).isdisjoint(tests) for texts, tests in fine_tunings)


def test_a_gain_that_fine_tuning_contradicts_is_no_pairing(fine_tunings):
    datasets = posts("ours", 200, range(100)), posts("alike", 1200, range(100))
    result, section = ranked(*datasets)
    loss = Figure(value=-0.1, interval=(-0.15, -0.05))
    check = result.fine_tuned.model_copy(update={"gain": loss})
    result, view = (
        result.model_copy(update={"fine_tuned": check}),
        make_view(*datasets, focus="ours"),
    )
    assert section.pairing and verdicts.pairing(result, view) is None
    assert "Fine-tuning disagrees" in " ".join(verdicts.for_subject(result, view))


def test_a_language_without_peers_borrows_through_the_multilingual_encoder(fine_tunings):
    english, danish = posts("english", 300, range(20)), posts("ours", 60, range(20), language="da")
    result, _ = ranked(danish, english)
    assert ["english"] in [one.datasets for one in result.ranking]
    assert "none of the other" in ANALYSIS.lacks(english, bench_of(english, danish))


def test_what_is_not_assessed_needs_no_model():
    ours, other = posts("ours", 100, range(5)), posts("other", 100, range(5))
    suite = posts("suite", 100, range(5), functionality=["threat"] * 100)
    assert "--compare" in ANALYSIS.lacks(ours, Workbench([ours])).remedy
    assert "only a candidate" in ANALYSIS.lacks(other, bench_of(ours, other))
    assert "none of the other" in ANALYSIS.lacks(ours, bench_of(ours, suite))
    assert "needs 3 datasets" in ANALYSIS.lacks(ours, Workbench([ours, other]))


def among_equals(*datasets):
    bench = Workbench(datasets)
    return {one.slug: ANALYSIS.measure(one, bench) for one in datasets}


def test_a_collection_is_ranked_on_the_datasets_left_out(fine_tunings):
    datasets = [
        posts("first", 400, range(10)),
        posts("second", 400, range(10, 20)),
        posts("broad", 400, range(20)),
        posts("wide", 400, range(20)),
        posts("noise", 400, range(20), noise=True),
    ]
    results = among_equals(*datasets)
    ranking = results["first"].ranking
    singles = [one.datasets[0] for one in ranking if len(one.datasets) == 1]
    assert set(singles[:2]) == {"broad", "wide"} and singles[-1] == "noise"
    assert all(one.tested_on == 200 * (5 - len(one.datasets)) for one in ranking)
    assert not fine_tunings
    sections = {
        focus: ANALYSIS.present(results, make_view(*datasets, focus=focus))
        for focus in (None, *results)
    }
    assert sections["first"].pairing.slug in ("second", "broad", "wide")
    assert "noise" not in [one.pairing.slug for one in sections.values() if one.pairing]
    assert "leaves out" in sections[None].conclusions[0]
    check_charts(sections[None].blocks)


def test_a_dataset_that_shares_its_texts_does_not_count_as_left_out(fine_tunings):
    whole = posts("whole", 400, range(10))
    part = make_dataset(
        whole.rows["label"][:100].tolist(), text=whole.rows["text"][:100], slug="part"
    )
    results = among_equals(whole, posts("second", 400, range(10)), posts("third", 400, range(10)))
    assert {one.tested_on for one in results["whole"].ranking} == {200, 400}
    bench = Workbench(
        [whole, part, posts("second", 400, range(10)), posts("third", 400, range(10))]
    )
    ranking = ANALYSIS.measure(whole, bench).ranking
    assert next(one.tested_on for one in ranking if one.datasets == ["whole"]) == 400


def test_paired_intervals_agree_with_a_plain_bootstrap():
    chance = np.random.default_rng(0)
    labels = chance.random(300) < 0.3
    first = labels - 0.5 + chance.normal(0, 0.5, 300)
    second = first + chance.normal(0, 0.3, 300)
    resamples = Resamples(labels, chance)
    lead = figure(resamples.f1(first) - resamples.f1(second))

    def plain(rows):
        one, other = (f1_score(labels[rows], s[rows] > 0, average="macro") for s in (first, second))
        return one - other

    draws = [plain(chance.integers(300, size=300)) for _ in range(200)]
    assert lead.value == pytest.approx(plain(np.arange(300)))
    assert lead.interval == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.012)


@pytest.mark.parametrize(
    ("lead", "more"),
    # With a standard error of 0.02, a lead of 0.02 needs 500 * 2.8016 ** 2 = 3,925 texts.
    [(0.02, 3500), (0.05, 0), (0.0, None), (0.001, None)],
)
def test_the_labels_that_would_settle_a_lead(lead, more):
    interval = lead - 0.0392, lead + 0.0392
    assert labels_to_settle(Figure(value=lead, interval=interval), 500) == more


def test_shares_and_the_search_are_bounded():
    assert equal_shares([10, 1000, 1000], 300) == [10, 145, 145]
    assert equal_shares([10, 20], 300) == [10, 20]
    assert [len(mix) for mix in promising([f"set{n}" for n in range(25)])] == [2, 2, 2, 3, 5, 25]


def test_licences_that_forbid_commercial_use():
    limited = ["CC-BY-NC-4.0", "cc by-nc-sa", "MIT, for research only", "Non-commercial use"]
    assert all(map(forbids_commercial_use, limited))
    assert not any(map(forbids_commercial_use, ["MIT", "CC-BY-ND-4.0", "NCSA", "A licence", ""]))


def test_the_answer_is_on_the_first_page_with_its_licences(tmp_path, small_encoder):
    declare(tmp_path, "ours", 60)
    declare(tmp_path, "theirs", 90, seed=1)
    theirs = tmp_path / "theirs.toml"
    theirs.write_text(f'licence = "CC-BY-NC-4.0"\n{theirs.read_text()}')
    settings = f"[settings]\nepochs = 1\n[settings.encoders]\nen = '{small_encoder}'"
    collection = collect(tmp_path, ["ours"], f'references = ["theirs.toml"]\n{settings}')
    places = {"out": tmp_path / "site", "cache_dir": tmp_path / "cache"}
    corpuslens.build(collection, only=["mixes"], pdf=False, quiet=True, **places)
    folder = tmp_path / "site" / "datasets"
    page = (folder / "ours" / "index.html").read_text(encoding="utf-8")
    assert page.index("CC-BY-NC-4.0: no commercial use") < page.index('id="findings"')
    assert page.count('id="answer-mixes"') == 1
    ours, other = (
        json.loads((folder / slug / "results.json").read_bytes())["analyses"]["mixes"]
        for slug in ("ours", "theirs")
    )
    assert {"datasets", "f1", "auc", "tested_on"} <= ours["ranking"][0].keys()
    assert ours["fine_tuned"]["tested_on"] == 60
    assert other["status"] == "skipped"
