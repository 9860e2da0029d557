"""The Roster screen: the list of fighters, and the editor of the current one beside it."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QStackedWidget

from refdesk.errors import InputError
from refdesk.league.sample import add_samples
from refdesk.rules.model import Ruleset
from refdesk.rules.sheet import read_sheet
from refdesk_ui import importing, theme
from refdesk_ui.desk import Desk
from refdesk_ui.fights.new_fight import NewFightDialog
from refdesk_ui.roster.bulk import BulkMenu
from refdesk_ui.roster.editor import SheetEditor
from refdesk_ui.roster.fighter_list import FighterList
from refdesk_ui.widgets.controls import action, button
from refdesk_ui.widgets.layout import Empty, clear, holding, row, split
from refdesk_ui.widgets.notice import Notice
from refdesk_ui.widgets.text import literal


class RosterScreen(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._league = desk, desk.league
        self.editor: SheetEditor | None = None
        self.list = FighterList(desk)
        self.search, self.game = self.list.search, self.list.game
        self.table, self.model = self.list.table, self.list.model
        self.notice = Notice()
        self._add_commands()
        self._beside = row()
        parts = split(desk.preferences, "roster", (self.list, 3), (holding(self._beside), 8))
        self._roster = holding(row(parts, margin=theme.GAP))
        self.addWidget(self._roster)
        self._welcome = self._first_start()
        self.addWidget(self._welcome)
        action(self, "Search", self.search.setFocus, QKeySequence.StandardKey.Find)
        self.list.moved.connect(self._edit_current)
        self.list.load()

    def selected(self) -> list[int]:
        return self.list.selected()

    def show_fighter(self, id_: int) -> None:
        self.list.show_fighter(id_)

    def save(self) -> None:
        if self.editor:
            self.editor.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save()
        super().closeEvent(event)

    def _add_commands(self) -> None:
        self.new_button = button("New ▾")
        self.new_button.setMenu(self._game_menu())
        self.bulk = BulkMenu(self, self._desk)
        self.bulk_button = button("Selected ▾")
        self.bulk_button.setMenu(self.bulk)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._offer_bulk)
        self.fight_button = button("Start a fight…", self._start_fight, "primary")
        import_ = button("Import…", lambda: importing.import_sheets(self._desk))
        self.list.body.addWidget(self.notice)
        self.list.body.addLayout(row(self.new_button, import_, self.bulk_button, gap=6))
        self.list.body.addWidget(self.fight_button)

    def _offer_bulk(self, at: QPoint) -> None:
        self.bulk.popup(self.table.viewport().mapToGlobal(at))

    def _game_menu(self) -> QMenu:
        menu = QMenu(self)

        def fill() -> None:
            menu.clear()
            for rules in self._league.games.playable():
                menu.addAction(literal(rules.name), partial(self._new_fighter, rules))

        menu.aboutToShow.connect(fill)
        return menu

    def _first_start(self) -> Empty:
        self.sample_button = button(
            "Use the sample league", lambda: add_samples(self._league), "primary"
        )
        new = button("New fighter ▾")
        new.setMenu(self._game_menu())
        advice = "This league has no fighters yet. The sample has ready ones for every game."
        import_ = button("Import sheets…", lambda: importing.import_sheets(self._desk))
        return Empty("Welcome to RefDesk", advice, self.sample_button, new, import_)

    def _edit_current(self) -> None:
        roster, id_ = self._league.roster, self.list.current
        has_fighters = self.model.ids or roster.ids() or roster.ids(archived=True)
        self.setCurrentWidget(self._roster if has_fighters else self._welcome)
        if self.editor and self.editor.id == id_ and self.editor.has_current_rules():
            return
        self.save()
        self.editor = None
        clear(self._beside)
        if id_ is None:
            self._beside.addWidget(Empty("Nobody is listed", "Change the search or the filters."))
            return
        try:
            self.editor = SheetEditor(self._desk, roster.get(id_))
        except InputError as error:
            self._beside.addWidget(Empty("This sheet can't be shown", str(error)))
        else:
            self._beside.addWidget(self.editor)

    def _new_fighter(self, rules: Ruleset) -> None:
        self.show_fighter(self._league.roster.add(rules, "New fighter", read_sheet(rules, {})))
        if self.editor:
            self.editor.name.setFocus()
            self.editor.name.selectAll()

    def _start_fight(self) -> None:
        self.save()
        NewFightDialog(self._desk, self.selected()).open()
