"""The Roster screen."""

from functools import partial

from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QStackedWidget, QTableView

from refdesk.errors import InputError
from refdesk.league import Change, Topic
from refdesk.league.sample import add_samples
from refdesk.rules.model import Ruleset
from refdesk.rules.sheet import read_sheet
from refdesk_ui import importing, theme
from refdesk_ui.desk import Desk
from refdesk_ui.fights.new_fight import NewFightDialog
from refdesk_ui.roster.editor import SheetEditor
from refdesk_ui.roster.model import RosterModel
from refdesk_ui.widgets.controls import Picker, action, as_list, button
from refdesk_ui.widgets.layout import STRETCH, Empty, Panel, clear, holding, row, split
from refdesk_ui.widgets.text import label, literal


class RosterScreen(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._league = desk, desk.league
        self.editor: SheetEditor | None = None
        self._is_loading = False
        self._beside = row()
        self._roster = holding(
            row(
                split(desk.preferences, "roster", (self._list(), 3), (holding(self._beside), 8)),
                margin=theme.GAP,
            )
        )
        self.addWidget(self._roster)
        self._welcome = self._first_start()
        self.addWidget(self._welcome)
        action(self, "Search", self.search.setFocus, QKeySequence.StandardKey.Find)
        desk.changed.connect(self._changed)
        self._load()

    def selected(self) -> list[int]:
        """In the order in which they were picked, since the first is the challenger."""
        return [self.model.ids[index.row()] for index in self.table.selectionModel().selectedRows()]

    def show_fighter(self, id_: int) -> None:
        if id_ not in self.model.ids:
            self.search.clear()
            self.game.pick("")
        if id_ in self.model.ids:
            self.table.selectRow(self.model.ids.index(id_))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.editor:
            self.editor.save()
        super().closeEvent(event)

    def _list(self) -> Panel:
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search")
        self.search.setAccessibleName("Search the roster")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._load)
        games = self._league.games.playable()
        self.game = Picker(
            "Game", [("All games", ""), *((rules.name, rules.id) for rules in games)]
        )
        self.game.currentIndexChanged.connect(self._load)
        self.model = RosterModel(self._league, self)
        self.table = QTableView()
        self.table.setModel(self.model)
        as_list(self.table, "Fighters")
        self.table.horizontalHeader().setResizeContentsPrecision(30)
        self.table.selectionModel().currentRowChanged.connect(self._edit_current)
        self._count = label(role="muted")
        self.new_button = button("New ▾")
        self.new_button.setMenu(self._game_menu())
        self.fight_button = button("Start a fight…", self._start_fight, "primary")
        panel = Panel("Roster")
        panel.header.addStretch()
        panel.header.addWidget(self._count)
        panel.body.addLayout(row(self.search, self.game))
        panel.body.addWidget(self.table, 1)
        import_ = button("Import…", lambda: importing.import_sheets(self._desk))
        panel.body.addLayout(row(self.new_button, import_, STRETCH, self.fight_button, gap=6))
        return panel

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

    def _changed(self, change: Change) -> None:
        if change.topic is Topic.ROSTER and self._desk.league is self._league:
            self._load()

    def _load(self) -> None:
        picked = self.selected()
        editing = [self.editor.id] if self.editor else []
        self._is_loading = True
        self.model.load(self.search.text(), str(self.game.picked))
        ids = self.model.ids
        for id_ in [id_ for id_ in picked or editing if id_ in ids][:1] or (
            [] if editing else ids[:1]
        ):
            self.table.selectRow(ids.index(id_))
        self._is_loading = False
        self.table.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        self.table.setColumnWidth(0, max(110, min(self.table.columnWidth(0), 170)))
        self._count.setText(f"{len(ids):,} fighter{'' if len(ids) == 1 else 's'}")
        is_empty = not ids and not self._league.roster.ids()
        self.setCurrentWidget(self._welcome if is_empty else self._roster)
        self._edit_current()

    def _edit_current(self) -> None:
        place = self.table.currentIndex().row()
        if (
            self._is_loading
            or place < 0
            or (self.editor and self.editor.id == self.model.ids[place])
        ):
            return
        id_, old, self.editor = self.model.ids[place], self.editor, None
        self._is_loading = True
        if old:
            old.save()
        self._is_loading = False
        clear(self._beside)
        try:
            self.editor = SheetEditor(self._desk, self._league.roster.get(id_))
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
        picked = self.selected()
        if self.editor:
            self.editor.save()
        NewFightDialog(self._desk, picked).open()
