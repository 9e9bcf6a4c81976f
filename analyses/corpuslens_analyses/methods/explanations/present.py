"""How `explanations` is shown."""

from collections.abc import Iterator, Mapping

from corpuslens_analyses import model_rows
from corpuslens_analyses.methods.explanations.measure import Explained, Explanations, OfOne
from corpuslens_analyses.model_reports import names_of
from corpuslens_analyses.section import (
    Block,
    Column,
    Highlights,
    Section,
    Switch,
    Table,
    Text,
    Verdict,
)
from corpuslens_analyses.view import View

_ON_A_DATASHEET = 4  # Classifiers.
_MOST_PRINTED = 8  # With more classifiers, the texts would fill pages, so print has only the first.


def present(results: Mapping[str, Explanations], view: View) -> Section:
    slugs = sorted(results, key=lambda slug: slug != view.focus)
    shown = {slug: results[slug] for slug in slugs[: _ON_A_DATASHEET if view.focus else None]}
    own = {view.focus: results[view.focus]} if view.focus else results
    supplied = [model for one in own.values() for model in one.user_models]
    models, with_models = model_rows.as_datasets(supplied, view)
    options = {one.title: [one] for one in _highlights({**shown, **models}, with_models)}
    texts: Block = (
        Switch("Text", options, print_all=view.focus is None and len(results) <= _MOST_PRINTED)
        if options
        else Text("No text is shown, because none may be quoted and there are no probe sentences.")
    )
    blocks = [_words(own, view), texts, *model_rows.notes(supplied)]
    return Section(blocks, conclusions=[] if view.focus else list(_conclusions(results, view)))


def _words(results: Mapping[str, Explanations], view: View) -> Table:
    supplied = {
        name if view.focus else f"{name}, on {view.name(slug)}": one
        for slug, result in results.items()
        for name, one in model_rows.assessed(result.user_models).items()
    }
    named: dict[str, OfOne] = {view.name(slug): one for slug, one in results.items()}
    columns = [Column(model_rows.heading(supplied)), Column("Texts", ",d")]
    columns += [Column("Towards abusive"), Column("Towards neutral")]
    rows = [
        (name, one.explained, ", ".join(one.towards_abusive), ", ".join(one.towards_neutral))
        for name, one in (named | supplied).items()
    ]
    note = "Words are ranked by their estimated weight, summed over the dataset's own texts."
    return Table("Words that push most", columns, rows, note, veiled=True)


def _highlights(results: Mapping[str, OfOne], view: View) -> Iterator[Highlights]:
    by_text: list[tuple[Explained, ...]] = list(
        zip(*(one.texts for one in results.values()), strict=True)
    )
    if view.focus:
        # A datasheet quotes its own texts first, then the probes, and no other dataset's posts.
        by_text = [
            one for source in (view.focus, None) for one in by_text if one[0].source == source
        ]
    for number, readings in enumerate(by_text, 1):
        text = readings[0]
        side = "abusive" if text.abusive else "neutral"
        origin = f"{view.name(text.source)}, labelled {side}" if text.source else "Probe sentence"
        yield Highlights(
            title=f"{number}. {origin}",
            words=text.words,
            verdicts=[
                Verdict(slug, view.name(slug), one.probability, one.weights)
                for slug, one in zip(results, readings, strict=True)
            ],
            scale=max(1.0, *(abs(weight) for one in readings for weight in one.weights)),
            veiled=True,
            separator=text.separator,
        )


def _conclusions(results: Mapping[str, Explanations], view: View) -> Iterator[str]:
    """The words may be offensive, so they are only counted here."""
    lists = {view.name(slug): set(one.towards_abusive) for slug, one in results.items()}
    if len(lists) > 1 and all(lists.values()):
        words = set.union(*lists.values())
        in_one = sum(sum(word in one for one in lists.values()) == 1 for word in words)
        yield (
            f"Of the {len(words)} words that push the classifiers of {names_of(results, view)} "
            f"most towards abusive, {in_one} are on the list of only one classifier."
        )
