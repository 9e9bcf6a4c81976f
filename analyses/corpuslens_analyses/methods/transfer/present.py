"""How `transfer` is shown on a datasheet."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses import charts, layouts, model_rows, palette
from corpuslens_analyses.methods.transfer import findings, tables
from corpuslens_analyses.methods.transfer.by_class import FEWEST_OF_A_CLASS
from corpuslens_analyses.methods.transfer.comparison import comparison
from corpuslens_analyses.methods.transfer.measure import Transfer
from corpuslens_analyses.methods.transfer.performance import Performance
from corpuslens_analyses.methods.transfer.thresholds import by_threshold
from corpuslens_analyses.model_reports import auc_with_interval
from corpuslens_analyses.ranking import joined
from corpuslens_analyses.section import Block, Chart, Column, Section, Table, Text
from corpuslens_analyses.view import View

_PRINTED_ROWS = 6
_HEAVY_OVERLAP = 0.1


def present(results: Mapping[str, Transfer], view: View) -> Section:
    if view.focus is None:
        return comparison(results, view)
    result = results[view.focus]
    own = {view.focus: result}
    blocks: list[Block] = [Text(" ".join(_summary(results, view)))]
    if result.scores:
        blocks += [_by_test_set(result, view), *_by_class(result)]
        blocks += [_chart(result, view), tables.all_scores(own, view)]
    blocks += [*_as_a_test_set(results, view), *by_threshold(result.user_models)]
    blocks += [*model_rows.notes(result.user_models), tables.texts_used(own, view)]
    values = {
        findings.F1_OWN.id: result.f1.get(view.focus),
        findings.F1_OTHERS.id: result.f1_others,
        findings.AUC_OWN.id: result.auc.get(view.focus),
        findings.AUC_OTHERS.id: result.auc_others.value if result.auc_others else None,
    }
    verdicts = findings.judgements(result, view.focus, view)
    return Section(
        blocks,
        list(findings.findings(result, verdicts, view)),
        {key: value for key, value in values.items() if value is not None},
        list(verdicts.values()),
    )


def _summary(results: Mapping[str, Transfer], view: View) -> Iterator[str]:
    result = results[str(view.focus)]
    if not result.train_texts:
        yield "It has too few texts to train a classifier on."
        if any(view.focus in one.scores for one in results.values()):
            yield f"The other classifiers were tested on {result.test_texts:,} of its texts."
    else:
        yield f"Its classifier learned from {result.train_texts:,} texts."
    if own := result.scores.get(str(view.focus)):
        yield (
            f"On its own test set it has a macro F1 of {own.f1:.1%}, and a baseline of character "
            f"n-grams has {own.ngram_f1:.1%}."
        )
        if own.auc_interval and own.ngram_auc and own.auc_interval[1] < own.ngram_auc:
            yield (
                f"The baseline's AUC of {own.ngram_auc:.2f} is clearly higher than the "
                "classifier's. So the encoder reads these texts badly, and the classifier's scores "
                "understate what the dataset can teach."
            )
    others = [slug for slug in result.scores if slug != view.focus]
    if result.f1_others is not None:
        names = ", ".join(map(view.name, others))
        yield f"On the other test sets ({names}), its mean macro F1 is {result.f1_others:.1%}."
    if mean := result.auc_others:
        small = [view.name(slug) for slug in others if slug not in mean.datasets]
        without = f", without {joined(small)}" if small else ""
        yield f"Its mean AUC there is {auc_with_interval(mean.value, mean.interval)}{without}."
    for slug, share in result.overlap.items():
        if share > _HEAVY_OVERLAP:
            yield (
                f"{view.name(slug)} also has {share:.0%} of its test texts, so a score from one "
                "to the other does not show that a model carries over."
            )


def _by_test_set(result: Transfer, view: View) -> Table:
    """In a large collection: its own test set, one that a finding names, and the extremes."""
    by_auc = sorted(result.auc, key=lambda slug: -result.auc[slug])
    extremes = [slug for pair in zip(by_auc[::-1], by_auc, strict=True) for slug in pair]
    wanted = [view.focus, findings.worst_threshold(result, str(view.focus)), *extremes]
    slugs = [slug for slug in dict.fromkeys([*wanted, *result.scores]) if slug in result.scores]
    shown = {slug: one for slug, one in result.scores.items() if slug in slugs[:_PRINTED_ROWS]}
    columns = [
        *(Column("Tested on"), Column("Texts", ",d"), Column("AUC", ".2f")),
        *(Column("Macro F1", ".1%"), Column("Rebalanced F1", ".1%")),
        *(Column("Labelled abusive", ".0%"), Column("Called abusive", ".0%")),
    ]
    rows = [
        (view.name(slug), s.texts, s.auc, s.f1, s.f1_rebalanced, s.abusive_share, s.called_share)
        for slug, s in sorted(shown.items(), key=lambda item: item[0] != view.focus)
    ]
    note = (
        "An AUC near 0.5 means that the texts are ranked badly. The rebalanced F1 uses the "
        "threshold that calls as many texts abusive as are labelled so."
    )
    if len(shown) < len(slugs):
        note += f" The best and the worst of {len(slugs)} test sets are shown."
    return Table("Its classifier on each test set", columns, rows, note)


def _by_class(result: Transfer) -> Iterator[Table]:
    sizes = {name: one.texts for name, one in result.classes.items()}
    shown = {name: result.classes[name] for name in layouts.largest(sizes)}
    columns = [
        *(Column("Class"), Column("Test texts", ",d")),
        *(Column(title, ".0%") for title in ("On the right side", "Low", "High")),
    ]
    note = (
        "The classifier only tells abusive from neutral. Low and high bound a 95% interval, and "
        f"a class needs {FEWEST_OF_A_CLASS} test texts."
    )
    if any(one.own_f1 is not None for one in shown.values()):
        columns.append(Column("F1 as its own class", ".0%"))
        note += " The last column is from an n-gram model that must name the exact class."
    rows = [
        (name, one.texts, one.right_side, *(one.right_side_interval or (None, None)), one.own_f1)
        for name, one in shown.items()
    ]
    if rows:
        cut = [row[: len(columns)] for row in rows]
        yield Table(
            "How well each class is recognised", columns, cut, note + layouts.left_out(sizes)
        )


def _chart(result: Transfer, view: View) -> Chart:
    series = {
        "Fine-tuned encoder": view.datasets[str(view.focus)].colour,
        "Character n-grams": palette.MUTED,
        "Always the majority": "#c3c8cd",
    }
    encoder, ngrams, majority = series
    points = [
        point
        for name, scores in tables.tested(result, view).items()
        for point in (
            charts.Point(name, scores.f1, *scores.f1_interval, series=encoder),
            charts.Point(name, scores.ngram_f1, series=ngrams),
            charts.Point(name, scores.majority_f1, series=majority),
        )
    ]
    return charts.dots(
        points,
        axis="Macro F1",
        number=".0%",
        series=series,
        domain=(0, 1),
        title="Its classifier beside two baselines",
        reading="Further to the right is better, and the lines are 95% intervals. The grey dots "
        "are baselines that learned from the same texts.",
        alt_text="The macro F1 on each test set, beside that of two baselines.",
        detail=True,
    )


def _as_a_test_set(results: Mapping[str, Transfer], view: View) -> Iterator[Table]:
    """It is printed only if the dataset has no classifier of its own, or the user has a model."""
    focus = str(view.focus)
    scores: dict[str, Performance] = {
        view.name(slug): one.scores[focus] for slug, one in results.items() if focus in one.scores
    }
    if supplied := tables.of_user_models(results[focus]):
        yield tables.beside_user_models(scores | supplied, results[focus].test_texts)
    elif set(scores) - {view.name(focus)}:
        shares = (Column(title, ".1%") for title in ("Macro F1", "Low", "High"))
        yield Table(
            "Each classifier, tested on this dataset",
            [Column("Trained on"), Column("AUC", ".2f"), *shares],
            [(name, one.auc, one.f1, *one.f1_interval) for name, one in scores.items()],
            "Low and high bound a 95% interval of the F1.",
            detail=view.name(focus) in scores,
        )
