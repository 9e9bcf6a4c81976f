"""The metrics of `shortcuts`, and where each one's figure stands in the result."""

from math import inf

from corpuslens_analyses.methods.shortcuts.results import Score, Shortcuts
from corpuslens_analyses.methods.shortcuts.trials import KEYWORD_TRAINING, KEYWORDS
from corpuslens_analyses.view import Metric, Ranked

AUTHOR_GAP = Metric(
    "author_split_gap", "Macro F1 lost on new authors", ".1%",
    "The macro F1 that is lost when the data is split by author instead of at random.",
    worse="high", warning=0.05, serious=0.1, cause="authors",
    ranked=Ranked("loss of F1 on new authors", size_up_to=inf, by_language=True),
)  # fmt: skip
TIME_GAP = Metric(
    "time_split_gap", "Macro F1 lost on new periods", ".1%",
    "The macro F1 that is lost when the data is split by time instead of at random.",
    worse="high", warning=0.05, serious=0.1, headline=False, cause="period",
    ranked=Ranked("loss of F1 on new periods", size_up_to=inf, by_language=True),
)  # fmt: skip
KEYWORD_F1 = Metric(
    "keyword_f1", f"Macro F1 from {KEYWORDS} keywords alone", ".1%",
    f"The macro F1 of {KEYWORDS} words that were learned from {KEYWORD_TRAINING} texts. Guessing "
    "scores 50%.",
    worse="high", warning=0.75, serious=0.9, cause="keywords",
    ranked=Ranked("F1 from 25 keywords alone", by_language=True),
)  # fmt: skip
# It has no thresholds, because it falls as a dataset grows and the other words are learned.
KEYWORD_SHARE = Metric(
    "keyword_share", f"Share of the score that {KEYWORDS} keywords explain", ".0%",
    f"The share of a model's lead over guessing that {KEYWORDS} words give alone. It is higher in "
    "a small dataset.",
    worse="high", headline=False, cause="keywords",
    ranked=Ranked("share of the score from 25 keywords", size_up_to=inf, by_language=True),
)  # fmt: skip
AUTHOR_F1 = Metric(
    "author_f1", "Macro F1 from the author alone", ".1%",
    "The macro F1 of a model that knows only who wrote a text. Guessing scores 50%.",
    worse="high", warning=0.7, serious=0.8, headline=False, cause="authors",
    ranked=Ranked("F1 from the author alone", size_up_to=inf),
)  # fmt: skip
LENGTH_F1 = Metric(
    "length_f1", "Macro F1 from the length alone", ".1%",
    "The macro F1 of a model that knows only how long a text is. Guessing scores 50%.",
    worse="high", warning=0.65, serious=0.8, headline=False, cause="sampling",
    ranked=Ranked("F1 from the length alone"),
)  # fmt: skip
GROUP_ASSOCIATION = Metric(
    "group_association", "Association between the label and a source", ".2f",
    "Cramér's V between abuse and a grouping column. It runs from 0 (none) to 1 (complete).",
    worse="high", warning=0.15, serious=0.5, headline=False, cause="sources",
)  # fmt: skip
SPLIT_CLASS_GAP = Metric(
    "split_class_gap", "Difference in classes between the splits", ".1%",
    "The largest difference between a class's share of the test split and of the training split.",
    worse="high", warning=0.05, headline=False, cause="splits",
    ranked=Ranked("difference in classes between the splits", size_up_to=inf),
)  # fmt: skip
SPLIT_WORDS_F1 = Metric(
    "split_words_f1", "Difference in words between the splits", ".1%",
    "The macro F1 for telling test texts from training texts by their words. Guessing scores 50%.",
    worse="high", warning=0.65, headline=False, cause="splits",
    ranked=Ranked("difference in words between the splits", size_up_to=inf, by_language=True),
)  # fmt: skip
SOURCE_F1 = Metric(
    "source_f1", "Macro F1 for telling it from other datasets", ".1%",
    "The macro F1 for telling its texts from those of the other datasets by their words.",
    headline=False,
)  # fmt: skip
METRICS = (
    AUTHOR_GAP, TIME_GAP, KEYWORD_F1, KEYWORD_SHARE, AUTHOR_F1, LENGTH_F1, GROUP_ASSOCIATION,
    SPLIT_CLASS_GAP, SPLIT_WORDS_F1, SOURCE_F1,
)  # fmt: skip


def associations(result: Shortcuts) -> dict[str, Score]:
    """By grouping column. The one whose interval starts highest is first."""
    scores = {name: one.association for name, one in result.groups.items() if one.association}
    return dict(sorted(scores.items(), key=lambda item: (-item[1].low, -item[1].value)))


def figures(result: Shortcuts) -> dict[Metric, Score]:
    """The metrics that could be measured."""
    splits, share = result.declared_splits, None
    if result.keyword_share is not None and result.keyword_share_interval:
        low, high = result.keyword_share_interval
        share = Score(value=result.keyword_share, low=low, high=high)
    scores = {
        AUTHOR_GAP: result.by_author.gap if result.by_author else None,
        TIME_GAP: result.by_time.gap if result.by_time else None,
        KEYWORD_F1: result.keywords_from_few,
        KEYWORD_SHARE: share,
        AUTHOR_F1: result.author_alone,
        LENGTH_F1: result.length_alone,
        GROUP_ASSOCIATION: next(iter(associations(result).values()), None),
        SPLIT_CLASS_GAP: splits.class_gap if splits else None,
        SPLIT_WORDS_F1: splits.told_apart if splits else None,
        SOURCE_F1: result.source,
    }
    return {metric: score for metric, score in scores.items() if score}
