from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components

from corpuslens_analyses.methods import duplicates
from corpuslens_analyses.text import similar
from planted import alarms, audited, corpus, dataset_of, flags_of
from support import make_bench, make_dataset, make_view

LONG = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"


def groups_of(texts):
    dataset = make_dataset(["abusive"] * len(texts), text=texts)
    return similar.duplicate_groups(make_bench(dataset), dataset)


def edited_texts(originals=120):
    """Each original with three copies, edited to lie on both sides of the threshold."""
    chance = np.random.default_rng(0)
    texts = []
    for _ in range(originals):
        words = chance.integers(500, size=chance.integers(5, 30))
        for edits in range(4):
            copy = words.copy()
            copy[chance.integers(len(copy), size=edits)] = chance.integers(500, size=edits)
            texts.append(" ".join(f"w{n}" for n in copy))
    return texts


def test_near_groups_equal_a_comparison_of_all_pairs():
    texts = edited_texts()
    sets = [{*text.split(), *pairwise(text.split())} for text in texts]
    near = np.zeros((len(texts), len(texts)), bool)
    for i, j in combinations(range(len(texts)), 2):
        near[i, j] = len(sets[i] & sets[j]) >= 0.75 * len(sets[i] | sets[j])
    count, expected = connected_components(near, directed=False)
    assert 150 < count < 400
    assert pd.factorize(groups_of(texts))[0].tolist() == expected.tolist()


def test_groups_do_not_depend_on_the_order_of_rows():
    texts = edited_texts()
    backwards = groups_of(texts[::-1])[::-1]
    assert pd.factorize(backwards)[0].tolist() == pd.factorize(groups_of(texts))[0].tolist()


def test_a_flood_from_one_template_is_one_group_and_long_texts_stay_apart():
    flood = [f"{LONG} {n}" for n in range(20_000)]
    words = np.random.default_rng(0).integers(2000, size=(3, 150_000))
    long = [" ".join(f"w{n}" for n in row) for row in words]
    groups = groups_of([*flood, *long, long[0] + " more"])
    assert set(groups[:-4]) == {0}
    assert groups[-4:].tolist() == [20_000, 20_001, 20_002, 20_000]


def test_near_matches():
    queries = [LONG.upper() + "!", LONG.replace("six", "sax"), "one two three", "", "😀", "😡"]
    found = similar.near_matches(queries, ["", LONG, "😀"])
    assert found.tolist() == [True, True, False, False, True, False]
    assert similar.near_matches([LONG, LONG], []).tolist() == [False, False]
    assert similar.near_matches([], [LONG]).tolist() == []


def test_each_kind_of_repeat_is_counted_and_flagged():
    rows = [
        ("1", LONG, "abusive", "train", None),
        ("2", LONG, "abusive", "train", "exact-copy"),
        (
            "3",
            f"RT @x: {LONG.title()}!",
            "abusive",
            "train",
            "normalised-copy",
        ),
        ("4", f"{LONG} fifteen", "neutral", "test", "leak"),
        ("5", "good day", "abusive", "train", "text-conflict"),
        ("6", "Good day.", "neutral", "train", "text-conflict"),
        ("7", None, "abusive", "train", "id-conflict"),
        ("7", None, "neutral", "train", "id-conflict"),
        ("8", None, "neutral", "test", None),
        ("9", "@only", "neutral", "test", None),
        ("1", "@mentions", "neutral", "test", None),
    ]
    frame = pd.DataFrame(rows, columns=["id", "text", "label", "split", "reason"])
    dataset = dataset_of(frame.drop(columns="reason"))
    result, section = audited(duplicates.ANALYSIS, dataset)
    assert [one.surplus for one in result.texts.values()] == [1, 3, 4]
    assert [one.conflicting_groups for one in result.texts.values()] == [0, 1, 2]
    assert (result.ids.groups, result.ids.conflicting_groups, result.reused_ids) == (1, 1, 1)
    assert (section.metrics["duplicate_share"], section.metrics["leak_share"]) == (3 / 8, 1 / 4)
    flagged = flags_of(duplicates.ANALYSIS, dataset)
    assert flagged["kind"].to_dict() == frame["reason"].dropna().to_dict()


def test_planted_copies_and_leaks_raise_alarms():
    frame = corpus().assign(split=["train"] * 1000 + ["test"] * 200)
    assert not audited(duplicates.ANALYSIS, dataset_of(frame))[1].findings
    leaky = pd.concat([frame, frame[:100].assign(split="test")])
    _, section = audited(duplicates.ANALYSIS, dataset_of(leaky))
    assert section.metrics["duplicate_share"] == pytest.approx(100 / 1300)
    assert section.metrics["leak_share"] == pytest.approx(100 / 300)
    assert [finding.severity for finding in alarms(section)] == ["warning", "serious"]


@pytest.mark.parametrize(
    ("in_training", "in_test", "label", "raised"),
    [
        ("Thank you!", "Thank you!", "abusive", []),
        (f"{LONG} cats", f"{LONG} people", "neutral", []),
        (f"{LONG} cats", f"{LONG} people", "abusive", ["serious"]),
        (LONG, LONG, "neutral", ["serious"]),
    ],
)
def test_short_texts_and_contrast_pairs_are_no_leak(in_training, in_test, label, raised):
    frame = corpus().assign(split=["train"] * 1000 + ["test"] * 200)
    frame.loc[0, ["text", "label"]] = in_training, "abusive"
    frame.loc[1150:, ["text", "label"]] = in_test, label
    _, section = audited(duplicates.ANALYSIS, dataset_of(frame))
    assert section.metrics["leak_share"] == 0.25
    assert [one.severity for one in alarms(section) if one.metric == "leak_share"] == raised


@pytest.mark.parametrize("test_comes_first", [True, False])
def test_dropping_every_flagged_row_keeps_the_training_copy_of_a_leak(test_comes_first):
    train = corpus().assign(split="train")
    parts = [train[:50].assign(split="test"), train]
    dataset = dataset_of(pd.concat(parts if test_comes_first else parts[::-1]))
    flagged = duplicates.ANALYSIS.measure(dataset, make_bench(dataset)).evidence.table
    assert dataset.rows["split"].iloc[flagged["position"]].tolist() == ["test"] * 50


def test_files_that_each_number_their_rows_do_not_leak():
    ids = [str(n) for n in [*range(1000), *range(200)]]
    frame = corpus().assign(split=["train"] * 1000 + ["test"] * 200, id=ids)
    result, section = audited(duplicates.ANALYSIS, dataset_of(frame))
    assert (result.reused_ids, result.ids.groups, section.findings) == (200, 0, [])


def test_overlap_is_a_share_of_the_first_datasets_texts():
    frame = corpus()
    whole = dataset_of(frame, slug="whole")
    part = dataset_of(frame[:300].assign(text=frame["text"].str.upper()), slug="part")
    longer = dataset_of(frame[:120].assign(text=frame["text"] + " more"), slug="longer")
    bench = make_bench(whole, part, longer, dataset_of(corpus(seed=1), slug="other"))
    results = {one.slug: duplicates.ANALYSIS.measure(one, bench).result for one in bench.datasets}
    assert results["whole"].overlap == {"part": 0.25, "longer": 0, "other": 0}
    assert results["whole"].near_overlap == {"part": 0.25, "longer": 0.1, "other": 0}
    assert results["part"].overlap["whole"] == 1


@pytest.mark.parametrize(
    ("in_common", "raised"), [("Thank you!", []), ("The same long post, copied", ["overlap_share"])]
)
def test_only_long_texts_show_that_two_datasets_have_the_same_posts(in_common, raised):
    frames = corpus(), corpus(seed=1)
    for frame in frames:
        frame.loc[::3, "text"] = in_common
    ours, theirs = (dataset_of(one, slug=slug) for one, slug in zip(frames, "ab", strict=True))
    result = duplicates.ANALYSIS.measure(ours, make_bench(ours, theirs)).result
    section = duplicates.ANALYSIS.present({"a": result}, make_view(ours, theirs, focus="a"))
    assert section.metrics["overlap_share"] == pytest.approx(1 / 3)
    assert [one.metric for one in section.findings if one.cause == "overlap"] == raised


@pytest.mark.parametrize("seed", range(10))
def test_the_group_of_every_flag_leads_to_a_row_that_it_repeats(seed):
    chance = np.random.default_rng(seed)
    texts = [f"{LONG} {n}" for n in range(3)] + ["good day", "Good day!", "bad night", "so so"]
    frame = pd.DataFrame(
        {
            "text": chance.choice(texts, 12),
            "id": chance.choice(list("abc"), 12),
            "label": chance.choice(["abusive", "neutral"], 12, p=[0.8, 0.2]),
            "split": ["test"] * 4 + ["train"] * 8,
        }
    )
    flags, near = flags_of(duplicates.ANALYSIS, dataset_of(frame)), groups_of(frame["text"])
    for position, flag in flags.iterrows():
        others = {flag["group"] - 1, *flags.index[flags["group"] == flag["group"]]} - {position}
        found = frame.loc[[row for row in others if near[row] == near[position]]]
        assert len(found)
        if flag["kind"] == "leak":
            assert "train" in set(found["split"])
        if flag["kind"].endswith("conflict"):
            assert set(found["label"]) - {frame["label"][position]}


def test_roman_urdus_validation_file_is_its_training_file(real):
    _, section = audited(duplicates.ANALYSIS, real("roman-urdu"))
    (leak,) = [one for one in section.findings if one.metric == "leak_share"]
    assert leak.severity == "serious" and "100%" in leak.what
