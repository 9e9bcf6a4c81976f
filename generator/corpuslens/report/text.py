"""Users' text on a page: without control characters, and with its direction worked out.

WeasyPrint ignores `dir="auto"` and `<bdi>`, so direction is settled here for screen and print.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import regex
from markupsafe import Markup, escape

from corpuslens_analyses import languages

Direction = Literal["ltr", "rtl"]

# One of these in a label aborts the chart renderer, or turns the rest of a line around.
_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}--\n]", regex.V1)
_BIDI_CONTROLS = regex.compile(r"\p{Bidi_Control}")
_RTL = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_RTL_LETTER = regex.compile(_RTL)
_LTR_LETTER = regex.compile(r"\p{Bidi_Class=L}")
_RTL_RUN = regex.compile(rf"{_RTL}(?:[\p{{M}}\p{{Cf}}\p{{N}} _،]*{_RTL})*\p{{M}}*")
_CODE = regex.compile(r"`([^`]+)`")
_UNBROKEN = regex.compile(r"\d{4}-\d\d-\d\d|--[a-z-]{2,16}")  # Dates and options.


def language_name(code: str) -> str:
    return languages.language(code).name


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    return _CONTROLS.sub(" ", _BIDI_CONTROLS.sub("", text))


def direction(text: str) -> Direction:
    """Follow most of the letters, because a post often starts with a name in another script."""
    if text.isascii():
        return "ltr"
    return "rtl" if len(_RTL_LETTER.findall(text)) > len(_LTR_LETTER.findall(text)) else "ltr"


def isolated(text: str) -> str:
    """Keep right-to-left words from reordering the commas and numbers of a sentence around them."""
    text = plain(text)
    if text.isascii() or direction(text) == "rtl":
        return text
    return _RTL_RUN.sub("\u2067\\g<0>\u2069", text)


def prose(text: str) -> Markup:
    """Render one of our own sentences, in which backticks mark a key or an option."""
    marked = _CODE.sub(r"<code>\1</code>", str(escape(isolated(text))))
    return Markup(_UNBROKEN.sub(r'<span class="whole">\g<0></span>', marked))


@lru_cache(maxsize=8192)
def breakable(text: str) -> Markup:
    """A label that may wrap after its underscores."""
    return Markup("_<wbr>").join(isolated(text).split("_"))


def runs(words: Sequence[str]) -> list[tuple[Direction, list[int]]]:
    """The words' positions, grouped by direction.

    As in the Unicode algorithm, signs and emoji join a run only if it goes on after them.
    """
    base = direction(" ".join(words))
    strong = [direction(word) if any(map(str.isalpha, word)) else None for word in words]
    grouped: list[tuple[Direction, list[int]]] = []
    for position, (word, own) in enumerate(zip(words, strong, strict=True)):
        before = grouped[-1][0] if grouped else base
        after = next(filter(None, strong[position:]), base)
        side = own or (before if before == after or word.isdigit() else base)
        if grouped and side == before:
            grouped[-1][1].append(position)
        else:
            grouped.append((side, [position]))
    return grouped
