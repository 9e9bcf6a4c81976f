"""What `shortcuts` measures."""

import numpy as np

from corpuslens_analyses.dataset import Dataset
from corpuslens_analyses.errors import NotAssessed
from corpuslens_analyses.methods.shortcuts import scoring, trials
from corpuslens_analyses.methods.shortcuts.declared import declared_splits
from corpuslens_analyses.methods.shortcuts.groups import groups
from corpuslens_analyses.methods.shortcuts.peers import told_from_peers
from corpuslens_analyses.methods.shortcuts.results import Shortcuts
from corpuslens_analyses.models.folds import Positions
from corpuslens_analyses.models.splits import MIN_A_SIDE, MIN_TEXTS, enough
from corpuslens_analyses.text import cleaning, similar
from corpuslens_analyses.text.terms import MIN_DOCUMENTS, terms
from corpuslens_analyses.workbench import Workbench

SAMPLE = 20_000
_LENGTH_BANDS = 10


def measure(dataset: Dataset, bench: Workbench) -> Shortcuts:
    positions = scoring.distinct(bench, dataset)[:SAMPLE]
    texts, found = _sample(bench, dataset, positions), terms(bench, dataset)
    columns = _columns(bench, dataset, positions)
    (tried,) = bench.run(trials.try_shortcuts, [(texts, columns)], scoring.STEP)
    share, listable = tried.keyword_share, found.document_counts >= MIN_DOCUMENTS
    keywords = trials.keywords(texts.counts, texts.labels)
    return Shortcuts(
        texts=len(positions),
        all_words=tried.all_words,
        by_author=tried.author.split,
        by_time=tried.by_time,
        authored=np.count_nonzero(~np.isnan(columns.author)),
        author_alone=tried.author.alone,
        length_alone=tried.length_alone,
        keywords_alone=tried.keywords_alone,
        without_keywords=tried.without_keywords,
        keywords_from_few=tried.keywords_from_few,
        keyword_share=share.value if share else None,
        keyword_share_interval=(share.low, share.high) if share else None,
        keywords=[found.spellings[i] for i in keywords if listable[i]],
        groups=groups(bench, dataset, tried.groups),
        declared_splits=declared_splits(bench, dataset),
        source=told_from_peers(bench, dataset),
    )


def _sample(bench: Workbench, dataset: Dataset, positions: Positions) -> scoring.Texts:
    counts, abusive = terms(bench, dataset).counts_at(positions), dataset.is_abusive[positions]
    if not enough(abusive):
        raise NotAssessed(
            f"it needs {MIN_TEXTS} different texts, with {MIN_A_SIDE} on each side. The sample has "
            f"{abusive.sum():,} abusive and {(~abusive).sum():,} neutral ones."
        )
    if not (counts.getnnz(axis=0) >= MIN_DOCUMENTS).any():
        raise NotAssessed(f"no word occurs in {MIN_DOCUMENTS} texts, so there is nothing to learn.")
    copies = similar.duplicate_groups(bench, dataset)[positions]
    return scoring.Texts(counts, abusive, copies, bench.settings.seed)


def _columns(bench: Workbench, dataset: Dataset, positions: Positions) -> trials.Columns:
    known = dataset.rows.reindex(columns=["author", "time"]).iloc[positions]
    lengths = cleaning.cleaned(bench, dataset).iloc[positions].str.len()
    bands = lengths.rank(method="min") * _LENGTH_BANDS // (len(lengths) + 1)
    grouping = [] if dataset.groups is None else dataset.groups.iloc[positions].items()
    return trials.Columns(
        author=trials.numbered(known["author"]),
        time=trials.numbered(known["time"]),
        length=trials.numbered(bands),
        groups=[trials.numbered(column) for _, column in grouping],
    )
