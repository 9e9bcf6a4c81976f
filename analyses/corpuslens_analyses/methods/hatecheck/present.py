"""How `hatecheck` is shown."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses import charts, model_rows
from corpuslens_analyses.auc import CHANCE
from corpuslens_analyses.methods.hatecheck import findings
from corpuslens_analyses.methods.hatecheck.breakdown import breakdown, heading
from corpuslens_analyses.methods.hatecheck.functionalities import described
from corpuslens_analyses.methods.hatecheck.measure import HateCheck, OnSuite
from corpuslens_analyses.model_reports import TRAILS_BASELINE, auc_with_interval, names_of
from corpuslens_analyses.ranking import joined
from corpuslens_analyses.section import Block, Chart, Column, Section, Table, Text
from corpuslens_analyses.stats import MIN_ROWS, wilson
from corpuslens_analyses.view import View

_ON_A_DATASHEET = 8
_NEAR_CHANCE = 0.6
_GROUP_GAP = 0.3


def present(results: Mapping[str, HateCheck], view: View) -> Section:
    ranked = dict(sorted(results.items(), key=lambda item: -item[1].auc))
    blocks = _blocks(results, view)
    if view.focus is None:
        return Section(blocks, conclusions=list(_conclusions(ranked, view)))
    own = results[view.focus]
    summary = [_on_ranking(own), *_on_standing(results, view), *_on_accuracy(own)]
    summary += [TRAILS_BASELINE] if own.trails_baseline else []
    verdicts = findings.judgements(own, view)
    return Section(
        [Text(" ".join(summary)), *blocks],
        list(findings.findings(results, verdicts, view)),
        {findings.AUC.id: own.auc, findings.ACCURACY.id: own.accuracy},
        list(verdicts.values()),
    )


def _blocks(results: Mapping[str, HateCheck], view: View) -> list[Block]:
    """A user's model has the same result beside every dataset, so it gets one row."""
    supplied = [
        model
        for slug, one in results.items()
        if view.focus in (None, slug)
        for model in one.user_models
    ]
    models, view = model_rows.as_datasets(supplied, view)
    rows: dict[str, OnSuite] = {**results, **models}
    ranked = dict(sorted(rows.items(), key=lambda item: -item[1].auc))
    remark = " ".join(
        f"{view.name(key)} has an AUC of {auc_with_interval(one.auc, one.auc_interval)} and a "
        f"mean accuracy of {one.accuracy:.1%}."
        for key, one in models.items()
    )
    notes = model_rows.notes(supplied, remark)
    return [_chart(ranked, view), *notes, _overall(ranked, view), *breakdown(rows, view)]


def _is_near_chance(result: HateCheck) -> bool:
    return result.auc_interval[1] < _NEAR_CHANCE


def _on_ranking(result: HateCheck) -> str:
    figure = auc_with_interval(result.auc, result.auc_interval)
    verdict = ", which is little or no better than chance" if _is_near_chance(result) else ""
    return (
        f"Its classifier tells hateful from other test sentences with an AUC of {figure}{verdict}."
    )


def _on_standing(results: Mapping[str, HateCheck], view: View) -> Iterator[str]:
    relations = ("clearly below", "not clearly different from", "clearly above")
    places = findings.standing(results, str(view.focus))
    for relation, slugs in zip(relations, places, strict=True):
        if slugs:
            yield f"This is {relation} the AUC of {names_of(slugs, view)}."


def _on_accuracy(result: HateCheck) -> Iterator[str]:
    yield (
        f"It catches {result.hateful.accuracy:.0%} of the {result.hateful.cases:,} hateful cases "
        f"and passes {result.non_hateful.accuracy:.0%} of the {result.non_hateful.cases:,} "
        f"others, so its mean accuracy is {result.accuracy:.1%}."
    )
    kinds = {k: one.accuracy for k, one in result.functionalities.items() if one.cases >= MIN_ROWS}
    if kinds:
        worst = min(kinds, key=kinds.__getitem__)
        yield f"Its weakest kind of case is “{described(worst)}”, with {kinds[worst]:.0%} right."
    if gap := _group_gap(result):
        yield gap


def _group_gap(result: HateCheck) -> str | None:
    """A sentence, if the intervals of two groups lie far apart."""
    groups = {k: one for k, one in result.hateful_alike_by_target.items() if one.cases >= MIN_ROWS}
    if len(groups) < 2:
        return None
    least, *_, most = sorted(groups, key=lambda name: groups[name].accuracy)
    best, worst = groups[most], groups[least]
    if wilson(best.right, best.cases)[0] - wilson(worst.right, worst.cases)[1] <= _GROUP_GAP:
        return None
    return (
        f"The classifier catches {best.accuracy:.0%} of the hate against {most}, but "
        f"{worst.accuracy:.0%} of that against {least}."
    )


def _chart(ranked: Mapping[str, OnSuite], view: View) -> Chart:
    slugs = list(ranked)
    reading = "The dashed line is chance, and the other lines are 95% intervals."
    if view.focus and len(slugs) > _ON_A_DATASHEET:
        kept = {*slugs[: _ON_A_DATASHEET - 2], slugs[-1], view.focus}
        kept |= set(filter(model_rows.is_model, slugs))
        reading += f" Beside this dataset, the best and the worst of {len(slugs)} are shown."
        slugs = [slug for slug in slugs if slug in kept]
    points = [
        charts.Point(name, ranked[slug].auc, *ranked[slug].auc_interval, series=name, slug=slug)
        for slug, name in zip(slugs, map(view.name, slugs), strict=True)
    ]
    return charts.dots(
        points,
        axis="AUC on the test suite",
        number=".2f",
        series=charts.dataset_colours(view, slugs),
        legend=False,
        reference=CHANCE,
        title="How well each dataset's classifier ranks the test sentences",
        reading=reading,
        alt_text=f"The AUC by dataset. {'; '.join(f'{p.row}: {p.value:.2f}' for p in points)}.",
        detail=len(points) == 1 and view.focus is not None,
    )


def _overall(ranked: Mapping[str, OnSuite], view: View) -> Table:
    shares = ("Hateful cases caught", "Non-hateful cases passed", "Mean accuracy")
    columns = [Column(heading(ranked)), *(Column(title, ".2f") for title in ("AUC", "Low", "High"))]
    columns += [Column(title, ".1%") for title in shares]
    rows = [
        (
            *(view.name(slug), one.auc, *one.auc_interval),
            *(one.hateful.accuracy, one.non_hateful.accuracy, one.accuracy),
        )
        for slug, one in ranked.items()
    ]
    first = next(iter(ranked.values()))
    note = (
        f"The suite is {first.suite}, of which {first.hateful.cases:,} hateful and "
        f"{first.non_hateful.cases:,} non-hateful cases are scored."
    )
    return Table("Scores on the test suite", columns, rows, note, detail=view.focus is not None)


def _conclusions(ranked: Mapping[str, HateCheck], view: View) -> Iterator[str]:
    best = next(iter(ranked))
    if below := findings.standing(ranked, best).below:
        yield (
            f"On the test suite, the classifier of {view.name(best)} has an AUC of "
            f"{ranked[best].auc:.2f}, clearly above that of "
            f"{names_of(below, view)}."
        )
    if weak := [view.name(slug) for slug, one in ranked.items() if _is_near_chance(one)]:
        yield (
            f"A classifier trained on {'any of ' * (len(weak) > 1)}{joined(weak)} "
            "tells the suite's hateful sentences from its others little or no better than chance."
        )
