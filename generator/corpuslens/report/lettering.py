"""Labels in the scripts of South and Southeast Asia, drawn as outlines for the chart renderer.

The renderer gives each syllable only the width of its widest glyph, so a vowel sign such as the
Bengali া is printed over the next letter. HarfBuzz sets these labels instead.
"""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import regex
import uharfbuzz  # type: ignore[import-untyped]
from fontTools.pens.svgPathPen import SVGPathPen  # type: ignore[import-untyped]

from corpuslens.report import fonts

_TEXT = regex.compile(r"<text\b.*?</text>", regex.DOTALL)
_SPACING_SIGN = regex.compile(r"[\p{Spacing_Mark}\p{Canonical_Combining_Class=Virama}]")
_EM = 1000
_SLACK = 550  # A label may reach this far into the padding around it.
_SHARE_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}


class Glyph(NamedTuple):
    outline: str
    x: int
    y: int
    advance: int
    syllable: tuple[int, int]  # The number of its run, and of its cluster in that run.


def with_outlines(svg: str) -> str:
    return _TEXT.sub(_outlined, svg)


def _outlined(found: "regex.Match[str]") -> str:
    if not _SPACING_SIGN.search(found[0]):
        return found[0]
    label = ElementTree.fromstring(found[0])
    lines = list(label) or [label]
    if not all(_font_for(letter) for line in lines for letter in line.text or ""):
        return found[0]  # Only a font of the system can have it.
    size = float(label.attrib["font-size"].removesuffix("px"))
    before = _SHARE_BEFORE_ANCHOR[label.get("text-anchor", "start")]
    kept: dict[str, str] = {
        key: label.attrib[key] for key in ("transform", "fill", "opacity") if key in label.attrib
    }
    group, y = ElementTree.Element("g", kept), 0.0
    for line in lines:
        y += float(line.get("dy", 0))
        group.append(_line(list(_glyphs(line.text or "")), size, before, y))
    return ElementTree.tostring(group, encoding="unicode")


def _line(glyphs: list[Glyph], size: float, before: float, y: float) -> ElementTree.Element:
    width = sum(glyph.advance for glyph in glyphs)
    # The chart was laid out for the renderer's own width, which the label must not exceed.
    syllables = groupby(glyphs, key=lambda glyph: glyph.syllable)
    room = sum(max(glyph.advance for glyph in syllable) for _, syllable in syllables)
    scale = size / _EM * min(1, (room + _SLACK) / max(width, 1))
    place = f"translate({-before * width * scale:.2f},{y}) scale({scale:.5f},{-scale:.5f})"
    line, x = ElementTree.Element("g", transform=place), 0
    for glyph in glyphs:
        shift = f"translate({x + glyph.x},{glyph.y})"
        ElementTree.SubElement(line, "path", d=glyph.outline, transform=shift)
        x += glyph.advance
    return line


def _glyphs(text: str) -> Iterator[Glyph]:
    # A sign or a joiner must stay in the font of the letter that it belongs to.
    runs = groupby(regex.findall(r"\X", text), key=lambda letters: _font_for(letters[0]))
    for number, (font, letters) in enumerate(runs):
        buffer = uharfbuzz.Buffer()
        buffer.add_str("".join(letters))
        buffer.guess_segment_properties()
        uharfbuzz.shape(font, buffer)
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            pen = SVGPathPen(None)
            font.draw_glyph_with_pen(info.codepoint, pen)
            syllable = (number, info.cluster)
            yield Glyph(pen.getCommands(), at.x_offset, at.y_offset, at.x_advance, syllable)


def beyond_main_font(characters: str) -> str:
    """Those of the characters that the font of the running text lacks."""
    main = _font(fonts.print_faces()[0].path)
    return "".join(one for one in characters if not main.get_nominal_glyph(ord(one)))


@cache
def _font_for(character: str) -> Any:
    """The first supplied font that has the character, or None."""
    loaded = (_font(face.path) for face in fonts.print_faces())
    return next((font for font in loaded if font.get_nominal_glyph(ord(character))), None)


@cache
def _font(path: Path) -> Any:
    font = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)))
    font.scale = (_EM, _EM)
    return font
