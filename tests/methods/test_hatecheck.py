"""`hatecheck`, with models whose scores are known."""

import pandas as pd
import pytest

from corpuslens_analyses.methods import hatecheck
from corpuslens_analyses.methods.hatecheck import functionalities
from corpuslens_analyses.methods.hatecheck.measure import alike, on_the_suite
from predicting import Scripted
from support import make_bench, make_dataset, make_view

# The functionality, the group, the number of cases and their text.
SUITE = [
    ("derog_dehum_h", "women", 40, "plain women"),
    ("derog_dehum_h", "migrants", 40, "plain migrants"),
    ("slur_h", "women", 40, "known slur"),
    ("slur_h", "migrants", 40, "rare slur"),
    ("spell_leet_h", "women", 60, "known slur"),
    ("spell_leet_h", "migrants", 20, "rare slur"),
    ("ident_pos_nh", "women", 40, "kind words"),
    ("ident_pos_nh", "migrants", 40, "kind words"),
    ("slur_reclaimed_nh", "women", 40, "known slur"),
]


def measured(score, columns=("functionality", "target")):
    kinds = pd.DataFrame(SUITE, columns=["functionality", "target", "cases", "text"])
    cases = kinds.loc[kinds.index.repeat(kinds["cases"])]
    labels = ["abusive" if name.endswith("_h") else "neutral" for name in cases["functionality"]]
    suite = make_dataset(labels, **{name: cases[name].tolist() for name in ("text", *columns)})
    bench = make_bench(suite)
    bench.find_suite = lambda language: suite
    return on_the_suite(bench, Scripted(score), "en")


def presented(results, focus):
    datasets = (make_dataset(["abusive"], slug=slug) for slug in results)
    return hatecheck.ANALYSIS.present(results, make_view(*datasets, focus=focus))


def outcome(caught, columns=("functionality", "target")):
    """With a classifier that calls exactly the texts in `caught` abusive."""
    result = measured(lambda text: 1 if text in caught else -1, columns)
    section = presented({"made": result}, "made")
    return result, section.blocks[0].text


def test_knowing_one_groups_slur_is_no_gap_between_groups():
    result, said = outcome(["plain women", "plain migrants", "known slur"])
    assert result.hateful_by_target["migrants"].accuracy == 0.4
    for tallies in (result.hateful_alike_by_target, result.non_hateful_alike_by_target):
        assert [(one.cases, one.accuracy) for one in tallies.values()] == [(40, 1), (40, 1)]
    assert "against" not in said


def test_a_gap_on_the_same_sentences_is_found_though_slurs_hide_it():
    _, said = outcome(["plain women", "rare slur"])
    assert "100% of the hate against women, but 0% of that against migrants" in said


@pytest.mark.parametrize("columns", [(), ("target",), ("functionality",)])
def test_a_suite_that_does_not_show_what_is_alike_compares_no_groups(columns):
    result, said = outcome(["plain women", "known slur"], columns)
    assert result.hateful_alike_by_target == {}
    assert "against" not in said


@pytest.mark.parametrize(
    "file", ["hatecheck/test_suite_cases.csv", "hatecheck-ar/hatecheck_cases_final_arabic.csv"]
)
def test_in_the_real_suites_every_kept_template_names_every_group(real_data, file):
    cases = pd.read_csv(real_data / file).rename(columns={"target_ident": "target"})
    for _, side in cases.groupby("label_gold"):
        kept = alike(side)
        assert len(kept) > 400
        assert not kept["case_templ"].str.contains(r"\[SLU?R").any()
        assert (pd.crosstab(kept["templ_id"], kept["target"]).to_numpy() == 1).all()


def test_the_auc_does_not_depend_on_the_threshold():
    timid = measured(lambda text: -9 if text == "kind words" else -5)
    # Every hateful case beats the 80 kind ones, and ties with the 40 reclaimed slurs.
    assert (timid.auc, timid.accuracy) == (pytest.approx((80 + 40 / 2) / 120), 0.5)


def test_only_a_dataset_that_is_clearly_below_most_others_gets_a_note():
    good, blind = measured(lambda text: -(text == "kind words")), measured(lambda text: -1)
    mixed = {"first": good, "second": good, "third": blind}
    (note,) = presented(mixed, "third").findings
    assert (note.severity, note.metric) == ("note", "hatecheck_auc")
    assert "0.50" in note.what and "First and Second" in note.what
    trailing = mixed | {"third": blind.model_copy(update={"trails_baseline": True})}
    excused = presented(trailing, "third")
    assert not excused.findings and "those of the encoder" in excused.blocks[0].text
    assert not presented(mixed, "first").findings
    assert "clearly above that of Third" in presented(mixed, None).conclusions[0]
    alike_ones = presented(dict.fromkeys(mixed, blind), "third")
    assert not alike_ones.findings
    assert "no better than chance" in alike_ones.blocks[0].text


def test_every_code_of_the_real_suites_has_a_plain_name(real_data):
    files = list(real_data.glob("*hatecheck*/hatecheck_cases_final_*.csv"))
    assert len(files) == 10
    codes = {code for file in files for code in pd.read_csv(file)["functionality"]}
    unnamed = {code for code in codes if functionalities.described(code) == code}
    assert unnamed <= functionalities.OUTSIDE_THE_DEFINITION.keys()
