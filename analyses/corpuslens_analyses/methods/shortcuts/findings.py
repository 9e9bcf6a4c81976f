"""The findings that `shortcuts` raises."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses.layouts import percent, the_class
from corpuslens_analyses.methods.shortcuts import metrics
from corpuslens_analyses.methods.shortcuts.results import DeclaredSplits, Shortcuts
from corpuslens_analyses.methods.shortcuts.trials import KEYWORDS
from corpuslens_analyses.section import Finding, Judgement
from corpuslens_analyses.view import Metric, Threshold, View

_NAMED_WORDS, _NAMED_COLUMNS = 5, 3


def judgements(result: Shortcuts, view: View) -> dict[Metric, Judgement]:
    return {
        metric: view.judge(metric, score.estimate)
        for metric, score in metrics.figures(result).items()
        if metric.worse and view.threshold(metric) != Threshold()
    }


def findings(result: Shortcuts, view: View) -> Iterator[Finding]:
    raised = {metric: one for metric, one in judgements(result, view).items() if one.severity}
    yield from _harder_splits(result, raised)
    yield from _keywords(result, raised)
    yield from _single_features(raised)
    yield from _sources(result, view)
    if result.declared_splits:
        yield from _declared_splits(result.declared_splits, raised)


def _harder_splits(result: Shortcuts, raised: Mapping[Metric, Judgement]) -> Iterator[Finding]:
    for metric, split, name, learned, advice in (
        (metrics.AUTHOR_GAP, result.by_author, "author", "authors", "Split the data by author."),
        (metrics.TIME_GAP, result.by_time, "time", "passing events", "Test on a later period."),
    ):
        if split and metric in raised:
            yield raised[metric].finding(
                f"Macro F1 falls from {split.random.value:.0%} to {split.held_apart.value:.0%} "
                f"when the data is split by {name} instead of at random.",
                f"A random split rewards a model for recognising {learned}.",
                advice,
            )


def _keywords(result: Shortcuts, raised: Mapping[Metric, Judgement]) -> Iterator[Finding]:
    why = "A model can pass by spotting keywords, and miss abuse that has none."
    advice = "Add neutral texts that use these words, and abusive texts that do not."
    words = result.keywords[:_NAMED_WORDS]
    if judged := raised.get(metrics.KEYWORD_F1):
        what = (
            f"Just {KEYWORDS} words give most of a model's score: they reach {judged.value:.0%} "
            f"macro F1, against {result.all_words.value:.0%} with every word."
        )
        yield judged.finding(what, why, advice, words=words)
    if judged := raised.get(metrics.KEYWORD_SHARE):
        what = f"Just {KEYWORDS} words give {judged.value:.0%} of a model's lead over guessing."
        yield judged.finding(what, why, advice, words=words)


def _single_features(raised: Mapping[Metric, Judgement]) -> Iterator[Finding]:
    if judged := raised.get(metrics.AUTHOR_F1):
        yield judged.finding(
            f"The author alone predicts the label with {judged.value:.0%} macro F1.",
            "Anything that gives the author away, such as style, passes for a sign of abuse.",
            "Limit the number of texts from each author, and do not use the author as a feature.",
        )
    if judged := raised.get(metrics.LENGTH_F1):
        yield judged.finding(
            f"The length of a text alone predicts the label with {judged.value:.0%} macro F1.",
            "The abusive and the neutral texts may come from different sources.",
            "Sample both in the same way, or match them by length.",
        )


def _sources(result: Shortcuts, view: View) -> Iterator[Finding]:
    for name, association in list(metrics.associations(result).items())[:_NAMED_COLUMNS]:
        judged, group = (
            view.judge(metrics.GROUP_ASSOCIATION, association.estimate),
            result.groups[name],
        )
        if not judged.severity:
            continue
        claim = f"The label goes with the column “{name}”"
        if group.lowest is not None and group.highest is not None and group.lowest < group.highest:
            claim = (
                f"The abusive share runs from {group.lowest:.1%} to {group.highest:.1%} among the "
                f"values of the column “{name}”"
            )
        yield judged.finding(
            f"{claim} (Cramér's V is {association.value:.2f}).",
            "A model can take the signs of where a post came from for signs of abuse.",
            "Report scores for each value, and test on values that the model has not seen.",
        )


def class_shift(splits: DeclaredSplits) -> str:
    train, test = splits.shares[splits.shifted]
    return (
        f"{the_class(splits.shifted, capital=True)} makes up {percent(train)} of the training "
        f"split and {percent(test)} of the test split."
    )


def _declared_splits(
    splits: DeclaredSplits, raised: Mapping[Metric, Judgement]
) -> Iterator[Finding]:
    if judged := raised.get(metrics.SPLIT_CLASS_GAP):
        yield judged.finding(
            class_shift(splits),
            "Precision and F1 on the test split will differ from those found during training.",
            "State both shares beside any score, or draw new splits with equal shares.",
        )
    if judged := raised.get(metrics.SPLIT_WORDS_F1):
        yield judged.finding(
            f"Words alone tell the test split from the training split with {judged.value:.0%} "
            "macro F1.",
            "The test split then measures how a model copes with another kind of text.",
            "Say so beside any score, or draw both splits from the same texts.",
        )
