import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods.shortcuts import ANALYSIS, groups, intervals, scoring
from corpuslens_analyses.models import folds
from planted import alarms, audited, corpus, dataset_of, loaded


def test_clean_data_raises_nothing_and_scores_as_scikit_learn_does():
    frame = corpus(cues=1)
    result, section = audited(ANALYSIS, dataset_of(frame))
    model = make_pipeline(
        CountVectorizer(min_df=2),
        TfidfTransformer(sublinear_tf=True),
        LogisticRegression(C=4, class_weight="balanced"),
    )
    predicted = cross_val_predict(model, frame["text"], frame["label"])
    expected = f1_score(frame["label"], predicted, average="macro")
    assert result.all_words.value == pytest.approx(expected, abs=0.03)
    assert result.all_words.low < result.all_words.value < result.all_words.high
    assert section.metrics["author_f1"] < 0.55
    assert section.metrics["length_f1"] < 0.55
    assert not section.findings


def test_authors_with_their_own_words_inflate_a_random_split():
    frame = corpus(cues=0)
    habit = frame["label"] + (frame.index % 40).astype(str)
    frame = frame.assign(author=habit, text=frame["text"] + " sign" + habit)
    result, section = audited(ANALYSIS, dataset_of(frame))
    assert result.by_author.random.value > 0.95
    assert result.by_author.held_apart.value < 0.6
    assert section.metrics["author_f1"] > 0.95
    assert abs(section.metrics["time_split_gap"]) < 0.03
    assert [f.severity for f in section.findings if "split by author" in f.what] == ["serious"]


@given(st.lists(st.integers(0, 30), min_size=1), st.integers(0, 9))
def test_a_repeated_split_keeps_each_author_in_one_of_even_folds(authors, seed):
    units = pd.factorize(np.array(authors))[0]
    cut = scoring._dealt_anew(units, seed)
    assert (pd.Series(cut).groupby(units).nunique() == 1).all()
    assert np.ptp(np.bincount(cut, minlength=folds.FOLDS)) <= np.bincount(units).max()


def test_passing_events_inflate_a_random_split():
    frame = corpus(cues=0)
    event = frame["label"] + frame["time"].dt.strftime("%Y%m")
    result, section = audited(ANALYSIS, dataset_of(frame.assign(text=frame["text"] + " " + event)))
    assert result.by_time.gap.low > 0.25
    assert [f.what for f in alarms(section) if "split by time" in f.what]
    assert abs(section.metrics["author_split_gap"]) < 0.03


@pytest.mark.parametrize("seed", range(8))
def test_random_labels_lose_nothing_under_a_harder_split(seed):
    assert not audited(ANALYSIS, dataset_of(corpus(300, cues=0, seed=seed)))[1].findings


def test_a_keyword_and_a_length_are_found():
    frame = corpus()
    frame.loc[frame["label"] == "abusive", "text"] += " Football" + " and so on" * 12
    result, section = audited(ANALYSIS, dataset_of(frame))
    assert result.keywords[0] == "football"
    assert section.metrics["keyword_share"] > 0.95
    assert section.metrics["length_f1"] > 0.9
    assert [f.metric for f in alarms(section)] == ["keyword_f1", "length_f1"]
    assert alarms(section)[0].words[0] == "football"


def test_keywords_are_chosen_without_the_test_rows():
    # Chosen on all rows, the 25 luckiest of these meaningless words score about 60%.
    result, section = audited(ANALYSIS, dataset_of(corpus(400, cues=0)))
    assert result.keywords_alone.value < 0.55
    assert "keyword_share" not in section.metrics
    assert not section.findings


def test_a_dataset_is_told_only_from_peers_with_other_words():
    own, twin = dataset_of(corpus(600)), dataset_of(corpus(300, seed=1), slug="twin")
    other = corpus(600, seed=2)
    other = dataset_of(other.assign(text=other["text"].str.replace("thing", "item")), slug="other")
    assert audited(ANALYSIS, own, twin)[0].source.value == pytest.approx(0.5, abs=0.07)
    result, section = audited(ANALYSIS, own, other)
    assert result.source.value > 0.95
    assert not section.findings
    assert audited(ANALYSIS, own)[0].source is None


def test_splits_use_only_rows_with_a_value_and_need_more_than_one():
    frame = corpus().assign(time=pd.Timestamp("2020-01-01"))
    frame.loc[500:, "author"] = None
    result, section = audited(ANALYSIS, dataset_of(frame))
    assert (result.by_author.texts, result.authored, result.by_time) == (500, 500, None)
    assert "time_split_gap" not in section.metrics
    assert audited(ANALYSIS, dataset_of(frame.assign(author="one")))[0].by_author is None


def test_identical_texts_are_one_text():
    with pytest.raises(NotAssessed, match="1 abusive and 1 neutral"):
        audited(ANALYSIS, dataset_of(corpus(300).assign(text="always the same words")))


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (corpus(50), "needs 200 different"),
        (corpus(300).assign(text=[f"@someone {n}" for n in range(300)]), "no word"),
    ],
)
def test_too_little_is_not_assessed(frame, reason):
    with pytest.raises(NotAssessed, match=reason):
        audited(ANALYSIS, dataset_of(frame))


@given(st.lists(st.integers(0, 12), min_size=1, max_size=80))
def test_folds_keep_groups_and_moments_together(values):
    values = pd.Series(values)
    by_time = folds.by_time(pd.to_datetime(values, unit="D", utc=True))
    for cut in (folds.by_group(values.astype(str)), by_time):
        assert pd.Series(cut).groupby(values).nunique().max() == 1
        assert set(cut) <= set(range(folds.FOLDS))
    assert (np.diff(by_time[values.argsort()]) >= 0).all()


def test_waseem_is_exposed_by_its_authors(real_data, tmp_path):
    result, section = audited(ANALYSIS, loaded("waseem", tmp_path, tmp_path, real_data))
    assert result.by_author.gap.low > 0.1
    # So few authors wrote the abuse that the interval over authors is wide.
    assert result.author_alone.value > 0.65
    assert result.author_alone.low > 0.5
    assert [f.severity for f in section.findings if "split by author" in f.what] == ["serious"]


def test_a_source_that_goes_with_the_label_is_found_and_named_only_if_public():
    frame = corpus(600)
    site = np.where((frame["label"] == "abusive") & (frame.index % 2 == 0), "zqharsh", "zqmild")
    columns = {"site": site, "thread": [f"zq{n % 150}" for n in frame.index]}
    result, section = audited(ANALYSIS, dataset_of(frame, groups=columns))
    shares = (frame["label"] == "abusive").groupby(site).mean()
    found = result.groups["site"]
    assert (found.lowest, found.highest) == pytest.approx((shares["zqmild"], 1))
    assert result.groups["thread"].lowest is None
    assert [(f.cause, "“site”" in f.what) for f in section.findings] == [("sources", True)]
    assert "zq" not in result.model_dump_json()
    public, _ = audited(ANALYSIS, dataset_of(frame, groups=columns, public_groups=["site"]))
    assert [value.name for value in public.groups["site"].largest] == ["zqmild", "zqharsh"]


def test_the_association_follows_from_scipys_chi_squared():
    chance = np.random.default_rng(0)
    values = pd.Series(chance.integers(5, size=900))
    abusive = chance.random(900) < 0.1 + 0.1 * values.to_numpy()
    statistic = chi2_contingency(pd.crosstab(values, abusive)).statistic
    found = groups.association(values, abusive)
    assert found.value == pytest.approx(np.sqrt((statistic - 4) / 896))
    assert found.low < np.sqrt(0.02 / 0.21) < found.high


def test_a_dominant_author_widens_the_interval():
    rows = np.arange(2000)
    truth, authors = rows % 2 == 0, np.maximum(rows - 599, 0)
    predicted = [truth ^ (authors == 0)]
    by_text = intervals.bootstrapped(truth, predicted, seed=0)
    by_author = intervals.bootstrapped(truth, predicted, seed=0, units=authors)
    assert by_text.high - by_text.low == pytest.approx(2 * 1.96 * np.sqrt(0.21 / 2000), rel=0.15)
    assert by_author.high - by_author.low > 0.4


def test_a_test_split_that_differs_is_found():
    frame = corpus(cues=1).assign(split=["train", "train", "test"] * 400)
    assert not audited(ANALYSIS, dataset_of(frame))[1].findings
    frame.loc[(frame["label"] == "abusive") & (frame.index % 3 == 0), "split"] = "test"
    frame.loc[frame["split"] == "test", "text"] += " later"
    _, section = audited(ANALYSIS, dataset_of(frame))
    shares = (frame["label"] == "abusive").groupby(frame["split"]).mean()
    assert section.metrics["split_class_gap"] == pytest.approx(shares["test"] - shares["train"])
    assert [f.metric for f in section.findings] == ["split_class_gap", "split_words_f1"]


def test_the_known_faults_of_offendes_and_davidson(real):
    result, section = audited(ANALYSIS, real("offendes"))
    group = result.groups["influencer"]
    assert (group.lowest, group.highest) == pytest.approx((0.006, 0.275), abs=0.001)
    assert any("from 0.6% to 27.5%" in finding.what for finding in alarms(section))
    assert [f.metric for f in alarms(audited(ANALYSIS, real("davidson"))[1])] == ["keyword_f1"]
