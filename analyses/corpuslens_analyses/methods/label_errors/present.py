"""How `label-errors` is shown, and the findings that it raises."""

from collections.abc import Iterator, Mapping
from math import inf

from corpuslens_analyses import charts
from corpuslens_analyses.layouts import counted, percent
from corpuslens_analyses.methods.label_errors.measure import LabelErrors, Outvoted
from corpuslens_analyses.methods.label_errors.word_model import MOST_CLASSES
from corpuslens_analyses.section import Block, Column, Finding, Judgement, Section, Table, Text
from corpuslens_analyses.stats import MIN_ROWS, Estimate
from corpuslens_analyses.view import Metric, Ranked, Threshold, View

OUTVOTED_SHARE = Metric(
    "outvoted_label_share",
    "Labels that their votes contradict",
    ".1%",
    "The share of final labels that most of the votes on the same text contradict.",
    worse="high",
    warning=0.05,
    serious=0.15,
    cause="wrong-labels",
    ranked=Ranked("labels that their votes contradict", is_plural=True),
)
# It has no thresholds, because it falls as a dataset grows, whatever the quality of the labels.
SUSPECT_SHARE = Metric(
    "suspect_label_share",
    "Labels that a word model disputes",
    ".1%",
    "The share of labels that a word model disputes. It includes the model's own errors.",
    worse="high",
    headline=False,
    cause="wrong-labels",
    ranked=Ranked(
        "labels that a word model disputes", is_plural=True, size_up_to=inf, by_language=True
    ),
)
_CAUTION = (
    "The disputed share is not a count of wrong labels. It includes the word model's own errors, "
    "so it is higher in a small dataset and for subtle abuse."
)
_DISPUTED, _LISTED = Column("Disputed by a word model", ".1%"), Column("Listed for review", ",d")


def present(results: Mapping[str, LabelErrors], view: View) -> Section:
    if view.focus is None:
        return Section([_comparison(results, view)], conclusions=[_conclusion(results, view)])
    result, metrics, judgements, findings = results[view.focus], {}, [], []
    if outvoted := result.outvoted:
        metrics[OUTVOTED_SHARE.id] = _share(outvoted)
        judgements.append(judged := _judged(outvoted, view))
        findings += [_outvoted_finding(outvoted, judged)] if judged.severity else []
    if result.share is not None and result.share_interval:
        metrics[SUSPECT_SHARE.id] = result.share
        judged = view.judge(SUSPECT_SHARE, Estimate(result.share, *result.share_interval))
        judgements += [judged] if view.threshold(SUSPECT_SHARE) != Threshold() else []
        findings += [_disputed_finding(result.share, judged)] if judged.severity else []
    return Section(list(_datasheet(result)), findings, metrics, judgements)


def _share(outvoted: Outvoted) -> float:
    return outvoted.contradicted / outvoted.voted


def _judged(outvoted: Outvoted, view: View) -> Judgement:
    estimate = Estimate(_share(outvoted), *outvoted.interval)
    return view.judge(OUTVOTED_SHARE, estimate if outvoted.voted >= MIN_ROWS else None)


def _outvoted_finding(outvoted: Outvoted, judged: Judgement) -> Finding:
    return judged.finding(
        f"On {percent(_share(outvoted))} of the texts with several votes, most of the votes "
        "contradict the final label.",
        "Either these labels are wrong, or they were decided by something other than the majority.",
        "Find out how the final labels were made, and review these texts if no rule explains them.",
    )


def _disputed_finding(share: float, judged: Judgement) -> Finding:
    return judged.finding(
        f"A word model disputes {percent(share)} of the labels.",
        "These labels are wrong, or the model cannot tell them from the words.",
        "Read the most doubtful texts before you change any label.",
    )


def _datasheet(result: LabelErrors) -> Iterator[Block]:
    if outvoted := result.outvoted:
        yield Text(
            f"Of the {counted(outvoted.voted, 'text')} with several votes, "
            f"{outvoted.contradicted:,} ({percent(_share(outvoted))}) "
            f"{'has' if outvoted.contradicted == 1 else 'have'} a final label that most of the "
            "votes contradict."
        )
    if result.share is None:
        yield Text(f"No model has checked the labels against the texts: {result.no_model}")
        return
    yield Text(_summary(result, result.share))
    omitted = (
        f" These classes are too small to learn, or not among the {MOST_CLASSES} largest: "
        f"{', '.join(result.left_out)}."
    )
    yield Table(
        "Labels to review in each class",
        [Column("Class"), Column("Texts", ",d"), _LISTED, _DISPUTED],
        [(name, one.texts, one.flagged, one.share) for name, one in result.classes.items()],
        note=_CAUTION + (omitted if result.left_out else ""),
    )
    yield from _confusions(result)
    if result.examples:
        yield Table(
            "The first texts to review",
            [Column("Text"), Column("Label"), Column("Suggested class")],
            [(example.text, example.label, example.suggested) for example in result.examples],
            veiled=True,
            detail=True,
        )


def _summary(result: LabelErrors, share: float) -> str:
    summary = (
        f"A word model, whose AUC is {result.auc:.2f}, disputes {percent(share)} of the labels. "
        f"The list for review has {counted(result.flagged, 'text')}, and many of their labels may "
        "be right."
    )
    if (flagged := result.dissent_flagged) and (others := result.dissent_others):
        summary += (
            f" The annotators disagreed on {percent(flagged.split / flagged.voted)} of the listed "
            f"texts, and on {percent(others.split / others.voted)} of the rest."
        )
    return summary


def _confusions(result: LabelErrors) -> Iterator[Block]:
    tiles = [
        charts.Tile(name, other, errors.moves.get(other, 1 - errors.share))
        for name, errors in result.classes.items()
        for other in result.classes
    ]
    title = "The class that the word model gives to the texts of each label"
    yield charts.heatmap(
        tiles,
        value="Share of the label",
        number=".0%",
        row_title="Label",
        column_title="The word model's class",
        title=title,
        reading="Each row adds up to 100%. A large cell off the diagonal shows two classes that "
        "are hard to tell apart by their words.",
        alt_text="For each label, the share of its texts that the word model gives to each class.",
        detail=True,
    )
    columns = [Column("Label"), Column("The word model's class"), Column("Share", ".1%")]
    yield Table(title, columns, [tile[:3] for tile in tiles], detail=True)


def _comparison(results: Mapping[str, LabelErrors], view: View) -> Table:
    columns = [Column("Dataset"), Column("Contradicted by the votes", ".1%"), _DISPUTED]
    return Table(
        "Labels to review in each dataset",
        [*columns, Column("Texts", ",d"), Column("AUC of the word model", ".2f"), _LISTED],
        [
            (
                view.name(slug),
                _share(result.outvoted) if result.outvoted else None,
                result.share,
                result.texts or None,
                result.auc,
                result.flagged if result.texts else None,
            )
            for slug, result in results.items()
        ],
        note=f"{_CAUTION} Do not rank datasets by it.",
    )


def _conclusion(results: Mapping[str, LabelErrors], view: View) -> str:
    judged = {view.name(k): _judged(r.outvoted, view) for k, r in results.items() if r.outvoted}
    if faulty := [name for name, one in judged.items() if one.severity]:
        return f"The votes contradict many final labels in {', '.join(faulty)}."
    if sound := [name for name, one in judged.items() if one.is_decided]:
        return f"The final labels follow the votes in {', '.join(sound)}."
    return "None of these datasets has enough votes to check its final labels against them."
