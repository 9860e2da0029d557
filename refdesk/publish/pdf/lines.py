"""Breaks words into lines that fit, and draws them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Final

from arabic_reshaper import ArabicReshaper  # type: ignore[attr-defined]  # it has no __all__
from bidi.algorithm import get_display
from msgspec import Struct
from reportlab.lib.colors import Color, HexColor
from reportlab.pdfgen.canvas import Canvas

from refdesk.publish.document import Ink, Run, Words, printable
from refdesk.publish.pdf.fonts import PICTURE_MARGIN, PICTURE_SIDE, Glyph, glyph, picture

COLOURS = {
    Ink.PLAIN: "#1b2130",
    Ink.MUTED: "#596173",
    Ink.ACCENT: "#2b4ea2",
    Ink.LOSS: "#a02c23",
    Ink.GAIN: "#166b39",
}
"""All dark enough for a printer that has only black."""

_FILLED_AND_STROKED: Final = 2
_BOX = "▯"  # FiraGO has this one
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
# A figure after a name is left out of it. Reordering whole lines would swap the two.
_BACKWARDS = re.compile(
    f"[{_RIGHT_TO_LEFT}](?:(?:(?!·)[\\W\\d{_RIGHT_TO_LEFT}])*[{_RIGHT_TO_LEFT}])?"
)
_WIDE = "\u2e80-\u9fff\uf900-\ufaff"
_UNBREAKABLE = re.compile(f"\n| +|[{_WIDE}][、。]?|[^ \n{_WIDE}]+")
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)


class Style(Struct, frozen=True):
    size: float
    leading: float
    tracking: float = 0


class Fragment(Struct, frozen=True):
    """Text in one font and one ink, or else a single character that is drawn as a picture."""

    text: str
    glyph: Glyph
    ink: Ink
    offset: float


class SetLine(Struct, frozen=True):
    fragments: tuple[Fragment, ...]
    width: float
    style: Style

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        size = self.style.size
        baseline = top - self.style.leading / 2 - size * 0.34
        for fragment in self.fragments:
            start, colour = left + fragment.offset, COLOURS[fragment.ink]
            if fragment.glyph.is_picture:
                image, side = picture(fragment.text, fragment.glyph, colour), PICTURE_SIDE * size
                margin = PICTURE_MARGIN * size
                canvas.drawImage(image, start - margin, baseline - margin, side, side, mask="auto")
                continue
            canvas.setFont(fragment.glyph.font, size)
            canvas.setFillColor(_parsed(colour))
            if fragment.glyph.thickened:
                canvas.setStrokeColor(colour)
                canvas.setLineWidth(size / 30)
            canvas.drawString(
                start,
                baseline,
                fragment.text,
                mode=_FILLED_AND_STROKED if fragment.glyph.thickened else None,
                charSpace=self.style.tracking,
            )


@cache
def _parsed(colour: str) -> Color:
    """reportlab takes longer to parse a colour than to draw the text."""
    return HexColor(colour)


class Setter:
    """Sets one document's text, and notes the characters that it has to leave out."""

    def __init__(self) -> None:
        self.missing: dict[str, None] = {}

    def width(self, words: Words, style: Style) -> float:
        """With no wrapping."""
        return max(line.width for line in self.lines(words, style, float("inf")))

    def lines(self, words: Words, style: Style, room: float) -> list[SetLine]:
        """At least one. A word too long for a line is broken between its characters."""
        lines: list[list[tuple[str, Run]]] = [[]]
        used = 0.0
        for text, run, width in self._pieces(words, style, room):
            if text == "\n" or (used + width > room and lines[-1]):
                lines.append([])
                used = 0
                if text.isspace():
                    continue
            lines[-1].append((text, run))
            used += width
        return [_set(line, style) for line in lines]

    def _pieces(self, words: Words, style: Style, room: float) -> Iterator[tuple[str, Run, float]]:
        for run in words:
            for text in _UNBREAKABLE.findall(self._drawable(run)):
                if (width := 0 if text == "\n" else _measure(text, run, style)) <= room:
                    yield text, run, width
                else:
                    yield from ((each, run, _measure(each, run, style)) for each in text)

    def _drawable(self, run: Run) -> str:
        text = printable(run.text)
        if text.isascii():
            return text
        text = unicodedata.normalize("NFC", text)
        if _BACKWARDS.search(text):
            text = _reshaper().reshape(text)
        return "".join(self._stand_in(character) for character in text)

    def _stand_in(self, character: str) -> str:
        category = unicodedata.category(character)
        if category == "Cf" or ord(character) in _VARIATION_SELECTORS:
            return ""
        if category == "Zs":
            return " "
        if character == "\n" or glyph(character):
            return character
        self.missing[character] = None
        return _BOX


@cache
def _reshaper() -> ArabicReshaper:
    """Gives each Arabic letter its joined form, and keeps the vowel marks."""
    return ArabicReshaper({"delete_harakat": False, "use_unshaped_instead_of_isolated": True})


def _glyph(character: str, run: Run) -> Glyph:
    found = glyph(character, run.bold, run.italic) or glyph(character) or glyph(_BOX)
    assert found is not None
    return found


def _measure(text: str, run: Run, style: Style) -> float:
    return sum(_glyph(each, run).width for each in text) * style.size + len(text) * style.tracking


def _set(pieces: list[tuple[str, Run]], style: Style) -> SetLine:
    while pieces and pieces[-1][0].isspace():
        pieces.pop()
    fragments, width = [], 0.0
    for run, texts in groupby(pieces, lambda piece: piece[1]):
        text = "".join(text for text, _ in texts)
        text = _BACKWARDS.sub(lambda found: str(get_display(found[0], base_dir="R")), text)
        for part in _by_font(text, run):
            fragments.append(Fragment(part, _glyph(part[0], run), run.ink, width))
            width += _measure(part, run, style)
    return SetLine(tuple(fragments), width, style)


def _by_font(text: str, run: Run) -> Iterator[str]:
    for _, characters in groupby(text, lambda each: _glyph(each, run).font):
        same = "".join(characters)
        yield from same if _glyph(same[0], run).is_picture else [same]
