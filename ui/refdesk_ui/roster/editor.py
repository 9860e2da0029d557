"""The sheet editor. There is nothing to save: each pause in typing stores what is there."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from refdesk.errors import InputError
from refdesk.league import Change, Topic
from refdesk.league.roster import Member
from refdesk.rules.review import Review
from refdesk.rules.sheet import Sheet
from refdesk_ui import exporting
from refdesk_ui.desk import Desk
from refdesk_ui.roster.review_pane import ReviewPane
from refdesk_ui.roster.sheet_form import SheetForm
from refdesk_ui.widgets.controls import button
from refdesk_ui.widgets.layout import STRETCH, Panel, column, holding, row, scrolling, split
from refdesk_ui.widgets.notice import Notice
from refdesk_ui.widgets.text import Elided

_PAUSE_MS = 500


class SheetEditor(QWidget):
    """For one fighter. Raises `InputError` if their game or their sheet can't be read."""

    def __init__(self, desk: Desk, member: Member) -> None:
        super().__init__()
        self._desk, self._league, self.id = desk, desk.league, member.id
        self._rules = desk.league.games.rules(member.game)
        self._stored = member.sheet(self._rules)
        self.name = QLineEdit(member.name)
        self.name.setProperty("role", "title")
        self.name.setAccessibleName("Name")
        self.name.textEdited.connect(self._edited)
        self._summary = Elided(role="muted")
        self._summary.setIndent(4)
        self.notice = Notice()
        self.export_button = button("Export…", self._export)
        self.review = ReviewPane()
        self._area = scrolling(QWidget())
        self._show(self._stored)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self.save)

        panel = Panel()
        panel.body.addLayout(row(column(self.name, self._summary, gap=0), self.export_button))
        panel.body.addWidget(self.notice)
        panel.body.addWidget(self._area, 1)
        self.setLayout(row(split(desk.preferences, "sheet", (panel, 7), (self.review, 3))))
        desk.changed.connect(self._changed)

    def save(self) -> None:
        """Store whatever has been typed and not yet stored."""
        if not self._timer.isActive() and self.sender() is not self._timer:
            return
        self._timer.stop()
        with self.notice.catching():
            if self.form.sheet() != self._stored or _order(self.form.sheet()) != _order(
                self._stored
            ):
                sheet, before = self.form.sheet(), self._stored
                self._stored = sheet
                try:
                    self._league.roster.save_sheet(self.id, self._rules, sheet)
                except InputError:
                    self._stored = before
                    raise
            if self.name.text().strip() != self._league.roster.get(self.id).name:
                self._league.roster.describe(self.id, name=self.name.text())

    def hideEvent(self, event: QHideEvent) -> None:
        self.save()
        super().hideEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save()
        super().closeEvent(event)

    def _show(self, sheet: Sheet) -> None:
        self.form = SheetForm(self._rules, sheet)
        self.form.edited.connect(self._edited)
        content = holding(column(self.form, STRETCH))
        content.setContentsMargins(0, 6, 6, 0)
        self._area.setWidget(content)
        self._reconsider()

    def _edited(self) -> None:
        self._timer.start()
        self._reconsider()

    def _reconsider(self) -> None:
        rulings = self._league.settings.rulings(self._rules)
        review = Review.of(self._rules, self.form.sheet(), self.name.text(), rulings)
        self.review.show_review(review)
        summary = review.fill(self._rules.display.summary)
        self._summary.setText(" · ".join(filter(None, (self._rules.name, summary))))

    def _changed(self, change: Change) -> None:
        """Follow a change made elsewhere, such as an award."""
        if change.topic is Topic.SETTINGS:
            self._reconsider()
        elif change.topic is Topic.ROSTER and change.id in (None, self.id):
            member = self._league.roster.find(self.id)
            if member and (sheet := member.sheet(self._rules)) != self._stored:
                self._stored = sheet
                self._show(sheet)

    def _export(self) -> None:
        self.save()
        exporting.export_sheets(self._desk, [self.id])


def _order(sheet: Sheet) -> list[str]:
    return [name for items in sheet.lists.values() for name in items]
