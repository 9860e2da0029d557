"""The fighters' cards, and the tracks of what lies between them, such as range."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from refdesk.fight.cards import Bar, Card, Track, cards, tracks
from refdesk.fight.events import Changed
from refdesk.fight.questions import listed, question
from refdesk.fight.state import State
from refdesk.formula.numbers import Number, show_number
from refdesk_ui import theme
from refdesk_ui.widgets.flow import Columns
from refdesk_ui.widgets.layout import column, holding
from refdesk_ui.widgets.painting import box, centred, initial, width_of, write
from refdesk_ui.widgets.text import clipped, tip

_MARGIN, _BAR_ROW, _CHIP = 12, 19, 20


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
                self._paint_bar(
                    painter,
                    QRect(_MARGIN, top, self.width() - 2 * _MARGIN, _BAR_ROW - 2),
                    bar,
                    place,
                )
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
            box(painter, pill, 9.5, c.chip if is_out else "#1a8546" if card.standing else c.button)
            centred(painter, pill, badge, theme.font(12), c.text if is_out else "white")
            right -= width + 6
        name = QRect(left, top, right - left, tile if self._is_compact else 20)
        write(
            painter, name, card.name, theme.font(14 if self._is_compact else 16, bold=True), c.text
        )
        if not self._is_compact:
            write(painter, line, card.line, theme.font(12), c.muted)

    def _paint_bar(self, painter: QPainter, room: QRect, bar: Bar, place: int) -> None:
        c, font, bold, bars = theme.colours(), theme.font(), theme.font(bold=True), self.card.bars
        labels = min(room.width() // 3, max(width_of(each.label, font) for each in bars))
        figures = min(
            room.width() // 2,
            max(width_of(f"{show_number(e.most)} / " * 2, bold) for e in bars) - 8,
        )
        write(
            painter, QRect(room.left(), room.top(), labels, room.height()), bar.label, font, c.text
        )
        numbers = QRect(room.right() - figures, room.top(), figures + 1, room.height())
        taken = write(painter, numbers, f" / {show_number(bar.most)}", font, c.text, right=True)
        write(
            painter,
            numbers.adjusted(0, 0, -taken, 0),
            show_number(bar.value),
            bold,
            c.text,
            right=True,
        )
        groove = QRectF(
            room.left() + labels + 10,
            room.center().y() - 3,
            room.width() - labels - figures - 18,
            8,
        )
        box(painter, groove, 4, c.track)
        if not bar.most:
            return
        share = bar.value / bar.most
        health = "#33a566" if share > 0.5 else "#d9932b" if share > 0.2 else "#d4493e"
        fill = QColor("#4f7fe3" if place else health)
        after = self._previews.get(bar.id, bar.value)
        ghost = QColor("#e98b82") if after < bar.value and not place else fill.lighter(140)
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


class TrackView(QWidget):
    """A scale with its present step marked."""

    def __init__(self) -> None:
        super().__init__()
        self.track = Track("", "", "", (), (), False)

    def show_track(self, track: Track) -> None:
        self.track = track
        self.setAccessibleName(str(track))
        self.setToolTip(tip(str(track)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(240, 30)

    def paintEvent(self, _: QPaintEvent) -> None:
        c, track, font = theme.colours(), self.track, theme.font(12)
        name = (
            " – ".join(clipped(each, 9) for each in track.between)
            if track.between and track.is_one_of_many
            else track.label
        )
        steps = track.scale or (track.value,)
        with QPainter(self) as painter:
            box(painter, self.rect(), 8, c.panel, c.border)
            needed = len(steps) * (max(width_of(step, font) for step in steps) + 14)
            room = self.rect().adjusted(_MARGIN, 0, -needed - 12, 0)
            left = _MARGIN + write(painter, room, name, font, c.muted) + 10
            width = (self.width() - left - 2) // len(steps)
            for place, step in enumerate(steps):
                cell, is_here = QRect(left + place * width, 5, width - 3, 20), step == track.value
                box(painter, cell, 5, c.button if is_here else c.inset)
                centred(
                    painter,
                    cell,
                    step,
                    theme.font(12, bold=is_here),
                    "white" if is_here else c.muted,
                )


class CardsView(QScrollArea):
    """As tall as its cards, up to a share of the board. Past that, it scrolls."""

    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[FighterCard] = []
        self.tracks: list[TrackView] = []
        self._cards, self._tracks = Columns(236, 10, fills=True), Columns(260, 6, fills=True)
        self._content = holding(column(self._cards, self._tracks, gap=6))
        self.setWidget(self._content)
        self.setWidgetResizable(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_state(self, state: State) -> None:
        asked, shown, between = question(state), cards(state), tracks(state)
        if len(between) > 3:  # too many pairs to show: keep those of whoever is next
            next_ = asked.who[0].name if asked.who else ""
            between = [each for each in between if not each.between or next_ in each.between]
        while len(self.cards) < len(shown):
            self.cards.append(FighterCard())
            self.cards[-1].clicked.connect(self.clicked)
            self._cards.addWidget(self.cards[-1])
        while len(self.tracks) < len(between):
            self.tracks.append(TrackView())
            self._tracks.addWidget(self.tracks[-1])
        for widgets, count in ((self.cards, len(shown)), (self.tracks, len(between))):
            for place, widget in enumerate(widgets):
                widget.setVisible(place < count)
        seats = {who.seat for who in asked.who}
        for view, card in zip(self.cards, shown, strict=False):
            badge = f"To {asked.asking.value}" if card.seat in seats else ""
            view.show_card(card, badge, compact=len(shown) > 3)
        for track_view, track in zip(self.tracks, between, strict=False):
            track_view.show_track(track)
        self.fit()

    def preview(self, changes: Sequence[Changed]) -> None:
        for view in self.cards:
            mine = (change for change in changes if change.owner.seat == view.card.seat)
            view.preview({c.key: c.after for c in mine if isinstance(c.after, Number)})

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def sizeHint(self) -> QSize:
        return QSize(300, self.maximumHeight())

    def fit(self) -> None:
        width = self.viewport().width()
        between = self._tracks.heightForWidth(width)
        needed = self._cards.heightForWidth(width) + (between + 6 if between else 0)
        height = min(needed, max(150, self.window().height() * 36 // 100))
        self.setMaximumHeight(height)
        self.setMinimumHeight(min(height, self.window().height() * 26 // 100))
