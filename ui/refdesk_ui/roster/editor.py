"""The sheet editor. There is nothing to save: each pause in typing stores what is there."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QHideEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QTabWidget, QWidget

from refdesk.errors import InputError
from refdesk.league import Change, Topic
from refdesk.league.roster import Member
from refdesk.rules.model import Ruleset
from refdesk.rules.review import Review
from refdesk.rules.sheet import Sheet, read_sheet
from refdesk_ui import exporting
from refdesk_ui.desk import Desk
from refdesk_ui.roster.history import HistoryView
from refdesk_ui.roster.profile import Portrait, ProfileForm, read_portrait
from refdesk_ui.roster.review_pane import ReviewPane
from refdesk_ui.roster.sheet_form import SheetForm
from refdesk_ui.roster.spending import SpendDialog
from refdesk_ui.widgets.controls import button
from refdesk_ui.widgets.layout import STRETCH, Panel, column, row, scrolling, split
from refdesk_ui.widgets.notice import Notice
from refdesk_ui.widgets.text import Elided

_PAUSE_MS = 500


class SheetEditor(QWidget):
    """For the fighters of one game, one at a time. Call `show_fighter` before showing it."""

    def __init__(self, desk: Desk, rules: Ruleset, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk, self._league, self.rules = desk, desk.league, rules
        self.id, self._stored = 0, read_sheet(rules, {})
        self.name = QLineEdit()
        self.name.setProperty("role", "title")
        self.name.setAccessibleName("Name")
        self._summary = Elided(role="muted")
        self._summary.setIndent(4)
        self.notice = Notice()
        self.export_button = button("Export…", self._export)
        self.spend_button = button("Spend points…", self._spend)
        self.portrait = Portrait(44)
        self.form = SheetForm(rules, self._stored)
        self.profile = ProfileForm(self._choose_portrait, lambda: self._set_portrait(None))
        self.history = HistoryView(desk, rules)
        self.review = ReviewPane()
        self.tabs = QTabWidget()
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._lay_out()
        for edited in (self.name.textEdited, self.form.edited, self.profile.edited):
            edited.connect(self._edited)
        self._timer.timeout.connect(self._store)
        self.tabs.currentChanged.connect(self._turn_page)
        desk.changed.connect(self._changed)

    def show_fighter(self, member: Member) -> None:
        """Raises `InputError` if their sheet can't be read."""
        self.save()
        self._stored, self.id = member.sheet(self.rules), member.id
        self.notice.clear()
        self.name.setText(member.name)
        self.name.setCursorPosition(0)
        self._show_profile(member)
        self.history.show_fighter(member.id)
        self._show_stored()

    def has_current_rules(self) -> bool:
        try:
            return self._league.games.rules(self.rules.id) is self.rules
        except InputError:
            return False

    def save(self) -> None:
        """Store whatever has been typed and not yet stored."""
        if self._timer.isActive():
            self._timer.stop()
            self._store()

    def _store(self) -> None:
        member = self._league.roster.find(self.id)
        if member is None:
            return
        sheet, before = self.form.sheet(), self._stored
        with self.notice.catching():
            self.profile.save(self._league.roster, member)
            if sheet != before or _order(sheet) != _order(before):
                self._stored = sheet
                try:
                    self._league.roster.save_sheet(self.id, self.rules, sheet)
                except InputError:
                    self._stored = before
                    raise
            if self.name.text().strip() != member.name:
                self._league.roster.describe(self.id, name=self.name.text())

    def hideEvent(self, event: QHideEvent) -> None:
        self.save()
        super().hideEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        """From the outside in, since Qt styles a widget afresh at each change of an ancestor."""
        panel, page = Panel(), QWidget()
        self.setLayout(row(split(self._desk.preferences, "sheet", (panel, 7), (self.review, 3))))
        heading = column(self.name, self._summary, gap=0)
        panel.body.addLayout(row(self.portrait, heading, self.spend_button, self.export_button))
        self.spend_button.setVisible(bool(self.rules.between.spending))
        panel.body.addWidget(self.notice)
        panel.body.addWidget(self.tabs, 1)
        self.tabs.addTab(scrolling(page), "Sheet")
        self.tabs.addTab(self.profile, "Profile")
        self.tabs.addTab(self.history, "History")
        page.setLayout(column(self.form, STRETCH))
        page.setContentsMargins(0, 6, 6, 0)

    def _show_stored(self) -> None:
        self.form.show_sheet(self._stored)
        self._reconsider()

    def _show_profile(self, member: Member) -> None:
        picture = self._league.roster.portrait(self.id)
        self.portrait.show_fighter(member, picture)
        self.profile.show_fighter(member, picture)

    def _turn_page(self) -> None:
        self.save()

    def _edited(self) -> None:
        self._timer.start()
        self._reconsider()

    def _reconsider(self) -> None:
        rulings = self._league.settings.rulings(self.rules)
        review = Review.of(self.rules, self.form.sheet(), self.name.text(), rulings)
        self.review.show_review(review)
        summary = review.fill(self.rules.display.summary)
        self._summary.setText(" · ".join(filter(None, (self.rules.name, summary))))

    def _changed(self, change: Change) -> None:
        """Follow a change made elsewhere, such as an award."""
        if self._desk.league is not self._league or not self.has_current_rules():
            return  # the screen is about to replace this editor
        if change.topic is Topic.SETTINGS:
            self._reconsider()
        is_mine = change.topic is Topic.ROSTER and change.id in (None, self.id)
        if is_mine and (member := self._league.roster.find(self.id)):
            self._show_profile(member)
            self.history.refresh()
            if (sheet := member.sheet(self.rules)) != self._stored:
                self._stored = sheet
                self._show_stored()

    def _spend(self) -> None:
        self.save()
        SpendDialog(self, self._league, self.rules, self.id).open()

    def _choose_portrait(self) -> None:
        kinds = "Pictures (*.png *.jpg *.jpeg *.gif *.bmp *.webp);;Any file (*)"
        chosen, _ = QFileDialog.getOpenFileName(self, "Choose a portrait", str(Path.home()), kinds)
        if chosen:
            self._set_portrait(Path(chosen))

    def _set_portrait(self, path: Path | None) -> None:
        with self.notice.catching():
            self._league.roster.set_portrait(self.id, read_portrait(path) if path else None)

    def _export(self) -> None:
        self.save()
        exporting.commands.export_sheets(self._desk, [self.id])


def _order(sheet: Sheet) -> list[str]:
    return [name for items in sheet.lists.values() for name in items]
