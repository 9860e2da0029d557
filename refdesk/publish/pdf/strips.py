"""Strips: slices of a page, each as wide as the text and seldom taller than one line of it.

Since a page can end after any strip, nothing is ever too tall to print.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TypeAlias

from msgspec import Struct, field
from reportlab.pdfgen.canvas import Canvas

from refdesk.publish.pdf.lines import SetLine, parsed

RULE = "#d3d8e2"
OUTLINE = "#9aa2b2"
_KEPT_WHOLE = 10

Mark: TypeAlias = Callable[[Canvas], None]
"""Draws with the origin at its strip's top left corner, so that heights are negative."""


class Strip(Struct):
    height: float
    marks: list[Mark] = field(default_factory=list)
    gap: float = 0
    """Above it, unless it begins a page."""
    keeps: bool = False
    """It stays on the same page as the next."""
    optional: bool = False
    """Not worth a new page."""
    header: "Sequence[Strip]" = ()
    """Repeated above it if it begins a page."""
    bookmark: tuple[str, int] | None = None
    footer: str | None = None
    """Given to begin a page, and to say what is at the foot of it and of those that follow."""


class Column(Struct, frozen=True):
    lines: Sequence[SetLine]
    edge: float = 0
    is_right: bool = False
    """Its lines end at `edge`, and don't begin there."""

    def left_of(self, line: SetLine) -> float:
        return self.edge - line.width if self.is_right else self.edge


def text(line: SetLine, left: float, top: float = 0) -> Mark:
    return lambda canvas: line.draw(canvas, left, top)


def rule(left: float, right: float, at: float, colour: str = RULE, weight: float = 0.5) -> Mark:
    def draw(canvas: Canvas) -> None:
        canvas.setStrokeColor(parsed(colour))
        canvas.setLineWidth(weight)
        canvas.line(left, at, right, at)

    return draw


def frame(left: float, width: float, height: float, radius: float = 0) -> Mark:
    def draw(canvas: Canvas) -> None:
        canvas.setStrokeColor(OUTLINE)
        canvas.setLineWidth(0.6)
        canvas.roundRect(left, -height, width, height, radius)

    return draw


def side_by_side(*columns: Column, gap: float = 0) -> list[Strip]:
    """A strip for each line. A few lines stay together; many may break, but not by the last."""
    strips = []
    for lines in zip_longest(*(column.lines for column in columns)):
        placed = [(line, column) for line, column in zip(lines, columns, strict=True) if line]
        marks = [text(line, column.left_of(line)) for line, column in placed]
        strips.append(Strip(max(line.style.leading for line, _ in placed), marks))
    for strip in strips[:-1] if len(strips) <= _KEPT_WHOLE else (strips[0], strips[-2]):
        strip.keeps = True
    strips[0].gap = gap
    return strips


def underlined(strips: list[Strip], width: float, padding: float = 3) -> list[Strip]:
    """The strips as a row of a table: with room above and below, and a rule beneath."""
    strips[0].gap = padding
    strips[-1].height += padding
    strips[-1].marks.append(rule(0, width, -strips[-1].height))
    return strips


def kept(strips: list[Strip]) -> list[Strip]:
    for strip in strips:
        strip.keeps = True
    return strips
