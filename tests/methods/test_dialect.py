"""`dialect`, against a naive version of the model, a planted bias and the published figures."""

import hashlib
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap, pearsonr

from corpuslens.cache import Cache
from corpuslens.declarations.entries import read_collection
from corpuslens.options import Places
from corpuslens.pipeline import prepare
from corpuslens.progress import Progress
from corpuslens.reading import resource_files
from corpuslens.resources import shipped
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods.dialect import ANALYSIS, behaviour, labels, measure, model
from corpuslens_analyses.models.predictors import Call
from corpuslens_analyses.resource import Resource
from corpuslens_analyses.text.columns import to_arrow
from corpuslens_analyses.view import Threshold
from planted import alarms, audited, check_charts, corpus, dataset_of
from support import make_bench, make_view

LABELS_ONLY = replace(ANALYSIS, measure=measure.measure_labels)
COLUMNS = ["African American", "Hispanic", "Asian", "White"]
COUNTS = {"ain't": [90, 20, 5, 9], "finna": [70, 5, 1, 2], "quite": [3, 9, 9, 80], "!!": [9] * 4}


def bench_with_model(*datasets):
    tables = {
        "vocabulary": pd.DataFrame({"word": list(COUNTS)}),
        "counts": pd.DataFrame(COUNTS.values(), columns=COLUMNS).astype("str"),
    }
    bench = make_bench(*datasets)
    bench.find_resource = lambda slug: Resource("“Tiny” by us", "tiny", tables.__getitem__)
    return bench


def naive_shares(words):
    totals = np.sum(list(COUNTS.values()), axis=0)
    likelihoods = [(np.array(COUNTS[word]) + 1) / totals for word in words]
    weights = [one / one.sum() for one in likelihoods]
    for _ in range(4):
        new = [
            one * (sum(weights) - own + 0.25) for one, own in zip(likelihoods, weights, strict=True)
        ]
        weights = [one / one.sum() for one in new]
    return np.mean(weights, axis=0)


def test_the_shares_are_those_of_a_naive_version_and_unknown_texts_are_skipped():
    texts = ["I AIN’T finna, quite!!", "quite", "finna a b c d e", ""]
    found = model.shares(model.load(bench_with_model(), "m"), model.tokenise(to_arrow(texts)))
    assert found[0] == pytest.approx(naive_shares(["ain't", "finna", "quite", "!!"]))
    assert found[1] == pytest.approx(naive_shares(["quite"]))
    assert np.isnan(found[2:]).all()


def test_the_interval_of_r_is_close_to_a_bootstrap():
    chance = np.random.default_rng(0)
    scores = chance.beta(1, 6, 1500)
    member = chance.random(1500) < scores
    found = labels.correlation(scores, member)
    resampled = bootstrap(
        (scores, member.astype(float)), lambda x, y, axis: pearsonr(x, y, axis=axis)[0],
        paired=True, n_resamples=500, method="percentile", rng=0,
    )  # fmt: skip
    assert found.value == pytest.approx(pearsonr(scores, member)[0])
    assert found[1:] == pytest.approx(tuple(resampled.confidence_interval), abs=0.01)


def in_two_dialects(bias):
    frame = corpus()
    chances = np.where(frame["label"] == "abusive", 0.3 + bias, 0.3)
    return frame, np.random.default_rng(1).random(len(frame)) < chances


@pytest.mark.parametrize(("bias", "severities"), [(0, []), (0.5, ["serious"])])
def test_labels_that_follow_the_models_dialect(bias, severities):
    frame, is_dialect = in_two_dialects(bias)
    frame["text"] += np.where(is_dialect, " ain't finna ain't", " quite quite quite")
    dataset = dataset_of(frame)
    result = measure.measure_labels(dataset, bench_with_model(dataset))
    expected = pearsonr(is_dialect, dataset.is_abusive)[0]
    assert result.correlation["abusive"] == pytest.approx(expected, abs=0.01)
    section = ANALYSIS.present({"made": result}, make_view(dataset, focus="made"))
    check_charts(section.blocks)
    assert [finding.severity for finding in section.findings] == severities
    assert "scores words, not people" in section.blocks[-1].text
    assert "“Tiny” by us" in section.blocks[-1].text


def test_a_tie_that_comes_from_one_swear_word_goes_with_that_word():
    frame, is_dialect = in_two_dialects(0)
    frame["text"] += np.where(is_dialect, " ain't !! !!", " quite !! !!")
    frame["text"] += np.where(frame["label"] == "abusive", " finna finna", "")
    dataset = dataset_of(frame)
    found = measure.measure_labels(dataset, bench_with_model(dataset)).strongest
    assert found.with_all_words.low > 0.3 and abs(found.without_keywords.value) < 0.1


@pytest.mark.parametrize(("bias", "times"), [(0, 1), (0, 3), (0.5, 1)])
def test_a_column_names_the_dialects_of_any_language(bias, times):
    frame, is_dialect = in_two_dialects(bias)
    frame["dialect"] = np.where(is_dialect, "Gulf", ["Levant", "Egypt"] * 600)
    frame.loc[0, "dialect"] = "zq-rare"
    result, section = audited(LABELS_ONLY, dataset_of(pd.concat([frame] * times), language="ar"))
    assert result.texts == len(frame) and "zq" not in result.model_dump_json()
    assert ["“Gulf”" in finding.what for finding in alarms(section)] == [True] * bool(bias)


def _flagging_be(texts):
    return np.array([2.0 if " be " in text else -2.0 for text in texts])


class FlagsBe:
    def call(self, bench, texts):
        return Call(_flagging_be, (texts,))


def test_any_predictor_is_tested_and_its_gap_warns_only_past_a_users_threshold():
    bench = make_bench()
    found = behaviour.false_positives(bench, FlagsBe(), ["he be ok"] * 56 + ["ok"] * 14,
                                      ["to be ok"] * 48 + ["ok"] * 32)  # fmt: skip
    # Newcombe's (1998) first example: 56 of 70 against 48 of 80.
    assert found.gap == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    table = pd.DataFrame({"dialect": ["he be ok", "ok"], "standard": ["he is ok", "ok"]})
    pairs = behaviour.on_pairs(bench, FlagsBe(), table, "")
    assert (pairs.dialect_flagged, pairs.standard_flagged, pairs.dialect_higher) == (0.5, 0, 0.5)

    dataset = dataset_of(corpus().assign(dialect=["a", "b"] * 600))
    result = measure.measure_labels(dataset, bench)
    results = {"made": result.model_copy(update={"false_positives": found})}
    view = make_view(dataset, focus="made")
    assert not ANALYSIS.present(results, view).findings
    strict = replace(view, thresholds={"dialect_false_positive_gap": Threshold(warning=0.01)})
    assert "20 points" in ANALYSIS.present(results, strict).findings[0].what


def test_a_resource_is_checked_and_a_missing_one_is_no_error(tmp_path, monkeypatch):
    content = b'1\tnull\n2\t"\n'
    (tmp_path / "resources").mkdir()
    (tmp_path / "resources" / "m.toml").write_text(
        'name = "M"\nurl = ""\nlicence = "MIT"\ncredit = "us"\n[tables.words]\npath = "w.txt"\n'
        f'columns = ["count", "word"]\nsha256 = "{hashlib.sha256(content).hexdigest()}"\n'
    )
    monkeypatch.setattr(resource_files, "shipped", lambda folder: tmp_path)
    find = partial(resource_files.find_resource, "m", data_dir=tmp_path, cache=Cache(tmp_path))
    with pytest.raises(NotAssessed) as missing:
        find()
    assert str(tmp_path) in missing.value.lack.remedy and str(tmp_path) not in missing.value.lack
    (tmp_path / "m").mkdir()
    (tmp_path / "m" / "w.txt").write_bytes(content + b"3\tmore\n")
    with pytest.raises(NotAssessed) as changed:
        find()
    assert "checksum" in changed.value.lack.remedy
    (tmp_path / "m" / "w.txt").write_bytes(content)
    assert find().table("words")["word"].tolist() == ["null", '"']


def test_davidsons_labels_follow_african_american_english(real, real_data, tmp_path):
    dataset = real("davidson")
    bench = make_bench(dataset)
    find = partial(resource_files.find_resource, data_dir=real_data, cache=Cache(tmp_path))
    bench.find_resource = find
    result = measure.measure_labels(dataset, bench)
    expected = {"offensive": 0.40, "hate": -0.09, "neither": -0.39}
    assert result.correlation == pytest.approx(expected, abs=0.03)
    assert len(find("aae-habitual-pairs").table("pairs")) == 699


def test_the_demo_asks_for_no_model(tmp_path, monkeypatch):
    monkeypatch.delattr(prepare, "find_resource")
    collection, entries = read_collection(shipped("datasets") / "demo")
    places = Places(cache_dir=tmp_path)
    bench = prepare.prepare(collection, entries[:1], places, Progress(quiet=True)).bench
    with pytest.raises(NotAssessed, match="synthetic"):
        ANALYSIS.measured(bench.datasets[0], bench)
