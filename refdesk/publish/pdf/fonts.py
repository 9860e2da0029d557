"""Finds a font for each character: FiraGO if it has it, or else one of the system's."""

import re
import struct
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

from find_system_fonts_filename import (  # type: ignore[attr-defined]  # star re-exports
    FindSystemFontsFilenameException,
    get_system_fonts_filename,
)
from msgspec import Struct
from pymupdf_fonts import fontbuffers
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont

_FIRA = {
    (False, False): "figo",
    (True, False): "figbo",
    (False, True): "figit",
    (True, True): "figbi",
}
_PACKAGED = ("notos", "symbol1", "symbol2", "math")
# A colour font has no outlines to embed, and a last-resort font draws a box for everything.
_UNSUITABLE = re.compile("bold|italic|oblique|light|thin|black|colou?r|lastresort", re.IGNORECASE)


class Glyph(Struct, frozen=True):
    font: str
    width: float
    """At a size of one point."""
    thickened: bool
    """Bold was wanted, and the font has none."""


@cache
def glyph(character: str, bold: bool = False, italic: bool = False) -> Glyph | None:
    code, own = ord(character), _packaged(_FIRA[bold, italic])
    font = own if _has(own, code) else next((f for f in _others() if _has(f, code)), None)
    if font is None:
        return None
    registerFont(font)
    return Glyph(font.fontName, font.stringWidth(character, 1), bold and font is not own)


def _has(font: TTFont, code: int) -> bool:
    return bool(font.face.charToGlyph.get(code))


def _others() -> Iterator[TTFont]:
    """Loaded one at a time, as far as the first that will do."""
    yield from map(_packaged, _PACKAGED)
    yield from filter(None, map(_installed, _system_files()))


@cache
def _packaged(name: str) -> TTFont:
    unpack: Callable[[], bytes] = fontbuffers[name]
    return TTFont(name, BytesIO(unpack()))


@cache
def _installed(path: Path) -> TTFont | None:
    """None for a font that is damaged, forbids embedding, or has PostScript outlines."""
    try:
        return TTFont(str(path), str(path))
    except (TTFError, OSError, LookupError, ValueError, struct.error):
        return None


@cache
def _system_files() -> list[Path]:
    """Largest first: those have the most scripts, so that a name is likely to be in one font."""
    try:
        paths = [Path(name) for name in get_system_fonts_filename()]
    except (FindSystemFontsFilenameException, OSError):
        return []
    suitable = (
        path
        for path in paths
        if path.suffix.lower() in (".ttf", ".ttc")
        and not _UNSUITABLE.search(path.name)
        and path.is_file()
    )
    return sorted(suitable, key=lambda path: (-path.stat().st_size, path))
