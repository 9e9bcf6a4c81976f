"""How `words` is shown, and the findings that it raises."""

from collections.abc import Mapping

from corpuslens_analyses.layouts import Piece, largest, left_out, percent, stacked_shares, the_class
from corpuslens_analyses.methods.words.measure import Keyword, Pattern, Word, Words
from corpuslens_analyses.section import (
    Block,
    Cell,
    Column,
    Finding,
    Judgement,
    Section,
    Switch,
    Table,
    Text,
)
from corpuslens_analyses.stats import Estimate
from corpuslens_analyses.view import Metric, Ranked, View

TOP_WORD_SHARE = Metric(
    "top_word_share",
    "Share of an abusive class with one word",
    ".0%",
    "The largest share of an abusive class that has one word which is rarer in neutral texts.",
    worse="high",
    warning=0.3,
    serious=0.6,
    cause="keywords",
    ranked=Ranked(
        "share of an abusive class with one word", by_language=True, settings=("preset",)
    ),
)
TOP_PHRASE_SHARE = Metric(
    "top_phrase_share",
    "Share of the texts with one hashtag or phrase",
    ".0%",
    "The largest share of all texts that have the same hashtag, fixed phrase or search term.",
    worse="high",
    warning=0.2,
    serious=0.6,
    headline=False,
    cause="sampling",
    ranked=Ranked(
        "texts with one hashtag or phrase", is_plural=True, by_language=True, settings=("preset",)
    ),
)
_SUBJECTS = {
    "hashtag": "One hashtag is",
    "phrase": "One fixed phrase is",
    "word": "One word is",
    "repeated word": "One word occurs at least twice",
}


def present(results: Mapping[str, Words], view: View) -> Section:
    if view.focus is None:
        return Section(_comparison(results, view), conclusions=_conclusions(results, view))
    result = results[view.focus]
    on_word, on_pattern = judgements = _judgements(result, view)
    findings = []
    if on_word.severity:
        findings.append(_word_finding(result, on_word))
    if on_pattern.severity and result.pattern:
        findings.append(_pattern_finding(result.pattern, on_pattern))
    metrics = {one.metric: one.value for one in judgements if one.value is not None}
    return Section([*_lists(result), *_widest_table(result)], findings, metrics, judgements)


def _judgements(result: Words, view: View) -> tuple[Judgement, Judgement]:
    each = [(one.share, *one.interval) for one in result.keywords.values()]
    word = Estimate(*map(max, zip(*each, strict=True))) if each else None
    pattern = Estimate(result.pattern.share, *result.pattern.interval) if result.pattern else None
    return view.judge(TOP_WORD_SHARE, word), view.judge(TOP_PHRASE_SHARE, pattern)


def _widest(result: Words) -> tuple[str, Keyword]:
    """The class whose keyword has the best supported share."""
    return max(result.keywords.items(), key=lambda item: (item[1].interval[0], item[1].share))


def _word_finding(result: Words, judgement: Judgement) -> Finding:
    name, keyword = _widest(result)
    return judgement.finding(
        f"One word is in {percent(keyword.share)} of the texts of {the_class(name)}, "
        f"against {percent(keyword.neutral_share)} of the neutral ones.",
        "A model can learn that word instead of abuse. It is often a term that the posts were "
        "searched by.",
        "Add neutral texts that use the word, and abusive ones that do not.",
        words=[keyword.word] if keyword.word else [],
    )


def _pattern_finding(pattern: Pattern, judgement: Judgement) -> Finding:
    return judgement.finding(
        f"{_SUBJECTS[pattern.kind or 'phrase']} in {percent(pattern.share)} of the texts "
        f"({pattern.documents:,} of {pattern.searched:,}).",
        "Such a pattern usually comes from the way that the posts were collected. Scores on this "
        "dataset say less about posts without it.",
        "State how the posts were found, and test a model on posts that lack the pattern.",
        words=[pattern.wording] if pattern.wording else [],
    )


def _rankings(result: Words) -> dict[str, dict[str, list[Word]]]:
    """The ranking of `top` comes first."""
    frequent = {"Most frequent": result.frequent}
    distinctive = {"Most distinctive": result.distinctive} if len(result.documents) > 1 else {}
    return frequent | distinctive if result.ranked_by == "frequency" else distinctive | frequent


def _listing(listed: list[Word]) -> str | None:
    return ", ".join(one.word for one in listed) or None


def _lists(result: Words) -> list[Block]:
    """Every list is veiled: a neutral class has offensive words too, in their other meanings."""
    rankings, names = _rankings(result), largest(result.documents)
    label, lists = next(iter(rankings.items()))
    summary = Table(
        f"{label} words of each class",
        [Column("Class"), Column("Words")],
        [[name, _listing(lists[name])] for name in names],
        left_out(result.documents).strip(),
        veiled=True,
    )
    columns = [
        Column("Class"),
        Column("Word"),
        Column("Texts of the class", ",d"),
        Column("Share of the class", ".1%"),
        Column("All texts", ",d"),
        Column("PMI", ".2f"),
    ]
    details: dict[str, list[Block]] = {}
    for label, lists in rankings.items():
        rows: list[list[Cell]] = [
            [name, one.word, one.documents, one.share, one.all_documents, one.pmi]
            for name in names
            for one in lists[name]
        ]
        title = f"{label} words, with their counts"
        details[label] = [Table(title, columns, rows, veiled=True, detail=True)]
    return [summary, Switch("Ranking", details)]


def _widest_table(result: Words) -> list[Block]:
    rows: list[list[Cell]] = []
    if result.keywords and (widest := _widest(result))[1].word:
        name, one = widest
        where = f"{percent(one.share)} of {the_class(name)}"
        rows.append(
            ["Word", one.word, f"{where}, and {percent(one.neutral_share)} of neutral texts"]
        )
    if (pattern := result.pattern) and pattern.kind:
        where = f"{percent(pattern.share)} of the texts"
        counts = f"{pattern.documents:,} of {pattern.searched:,}"
        rows.append([pattern.kind.capitalize(), pattern.wording, f"{where} ({counts})"])
    columns = [Column("Kind"), Column("Wording"), Column("Found in")]
    return [Table("What covers the most texts", columns, rows, veiled=True)] if rows else []


def _comparison(results: Mapping[str, Words], view: View) -> list[Block]:
    rows: dict[str, list[list[Cell]]] = {}
    for slug, result in results.items():
        for label, lists in _rankings(result).items():
            rows.setdefault(label, []).extend(
                [view.name(slug), name, _listing(listed)]
                for name, listed in lists.items()
                if name in view.datasets[slug].abusive
            )
    columns = [Column("Dataset"), Column("Class"), Column("Words")]
    tables: dict[str, list[Block]] = {
        label: [Table(f"{label} words of the abusive classes", columns, listed, veiled=True)]
        for label, listed in rows.items()
        if listed
    }
    if not tables:
        return [Text("No dataset has abusive texts to list words from."), *_patterns(results, view)]
    lists_of_words = Switch("Ranking", tables, print_all=True)
    return [lists_of_words, *_coverage(results, view), *_patterns(results, view)]


def _coverage(results: Mapping[str, Words], view: View) -> list[Block]:
    widest = [(slug, *_widest(result)) for slug, result in results.items() if result.keywords]
    if len(widest) < 2:
        return []
    title = "How much of an abusive class one word covers"
    chart = stacked_shares(
        [
            Piece(f"{view.name(slug)}: {name}", name, word.share, view.datasets[slug].colour, slug)
            for slug, name, word in widest
        ],
        axis="Share of the class's texts",
        legend=False,
        title=title,
        reading="The longer the bar is, the further a model gets by spotting a single word.",
        alt_text="For each dataset, the largest share of an abusive class with one word.",
    )
    shares = [Column("Share of the class", ".1%"), Column("Share of neutral texts", ".1%")]
    rows = [(view.name(slug), name, word.share, word.neutral_share) for slug, name, word in widest]
    return [chart, Table(title, [Column("Dataset"), Column("Class"), *shares], rows, detail=True)]


def _patterns(results: Mapping[str, Words], view: View) -> list[Block]:
    rows = [
        (view.name(slug), one.kind.capitalize(), one.wording, one.share)
        for slug, result in results.items()
        if (one := result.pattern) and one.kind
    ]
    columns = [Column("Dataset"), Column("Kind"), Column("Wording"), Column("Texts", ".0%")]
    title = "The commonest hashtag or fixed phrase of each dataset"
    return [Table(title, columns, rows, veiled=True)] if rows else []


def _conclusions(results: Mapping[str, Words], view: View) -> list[str]:
    by_word, by_pattern = [], []
    for slug, result in results.items():
        on_word, on_pattern = _judgements(result, view)
        if on_word.severity:
            name, keyword = _widest(result)
            by_word.append(f"{percent(keyword.share)} of {the_class(name)} of {view.name(slug)}")
        if on_pattern.severity and result.pattern:
            by_pattern.append(f"{percent(result.pattern.share)} of the texts of {view.name(slug)}")
    openings = {"A single word is": by_word, "One hashtag, phrase or search term is": by_pattern}
    return [f"{start} in {', and in '.join(parts)}." for start, parts in openings.items() if parts]
