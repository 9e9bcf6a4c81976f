"""`topics`: both models, their samples, and the finding on one subject."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from corpuslens_analyses.methods import topics
from corpuslens_analyses.methods.topics import clusters, modelling
from corpuslens_analyses.methods.topics.subject import largest_subject
from corpuslens_analyses.section import Table
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.view import Threshold
from planted import corpus, dataset_of
from sentences import SUBJECTS, sentence_dataset
from support import make_bench, make_dataset, make_view

FOOTBALL = set(SUBJECTS["football"].split())


@pytest.fixture(scope="module", params=["sentences", "cluwords"])
def bench(request):
    datasets = sentence_dataset("plain"), sentence_dataset("shortcut", shortcut=True)
    return make_bench(*datasets, topics=6, topic_sample=180, topic_model=request.param)


@pytest.fixture(scope="module")
def results(bench):
    return {dataset.slug: topics.ANALYSIS.measure(dataset, bench) for dataset in bench.datasets}


def test_abuse_on_one_subject_falls_into_topics_with_its_words(results):
    def on_football(result):
        listed = zip(result.topic_words["abusive"], result.shares["abusive"], strict=True)
        return sum(share for words, share in listed if set(words[:3]) < FOOTBALL)

    assert on_football(results["shortcut"]) > 2 * on_football(results["plain"]) > 0


def test_the_largest_topic_raises_a_finding_only_under_a_users_own_threshold(bench, results):
    def findings(slug, **thresholds):
        view = replace(make_view(*bench.datasets, focus=slug), thresholds=thresholds)
        return topics.ANALYSIS.present(results, view).findings

    limit = Threshold(warning=0.2)
    (finding,) = findings("shortcut", top_topic_share=limit)
    assert finding.metric == "top_topic_share" and set(finding.words) < FOOTBALL
    assert not findings("shortcut", top_topic_share=Threshold(warning=0.95))
    assert not findings("shortcut")


def test_the_three_samplings(bench, results):
    dataset, result = bench.datasets[0], results["plain"]
    abusive = {
        sampling: dataset.is_abusive[modelling.sample(bench, dataset, sampling)]
        for sampling in ("real", "equal", "abusive")
    }
    assert abusive["real"].mean() == pytest.approx(1 / 3, abs=0.06)
    assert (abusive["equal"].sum(), len(abusive["equal"])) == (90, 180)
    assert (abusive["abusive"].sum(), len(abusive["abusive"])) == (100, 100)
    for sampling, flags in abusive.items():
        assert sum(result.shares[sampling]) == pytest.approx(1, abs=1e-3)
        rate = np.dot(result.shares[sampling], result.abusive_rates[sampling])
        assert rate == pytest.approx(flags.mean(), abs=1e-3)


def test_a_chart_that_is_not_veiled_holds_no_topic_word(bench, results):
    listed = {word for topic in results["plain"].topic_words["real"] for word in topic}
    switch = topics.ANALYSIS.present(results, make_view(*bench.datasets)).blocks[0]
    (chart,) = (block for block in switch.options["Classes as they are"] if not block.veiled)
    drawn = f"{chart.spec['data']} {chart.alt} {chart.reading}"
    assert listed and not listed & set(re.findall(r"\w+", drawn))


def test_a_datasheet_leads_with_its_own_largest_topics(bench, results):
    for slug, result in results.items():
        table = topics.ANALYSIS.present(results, make_view(*bench.datasets, focus=slug)).blocks[0]
        assert isinstance(table, Table) and table.veiled and not table.detail
        assert [row[2] for row in table.rows] == sorted(result.shares["real"], reverse=True)


@pytest.mark.parametrize(
    ("settings", "method"),
    [
        ({}, "sentences"),
        ({"preset": "paper"}, "cluwords"),
        ({"vectors": {"en": "own.vec"}}, "cluwords"),
        ({"preset": "paper", "topic_model": "sentences"}, "sentences"),
    ],
)
def test_the_model_follows_the_settings(settings, method):
    assert modelling.method(make_bench(**settings), "en") == method


def test_a_post_that_every_dataset_repeats_gives_no_topic_word():
    datasets = []
    for seed in range(5):
        frame = corpus(60, seed=seed, cues=1)
        frame.loc[:19, "text"] = "zqalice zqsmith zqstreet"
        datasets.append(dataset_of(frame, slug=f"set{seed}"))
    result = topics.ANALYSIS.measure(datasets[0], make_bench(*datasets, topics=6))
    published = result.model_dump_json()
    assert "thing" in published and "zq" not in published


def test_clusters_recover_planted_groups_and_their_words():
    chance = np.random.default_rng(0)
    group = np.repeat([0, 1, 2], [150, 100, 50])
    vectors = (np.eye(8)[group] + chance.normal(0, 0.1, (300, 8))).astype(np.float32)
    # Each group has ten words of its own, and all share ten more.
    rates = np.hstack([np.repeat(np.eye(3), 10, axis=1) * 0.4, np.full((3, 10), 0.6)])
    counts = sparse.csr_matrix(chance.random((300, 40)) < rates[group], dtype=np.float32)
    fitted = clusters.fit_topics(counts, vectors, 3, 0)
    assert np.array_equal(fitted.weights.argmax(axis=1), group)
    assert np.array_equal(fitted.closeness.argmax(axis=1), group)
    assert np.sort(fitted.top_words).ravel().tolist() == list(range(30))


def test_npmi_is_1_for_words_that_go_together_and_0_for_unrelated_ones():
    present = np.array([[1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]])
    assert clusters.npmi(present.T @ present / 4)[0] == pytest.approx([0, 1, 0, 0])


def subject_of(rates, topic_of_text):
    present = np.random.default_rng(0).random(rates.shape) < rates
    names = [f"word{n}" for n in range(rates.shape[1])]
    matrix = sparse.csr_matrix(present, dtype=np.float32)
    return largest_subject(matrix, topic_of_text, names, np.ones(len(names), dtype=bool))


def test_a_subject_that_the_model_divided_is_measured_whole():
    topic = np.repeat(np.arange(20), 100)
    rates = np.full((2000, 500), 0.02)
    rates[topic < 9, :5] = 0.3
    subject = subject_of(rates, topic)
    assert (subject.share, subject.topics) == (0.45, list(range(9)))
    assert sorted(subject.words) == [f"word{n}" for n in range(5)]
    assert 0.42 < subject.interval[0] < 0.45 < subject.interval[1] < 0.48


def test_general_words_in_long_texts_are_no_subject():
    topic = np.repeat(np.arange(20), 50)
    rates = np.full((1000, 1000), 0.1)
    rates[:, :5] = 0.6
    rates[topic < 10] /= 4  # Short texts gather in topics of their own.
    assert subject_of(rates, topic).share == 0


def test_a_dataset_on_one_subject_raises_a_finding_and_a_broad_one_does_not():
    def section(weights):
        chance = np.random.default_rng(0)
        subjects = chance.choice(list(SUBJECTS), 400, p=np.divide(weights, sum(weights)))
        texts = [" ".join(chance.choice(SUBJECTS[one].split(), 6)) for one in subjects]
        dataset = make_dataset(["neutral"] * 400, text=texts)
        result = topics.ANALYSIS.measure(dataset, make_bench(dataset, topics=10))
        return topics.ANALYSIS.present({"made": result}, make_view(dataset, focus="made"))

    (finding,) = section([8 if one == "football" else 1 for one in SUBJECTS]).findings
    assert finding.metric == "top_subject_share" and set(finding.words) < FOOTBALL
    assert not section([1] * len(SUBJECTS)).findings


def test_function_words_of_a_language_without_a_stop_list_are_no_subject():
    chance = np.random.default_rng(0)
    subjects = chance.choice(list(SUBJECTS), 400)
    texts = ["እና ላይ ነው " + " ".join(chance.choice(SUBJECTS[one].split(), 6)) for one in subjects]
    dataset = make_dataset(["neutral"] * 400, text=texts, language="am")
    bench = make_bench(dataset, topics=10, encoders={"am": Settings().encoder("en")})
    assert topics.ANALYSIS.measure(dataset, bench).subject is None
