"""Words in any script: where they start and end, and which spellings are the same word."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from icu4py.breakers import WordBreaker
from numpy.typing import NDArray

from corpuslens_analyses.text.columns import Strings, change_matching, replace, to_arrow

# Scripts written without spaces. ICU's dictionaries find their words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_HAS_UNSPACED = regex.compile(f"[{UNSPACED}]")
# The blocks of arrows, symbols and pictographs. RE2 doesn't know Unicode's emoji properties.
_EMOJI = r"\x{2190}-\x{21ff}\x{2300}-\x{23ff}\x{25a0}-\x{27bf}\x{2b00}-\x{2bff}\x{1f000}-\x{1faff}"
_ONE_EMOJI = rf"[\x{{1f1e6}}-\x{{1f1ff}}]{{2}}|[{_EMOJI}]"  # A flag is two characters.
# A combining mark or a joiner belongs to what it follows, and goes unless that is a word.
_GAP = rf"[^\pL\pN{_EMOJI}]*"
_BETWEEN_TOKENS = (
    rf"[^\pL\pM\pN{_EMOJI}\x{{200c}}\x{{200d}} ]{_GAP}|(?:^| )[\pM\x{{200c}}\x{{200d}}]{_GAP}"
)
# In these languages I is the capital of a dotless i, which is a letter of its own.
_DOTLESS_I = frozenset({"tr", "az"})

# Arabic diacritics, tatweel and joiners.
_IGNORED = re.compile("[\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u0640\u200c\u200d]")
_ALEF = re.compile("[أإآٱ]")


def fold(text: str, language: str = "") -> str:
    """The form in which words are compared: no case, and no optional Arabic marks."""
    return _ALEF.sub("ا", _IGNORED.sub("", _lower_i(text, language).casefold()))


def _lower_i(text: str, language: str) -> str:
    # Python would give the Turkish capital İ a second dot, and some texts have been through that.
    text = text.replace("İ", "i").replace("i\u0307", "i")
    return text.replace("I", "ı") if language in _DOTLESS_I else text


def segments(text: str, language: str) -> list[str]:
    """A text's whole words as written, with their punctuation and emoji. Only spaces are lost."""
    return [
        part
        for chunk in text.split()
        for part in (WordBreaker(chunk, language) if _HAS_UNSPACED.search(chunk) else [chunk])
    ]


def whole_words(cleaned_text: str, language: str) -> tuple[list[str], str]:
    """The words, and what goes between them in the text that is explained and shown."""
    return segments(cleaned_text, language), " " if " " in cleaned_text else ""


@dataclass(frozen=True)
class Tokens:
    """Many texts as runs of numbers, so that the work on a word is done once, not once a use."""

    starts: NDArray[np.int64]  # Text i is `codes[starts[i] : starts[i + 1]]`.
    codes: NDArray[np.int32]  # Positions in `written`.
    written: Strings  # Each distinct spelling.
    language: str = ""  # Decides how case is folded.

    def folded(self) -> Strings:
        """The folded form of each of `written`."""
        return self._changed(fold)

    def lowered(self) -> Strings:
        """Each of `written` in lower case."""
        return pc.utf8_lower(self._changed(_lower_i))

    def _changed(self, change: Callable[[str, str], str]) -> Strings:
        lines = "\n".join([*self.written.to_pylist(), ""])
        return to_arrow(change(lines, self.language).split("\n")[:-1])

    def joined(self) -> Strings:
        """Each text's folded tokens, with a space between them."""
        folded = self.folded()
        kept = self.only(np.asarray(pc.not_equal(folded, "")))
        lists = pa.LargeListArray.from_arrays(kept.starts, folded.take(kept.codes))
        return pc.binary_join(lists, pa.scalar(" ", folded.type))

    def only(self, wanted: NDArray[np.bool_]) -> "Tokens":
        """Without the uses of the spellings that are not wanted."""
        dropped = np.flatnonzero(~wanted[self.codes])
        starts = self.starts - np.searchsorted(dropped, self.starts)
        return Tokens(starts, np.delete(self.codes, dropped), self.written, self.language)

    def counts(self, columns: NDArray[np.integer[Any]], width: int) -> Any:
        """A CSR matrix of texts by words. Spelling i counts in `columns[i]`, unless that is -1."""
        from scipy import sparse

        kept = self.only(columns >= 0)
        entries = np.ones(len(kept.codes), np.float32), columns[kept.codes], kept.starts
        matrix = sparse.csr_matrix(entries, shape=(len(self.starts) - 1, width))
        matrix.sum_duplicates()
        return matrix


def tokenise(texts: Strings, language: str = "") -> Tokens:
    """Words and emoji. A word is a run of letters and digits, so an apostrophe ends it."""
    spaced = change_matching(texts, f"[{UNSPACED}]", lambda text: " ".join(WordBreaker(text, "")))
    spaced = replace(spaced, _ONE_EMOJI, r" \0 ")
    return tokenise_at_spaces(replace(spaced, _BETWEEN_TOKENS, " "), language)


def tokenise_at_spaces(texts: Strings, language: str = "") -> Tokens:
    lists = pc.utf8_split_whitespace(texts)
    encoded = lists.flatten().dictionary_encode()
    starts = np.asarray(lists.offsets, dtype=np.int64)
    parts = Tokens(starts, np.asarray(encoded.indices), encoded.dictionary, language)
    return parts.only(np.asarray(pc.not_equal(parts.written, "")))
