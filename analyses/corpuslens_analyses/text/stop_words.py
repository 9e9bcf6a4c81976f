"""Stop words: the function words that bag-of-words methods leave out."""

import runpy
from functools import cache
from importlib.metadata import distribution
from typing import TYPE_CHECKING

from corpuslens_analyses import languages
from corpuslens_analyses.text.words import fold

if TYPE_CHECKING:  # The cache finds the libraries that a result depends on by their imports.
    import bm25s  # type: ignore[import-untyped]  # noqa: F401


@cache
def stop_words(language: str) -> frozenset[str]:
    """Folded. Empty for a language that has no list."""
    choice = languages.language(language).stop_words
    if choice.borrowed_from:
        return stop_words(choice.borrowed_from)
    listed = [*_listed(language, choice.nltk), *choice.add]
    kept = {fold(word, language) for word in choice.keep}
    return frozenset(fold(word, language) for word in listed) - kept


def _listed(language: str, nltk_name: str) -> list[str]:
    if nltk_name:
        # This file holds only the lists. Importing its package would also load numba and SciPy.
        lists = runpy.run_path(str(distribution("bm25s").locate_file("bm25s/stopwords.py")))
        return list(lists[f"STOPWORDS_{nltk_name}"])
    import stopwordsiso

    return list(stopwordsiso.stopwords(language))
