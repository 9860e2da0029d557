"""Drawing helpers for the views that paint their own rows and cards."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from refdesk.formula.template import Text
from refdesk_ui import theme

_ONE_LINE = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextDontClip.value
_LEFT = _ONE_LINE | Qt.AlignmentFlag.AlignLeft.value
_RIGHT = _ONE_LINE | Qt.AlignmentFlag.AlignRight.value
_ELLIPSIS = Qt.TextElideMode.ElideRight


def width_of(text: str, font: QFont) -> int:
    return _width(text, font.pixelSize(), font.bold())


@lru_cache(maxsize=4096)
def _width(text: str, pixels: int, bold: bool) -> int:
    return QFontMetrics(theme.font(pixels, bold=bold)).horizontalAdvance(text)


def write(
    painter: QPainter, room: QRect, text: str, font: QFont, colour: str, *, right: bool = False
) -> int:
    """One line, cut with an ellipsis if it must be. Gives the width that it took."""
    if not text:
        return 0
    shown = text.replace("\n", " ")
    if (width := width_of(shown, font)) > room.width():
        shown = QFontMetrics(font).elidedText(shown, _ELLIPSIS, max(0, room.width()))
        width = width_of(shown, font)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(room, _RIGHT if right else _LEFT, shown)
    return width


def write_spans(painter: QPainter, room: QRect, text: Text, colour: str, pixels: int = 13) -> None:
    rest = QRect(room)
    fonts = [theme.font(pixels, bold=span.strong) for span in text]
    fits = sum(width_of(s.text, font) for s, font in zip(text, fonts, strict=True)) <= room.width()
    for span, font in zip(text, fonts, strict=True):
        is_last = not fits and width_of(f"{span.text}……", font) > rest.width()
        shown = f"{span.text}…" if is_last else span.text
        rest.setLeft(rest.left() + write(painter, rest, shown, font, colour))
        if is_last:
            return


def box(
    painter: QPainter,
    room: QRect | QRectF,
    radius: float,
    fill: str | QColor = "",
    outline: str = "",
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(outline), 1) if outline else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor(fill) if fill else QColor(Qt.GlobalColor.transparent))
    inset = 0.5 if outline else 0
    painter.drawRoundedRect(QRectF(room).adjusted(inset, inset, -inset, -inset), radius, radius)


def centred(painter: QPainter, room: QRect, text: str, font: QFont, colour: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = QFontMetrics(font).elidedText(text, _ELLIPSIS, room.width())
    painter.drawText(room, Qt.AlignmentFlag.AlignCenter, shown)


def initial(painter: QPainter, room: QRect, name: str, colour: QColor) -> None:
    """The tile that stands for a fighter."""
    box(painter, room, room.height() / 5, colour)
    letter = next((each for each in name if each.isalnum()), "?").upper()
    centred(painter, room, letter, theme.font(room.height() * 9 // 20, bold=True), "white")
