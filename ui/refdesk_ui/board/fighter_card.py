"""A fighter's card: their name, their bars, and a chip for each counter and status."""

from PySide6.QtCore import QRect, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from refdesk.fight.cards import Bar, Card
from refdesk.fight.questions import listed
from refdesk.formula.numbers import Number, show_number
from refdesk_ui import theme
from refdesk_ui.widgets.painting import box, centred, initial, width_of, write
from refdesk_ui.widgets.text import tip

_MARGIN, _BAR_ROW, _CHIP = 12, 19, 20
_WELL, _HURT, _FAILING = "#33a566", "#d9932b", "#d4493e"
_RESERVE, _AT_STAKE, _WON = "#4f7fe3", "#e98b82", "#1a8546"


class FighterCard(QWidget):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.card = Card(0, "", "", (), (), (), (), "")
        self.badge = ""
        self._is_compact = False
        self._previews: dict[str, Number] = {}

    def show_card(self, card: Card, badge: str, *, compact: bool) -> None:
        if (card, badge, compact) == (self.card, self.badge, self._is_compact):
            return
        height = self.heightForWidth(self.width())
        self.card, self.badge, self._is_compact = card, badge, compact
        facts = [card.line, card.standing or badge, *map(str, card.bars)]
        facts += [*card.counters, *card.statuses, *card.waiting]
        self.setAccessibleName(card.name)
        self.setAccessibleDescription("; ".join(filter(None, facts)))
        self.setToolTip(tip("\n".join(filter(None, [card.name, *facts]))))
        if self.heightForWidth(self.width()) != height or not self.isVisible():
            self.updateGeometry()
        self.update()

    def preview(self, values: dict[str, Number]) -> None:
        """Mark on the bars where a choice would leave them."""
        if values != self._previews:
            self._previews = values
            self.update()

    @property
    def _tile(self) -> int:
        return 24 if self._is_compact else 36

    @property
    def _bars_top(self) -> int:
        return self._tile + (13 if self._is_compact else 20)

    def heightForWidth(self, width: int) -> int:
        chips = self._chip_places(width)
        bottom = (
            chips[-1].bottom() if chips else self._bars_top + _BAR_ROW * len(self.card.bars) - 3
        )
        return bottom + (8 if self._is_compact else _MARGIN)

    def mousePressEvent(self, _: QMouseEvent) -> None:
        self.clicked.emit(self.card.seat)

    def paintEvent(self, _: QPaintEvent) -> None:
        c = theme.colours()
        with QPainter(self) as painter:
            box(painter, self.rect(), 8, c.panel, c.accent if self.badge else c.border)
            self._paint_heading(painter)
            for place, bar in enumerate(self.card.bars):
                top = self._bars_top + place * _BAR_ROW
                room = QRect(_MARGIN, top, self.width() - 2 * _MARGIN, _BAR_ROW - 2)
                self._paint_bar(painter, room, bar, is_vital=place == 0)
            for (text, fill), room in zip(
                self._chips(), self._chip_places(self.width()), strict=True
            ):
                box(painter, room, _CHIP / 2, fill)
                write(painter, room.adjusted(8, 0, -7, 0), text, theme.font(12), c.text)

    def _paint_heading(self, painter: QPainter) -> None:
        c, card, tile = theme.colours(), self.card, self._tile
        top = 8 if self._is_compact else _MARGIN
        is_out = bool(card.standing) and card.standing != "Winner"
        colour = QColor(c.faint) if is_out else theme.fighter_colour(card.seat)
        initial(painter, QRect(_MARGIN, top, tile, tile), card.name, colour)
        left, right = _MARGIN + tile + 9, self.width() - _MARGIN
        line = QRect(left, top + 20, right - left, 17)
        if badge := card.standing or self.badge:
            width = width_of(badge, theme.font(12)) + 18
            pill = QRect(right - width, top + (2 if self._is_compact else 0), width, 19)
            box(painter, pill, 9.5, c.chip if is_out else _WON if card.standing else c.button)
            centred(painter, pill, badge, theme.font(12), c.text if is_out else "white")
            right -= width + 6
        name = QRect(left, top, right - left, tile if self._is_compact else 20)
        write(
            painter, name, card.name, theme.font(14 if self._is_compact else 16, bold=True), c.text
        )
        if not self._is_compact:
            write(painter, line, card.line, theme.font(12), c.muted)

    def _paint_bar(self, painter: QPainter, room: QRect, bar: Bar, *, is_vital: bool) -> None:
        c, font, bold, bars = theme.colours(), theme.font(), theme.font(bold=True), self.card.bars
        labels = min(room.width() // 3, max(width_of(each.label, font) for each in bars))
        widest = max(width_of(f"{show_number(each.most)} / " * 2, bold) for each in bars)
        figures = min(room.width() // 2, widest - 8)
        write(painter, room.adjusted(0, 0, labels - room.width(), 0), bar.label, font, c.text)
        numbers = QRect(room.right() - figures, room.top(), figures + 1, room.height())
        taken = write(painter, numbers, f" / {show_number(bar.most)}", font, c.text, right=True)
        numbers.setRight(numbers.right() - taken)
        write(painter, numbers, show_number(bar.value), bold, c.text, right=True)
        length = room.width() - labels - figures - 18
        groove = QRectF(room.left() + labels + 10, room.center().y() - 3, length, 8)
        box(painter, groove, 4, c.track)
        if bar.most:
            self._fill(painter, groove, bar, is_vital=is_vital)

    def _fill(self, painter: QPainter, groove: QRectF, bar: Bar, *, is_vital: bool) -> None:
        """What the choice being previewed would add or take is paler."""
        share, after = bar.value / bar.most, self._previews.get(bar.id, bar.value)
        health = _WELL if share > 0.5 else _HURT if share > 0.2 else _FAILING
        fill = QColor(health if is_vital else _RESERVE)
        ghost = QColor(_AT_STAKE) if is_vital and after < bar.value else fill.lighter(140)
        for value, colour in ((max(bar.value, after), ghost), (min(bar.value, after), fill)):
            if value > 0:
                width = max(4.0, groove.width() * min(1.0, float(value / bar.most)))
                box(painter, QRectF(groove.left(), groove.top(), width, 8), 4, colour)

    def _chips(self) -> list[tuple[str, str]]:
        """In a crowd, only those who are being asked show their counters. The tooltip has all."""
        c, card = theme.colours(), self.card
        allies = [f"With {listed([*card.allies])}"] if card.allies else []
        kinds = (
            (allies, c.inset),
            (card.counters if self.badge or not self._is_compact else (), c.chip),
            (card.statuses, c.accent_wash),
            (card.waiting, c.warning_wash),
        )
        return [(text, fill) for texts, fill in kinds for text in texts]

    def _chip_places(self, width: int) -> list[QRect]:
        left, top = _MARGIN, self._bars_top + _BAR_ROW * len(self.card.bars) + 3
        places = []
        for text, _ in self._chips():
            needed = min(width - 2 * _MARGIN, width_of(text, theme.font(12)) + 16)
            if left + needed > width - _MARGIN:
                left, top = _MARGIN, top + _CHIP + 4
            places.append(QRect(left, top, needed, _CHIP))
            left += needed + 5
        return places
