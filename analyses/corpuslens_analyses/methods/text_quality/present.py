"""How `text-quality` is shown."""

from collections.abc import Iterator, Mapping
from math import inf
from typing import NamedTuple

from corpuslens_analyses import languages, ranking, tallies
from corpuslens_analyses.methods.text_quality import templates
from corpuslens_analyses.methods.text_quality.measure import (
    DAMAGED,
    INCOMPLETE,
    Affected,
    TextQuality,
)
from corpuslens_analyses.section import Section, Text
from corpuslens_analyses.tallies import percent
from corpuslens_analyses.view import Metric, Ranked, View


def _metric(
    key: str, title: str, meaning: str, warning: float, ranked: Ranked, cause: str = "text-quality"
) -> Metric:
    return Metric(
        key, title, ".1%", meaning, "high", warning, headline=False, cause=cause, ranked=ranked
    )


DAMAGED_SHARE = _metric(
    "damaged_share",
    "Damaged texts",
    "The share of the texts with a wrong encoding, lost characters, escapes or HTML entities.",
    0.05,
    Ranked("damaged texts", is_plural=True),
)
INCOMPLETE_SHARE = _metric(
    "incomplete_share",
    "Incomplete texts",
    "The share of the texts that are empty, cut, or replaced by a notice or an error.",
    0.02,
    Ranked("incomplete texts", is_plural=True, size_up_to=inf),
)
OTHER_LANGUAGE_SHARE = _metric(
    "other_language_share",
    "Texts in another language",
    "The share of the texts that are wholly in another language, or are labelled as such.",
    0.05,
    Ranked("texts in another language", is_plural=True, by_language=True),
)
TOP_TEMPLATE_SHARE = _metric(
    "top_template_share",
    "Texts from the most common template",
    "The largest share of the distinct texts that start or end with the same six words.",
    0.02,
    Ranked("texts from one template", is_plural=True, size_up_to=inf, by_language=True),
    cause="sampling",
)

_KINDS = {
    "encoding": "Wrong encoding",
    "lost-characters": "Lost characters",
    "escape": "Backslash escapes",
    "entity": "HTML entities",
    "spreadsheet-error": "Spreadsheet errors",
    "deleted": "Notices of deletion",
    "empty": "Empty texts",
    "cut": "Cut texts",
    "language": "Detected as another language",
    "labelled-language": "Labelled as another language",
    "template": "From a template",
}


class _Wording(NamedTuple):
    why: str
    advice: str
    conclusion: str


_WORDING = {
    DAMAGED_SHARE: _Wording(
        "A model reads such debris as words, and it can give away where a text came from.",
        "Repair the texts before you train on them.",
        "Many texts are damaged in {}.",
    ),
    INCOMPLETE_SHARE: _Wording(
        "The words that decided the label may be missing.",
        "Restore the whole posts, or leave these rows out.",
        "Many texts are incomplete in {}.",
    ),
    OTHER_LANGUAGE_SHARE: _Wording(
        "Their labels may say more about the language than about abuse.",
        "Leave these rows out, or report your scores without them too.",
        "Many texts are in another language in {}.",
    ),
    TOP_TEMPLATE_SHARE: _Wording(
        "They may come from a bot, a share button or a search phrase, and a model can learn it.",
        "Keep only a few of them, or keep them together in one split.",
        "One template covers many texts in {}.",
    ),
}


def present(results: Mapping[str, TextQuality], view: View) -> Section:
    if view.focus is None:
        return _comparison(results, view)
    result = results[view.focus]
    language = languages.language(view.datasets[view.focus].language).name
    affected = _affected(result)
    judgements = {metric: view.judge(metric, one.share) for metric, one in affected.items()}
    statements = {metric: _statement(metric, result, language) for metric in affected}
    findings = [
        judgement.finding(statements[metric], _WORDING[metric].why, _WORDING[metric].advice)
        for metric, judgement in judgements.items()
        if judgement.severity
    ]
    sentences = [statements[metric] for metric, one in affected.items() if one.texts]
    sentences = sentences or ["The checks found no fault in any text."]
    if "language" not in result.texts_with:
        sentences.append("The language detector does not know this dataset's language.")
    counts = {title: result.texts_with[k] for k, title in _KINDS.items() if k in result.texts_with}
    tally = tallies.of_one(counts, result.texts, title="Texts with a fault", view=view)
    metrics = {metric.id: _share(metric, result) for metric in affected}
    return Section([Text(" ".join(sentences)), *tally], findings, metrics, [*judgements.values()])


def _affected(result: TextQuality) -> dict[Metric, Affected]:
    every = {
        DAMAGED_SHARE: result.damaged,
        INCOMPLETE_SHARE: result.incomplete,
        OTHER_LANGUAGE_SHARE: result.foreign,
        TOP_TEMPLATE_SHARE: result.largest_template,
    }
    return {metric: one for metric, one in every.items() if one}


def _share(metric: Metric, result: TextQuality) -> float:
    total = result.distinct_texts if metric is TOP_TEMPLATE_SHARE else result.texts
    return _affected(result)[metric].texts / total


def _statement(metric: Metric, result: TextQuality, language: str) -> str:
    count, share = _affected(result)[metric].texts, percent(_share(metric, result))
    if metric is TOP_TEMPLATE_SHARE:
        return (
            f"The same {templates.WORDS} words start or end {count:,d} of the "
            f"{result.distinct_texts:,d} distinct texts ({share})."
        )
    start = f"{count:,d} of the {result.texts:,d} texts ({share}) {'is' if count == 1 else 'are'}"
    if metric is OTHER_LANGUAGE_SHARE:
        return f"{start} in another language than {language}{_language_details(result, language)}."
    state, kinds = ("damaged", DAMAGED) if metric is DAMAGED_SHARE else ("incomplete", INCOMPLETE)
    commonest = _KINDS[max(kinds, key=result.texts_with.__getitem__)]
    in_a_sentence = commonest if commonest.startswith("HTML") else commonest.lower()
    return f"{start} {state}, and the most common kind is “{in_a_sentence}”."


def _language_details(result: TextQuality, language: str) -> str:
    details = []
    if labelled := result.texts_with.get("labelled-language"):
        details.append(f"{labelled:,d} labelled as not {language}")
    for name, count in list(result.languages.items())[:1]:
        details.append(f"{count:,d} detected as {name}")
    return f", with {ranking.joined(details)}" if details else ""


def _comparison(results: Mapping[str, TextQuality], view: View) -> Section:
    shares = {
        slug: {metric.title: _share(metric, one) for metric in _affected(one)}
        for slug, one in results.items()
    }
    blocks = tallies.of_all(shares, title="Texts with a fault", view=view)
    return Section(blocks, conclusions=list(_conclusions(results, view)))


def _conclusions(results: Mapping[str, TextQuality], view: View) -> Iterator[str]:
    for metric, wording in _WORDING.items():
        estimates = {
            slug: _affected(one)[metric].share
            for slug, one in results.items()
            if metric in _affected(one)
        }
        if raised := ranking.past_threshold(view, metric, estimates):
            yield wording.conclusion.format(raised)
