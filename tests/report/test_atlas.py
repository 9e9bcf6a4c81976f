"""A site of 80 datasets in 25 languages."""

from dataclasses import replace
from itertools import combinations

import pandas as pd
import pytest
from playwright.sync_api import expect

from corpuslens.pipeline.coverage import target_groups
from corpuslens.release.figures import figures
from corpuslens.report import overview
from corpuslens.report.pages import Renderer, plan
from corpuslens.results import Run
from corpuslens_analyses import palette
from corpuslens_analyses.dataset import Dataset
from sample_atlas import sample_atlas
from sample_audit import publish


@pytest.fixture(scope="module")
def audit():
    return sample_atlas()


@pytest.fixture(scope="module")
def atlas(audit, tmp_path_factory, report_cache):
    return publish(audit, tmp_path_factory.mktemp("atlas"), report_cache)


def test_no_page_is_larger_than_500_kb(atlas):
    sizes = {path: path.stat().st_size for path in atlas.rglob("*.html")}
    assert len(list(atlas.glob("languages/*/index.html"))) == 24
    assert max(sizes.values()) < 500_000
    assert list(atlas.glob("parts/meta-*.js")), "the sample is too small to be split"


def test_a_link_leads_into_a_part_that_is_loaded_later(atlas, visit):
    page = visit(f"{(atlas / 'meta.html').as_uri()}#authors-table-50")
    expect(page.get_by_text("Words of Corpus 49")).to_be_in_viewport()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text("Words of Corpus 50")).to_be_visible()


def test_each_language_has_its_comparison_and_the_whole_one_stays_short(audit, atlas, visit):
    page = visit(atlas / "semantic.html")
    expect(page.locator(".conclusions li")).to_have_text(["Words (English). There are 33 of them."])
    expect(page.locator("#words")).to_contain_text("Corpus 56 is not shown here: no other dataset")
    page.get_by_role("link", name="Korean").click()
    expect(page.locator("tr[data-facets]")).to_have_count(2)
    expect(page.get_by_text("Words of Corpus 50").last).to_be_in_viewport()
    expect(page.locator("#perspective-semantic")).to_contain_text("There are 2 of them.")
    pages = plan(audit)
    assert "languages/ko/comparison.pdf" in [one.pdf for one in pages]
    assert Renderer(audit, pages, pdf=True).for_print(pages[0]).count("Words of Corpus") == 1


def test_the_browser_prints_every_column_of_the_front_page(atlas, visit):
    page = visit(atlas / "index.html", width=700)
    expect(page.locator(".sheets .later")).to_have_count(0)
    page.emulate_media(media="print")
    heads = page.locator(".overview thead th:visible").evaluate_all(
        "all => all.map(one => [one.dataset.key, one.getBoundingClientRect().right])"
    )
    assert len({key for key, _ in heads}) == 4 + 24
    assert max(right for _, right in heads) <= 700


def test_hiding_something_never_improves_a_datasets_standing(audit):
    def standing(dataset):
        datasets = {**audit.datasets, dataset.slug: dataset}
        changed = replace(audit, datasets=datasets)
        return overview.rows(changed, {s: figures(changed, d) for s, d in datasets.items()})[0]

    whole = standing(audit.dataset)
    assert whole.is_assessed
    for hidden in combinations(audit.dataset.sections, 2):
        kept = {key: one for key, one in audit.dataset.sections.items() if key not in hidden}
        row = standing(replace(audit.dataset, sections=kept))
        assert row.checks["passed"] <= whole.checks["passed"]
        assert (sum(row.checks.values()), row.checks["unassessed"]) == (24, 12)
        assert not row.is_assessed


def test_no_colour_repeats():
    assert len(set(palette.dataset_colours(200))) == 200
    classes = [str(number) for number in range(60)]
    assert len(set(palette.class_colours(classes, classes[:30]).values())) == 60


def test_a_rare_target_is_not_offered_as_a_filter():
    targets = pd.DataFrame({"row": range(42), "target": ["women"] * 40 + ["Jo Bloggs"] * 2})
    dataset = Dataset("a", "en", (), frozenset(), pd.DataFrame(), "", targets=targets)
    assert target_groups(dataset) == ["women"]


def test_a_model_of_many_languages_takes_one_line_in_the_record_of_the_run():
    models = {"Encoder (en)": "small"} | {f"Encoder ({code})": "wide" for code in "abcd"}
    listed = Run("", {}, models, {}).listed_models
    assert listed == [("Encoder (en)", "small"), ("Encoder (4 languages)", "wide")]
