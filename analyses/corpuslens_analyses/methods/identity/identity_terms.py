"""Terms that name groups of people, and where they occur."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from corpuslens_analyses import languages
from corpuslens_analyses.settings import Settings
from corpuslens_analyses.text import words
from corpuslens_analyses.text.columns import to_arrow


def groups(settings: Settings, language: str) -> Mapping[str, Sequence[str]]:
    if language in settings.identity_terms:
        return settings.identity_terms[language]
    return languages.language(language).identity_terms


def find(texts: words.Tokens, terms: Iterable[str], language: str) -> dict[str, NDArray[np.intp]]:
    """The texts that hold each term, as whole words in any case."""
    terms = list(terms)
    spelled = words.tokenise(to_arrow(terms), language).joined().to_pylist()
    phrases = {term: one.split() for term, one in zip(terms, spelled, strict=True)}
    tokens = dict.fromkeys(token for phrase in phrases.values() for token in phrase)
    number = {token: i for i, token in enumerate(tokens)}
    prefixes = languages.language(language).prefixes
    forms = {prefix + token: i for token, i in number.items() for prefix in prefixes} | number
    by_spelling = np.array([forms.get(form, -1) for form in texts.folded().to_pylist()], np.int32)
    uses = by_spelling[texts.codes]
    places = np.flatnonzero(uses >= 0)
    held, owners = uses[places], np.searchsorted(texts.starts, places, side="right") - 1
    found = {}
    for term, phrase in phrases.items():
        hits = np.flatnonzero(held == (number[phrase[0]] if phrase else -1))
        hits = hits[places[hits] + len(phrase) <= texts.starts[owners[hits] + 1]]
        for step, token in enumerate(phrase[1:], 1):
            hits = hits[uses[places[hits] + step] == number[token]]
        found[term] = np.unique(owners[hits])
    return found
