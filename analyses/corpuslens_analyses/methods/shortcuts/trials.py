"""Every cross-validation on a dataset's own sample. It is one job, which reads no other dataset."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpuslens_analyses.methods.shortcuts import scoring
from corpuslens_analyses.methods.shortcuts.intervals import Sides, bootstrapped
from corpuslens_analyses.methods.shortcuts.results import CHANCE, CLEAR_LEAD, HarderSplit, Score
from corpuslens_analyses.models.folds import Positions
from corpuslens_analyses.models.linear import Sparse
from corpuslens_analyses.text.terms import MIN_DOCUMENTS, pmi

KEYWORDS = 25
KEYWORD_TRAINING = 800  # What a round of cross-validation on 1,000 texts has to learn from.

Column = NDArray[np.float64]  # A number for each text's value, or NaN if it is unknown.


class Columns(NamedTuple):
    author: Column
    time: Column
    length: Column
    groups: list[Column]


class OfColumn(NamedTuple):
    alone: Score | None
    split: HarderSplit | None


class Trials(NamedTuple):
    all_words: Score
    author: OfColumn
    by_time: HarderSplit | None
    length_alone: Score | None
    keywords_alone: Score
    without_keywords: Score
    keywords_from_few: Score
    keyword_share: Score | None
    groups: list[OfColumn]


def numbered(values: "pd.Series[Any]") -> Column:
    """Numbers keep the values' order, and keep names out of the job."""
    return np.asarray(values.rank(method="dense").to_numpy(dtype=float, na_value=np.nan))


def try_shortcuts(texts: scoring.Texts, columns: Columns) -> Trials:
    full, by_keywords = texts.predict_repeatedly(), texts.predict(choose=keywords)
    all_words, share = texts.score(*full), None
    if all_words.low > CLEAR_LEAD:
        share = bootstrapped(texts.labels, [by_keywords, full[0]], _share_of_lead, seed=texts.seed)

    def of_column(column: Column) -> OfColumn:
        values = pd.Series(column)
        return OfColumn(scoring.alone(texts, values), scoring.split_by_value(texts, full, values))

    return Trials(
        all_words=all_words,
        author=of_column(columns.author),
        by_time=scoring.split_by_time(texts, full, pd.Series(columns.time)),
        length_alone=scoring.alone(texts, pd.Series(columns.length), are_units=False),
        keywords_alone=texts.score(by_keywords),
        without_keywords=texts.score(texts.predict(choose=_other_words)),
        keywords_from_few=texts.score_from_few(KEYWORD_TRAINING, keywords),
        keyword_share=share,
        groups=[of_column(column) for column in columns.groups],
    )


def keywords(counts: Sparse, abusive: Sides) -> Positions:
    """The words most tied to abuse, ranked by count x PMI as in `words`."""
    everywhere, in_abuse = counts.getnnz(axis=0), counts[abusive].getnnz(axis=0)
    weights = in_abuse * pmi(in_abuse, everywhere, abusive.mean())
    tied = np.flatnonzero((everywhere >= MIN_DOCUMENTS) & (weights > 0))
    return tied[np.argsort(-weights[tied], kind="stable")[:KEYWORDS]]


def _other_words(counts: Sparse, abusive: Sides) -> Positions:
    return np.delete(np.arange(counts.shape[1]), keywords(counts, abusive))


def _share_of_lead(part: NDArray[np.float64], whole: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.clip((part - CHANCE) / (whole - CHANCE), 0, 1)
