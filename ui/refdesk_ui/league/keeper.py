"""Looks after whichever league is open: its menu items, its backups, and results that fall due."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QCoreApplication, QObject, QTimer
from PySide6.QtGui import QKeySequence

from refdesk.errors import RefDeskError
from refdesk.league import Change, LeagueError
from refdesk.league.backups import AUTOMATIC, Backup
from refdesk_ui import league
from refdesk_ui.widgets.controls import action
from refdesk_ui.widgets.jobs import Job
from refdesk_ui.widgets.text import literal

if TYPE_CHECKING:
    from refdesk_ui.league.screen import LeagueScreen
    from refdesk_ui.main_window import MainWindow

_RECENT = "league/recent"
_MOST_RECENT = 8
_ROUND_MS = 60_000


class Keeper(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._desk = window.desk
        self._league = window.desk.league
        self._changes = self._backed_up = 0
        menu = window.menus["File"]
        menu.addAction(action(window, "&New league…", self._new))
        menu.addAction(
            action(window, "&Open a league…", self._browse, QKeySequence.StandardKey.Open)
        )
        self.recent_menu = menu.addMenu("&Recent leagues")
        menu.addAction(action(window, "&Backups…", self._show_backups))
        menu.aboutToShow.connect(self._list_recent)
        self._desk.changed.connect(self._changed)
        self._desk.league_replaced.connect(self._adopt)
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self.leave)
        self.timer = QTimer(self, interval=_ROUND_MS)
        self.timer.timeout.connect(self._do_the_rounds)
        self.timer.start()
        self._remember()

    def open(self, path: Path | None) -> None:
        """The present league stays open unless another really does."""
        if path is None:
            return
        try:
            self._desk.open_league(path)
        except LeagueError as error:
            if other := league.files.open_instead(path, error, self._window):
                self._desk.use_league(other)

    def leave(self) -> None:
        """Back up what has changed since the last backup."""
        if self._changes > self._backed_up:
            try:
                self._league.backups.take(AUTOMATIC)
            except RefDeskError as error:
                print(error, file=sys.stderr)  # the window may already have gone
            self._backed_up = self._changes

    def _changed(self, _: Change) -> None:
        self._changes += 1

    def _adopt(self) -> None:
        self.leave()
        self._league = self._desk.league
        self._remember()

    def _do_the_rounds(self) -> None:
        for number in self._league.fights.release_due():
            self._desk.notify(f"The held result of fight {number} is now on the sheets.")
        if self._changes > self._backed_up:
            backups = self._league.backups
            done = partial(self._note_backup, self._changes)
            Job(self._window, lambda _: backups.take_if_due(), done, self._desk.notify)

    def _note_backup(self, changes: int, backup: Backup | None) -> None:
        if backup is not None:
            self._backed_up = max(self._backed_up, changes)

    def _recent(self) -> list[str]:
        try:
            stored = json.loads(str(self._desk.preferences.value(_RECENT, "[]")))
        except ValueError:
            return []
        return [str(each) for each in stored] if isinstance(stored, list) else []

    def _remember(self) -> None:
        paths = list(dict.fromkeys([str(self._league.path.resolve()), *self._recent()]))
        self._desk.preferences.setValue(_RECENT, json.dumps(paths[: _MOST_RECENT + 1]))

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in map(Path, self._recent()):
            if path != self._league.path.resolve() and path.is_file():
                text = literal(f"{path.stem}  ({path.parent})")
                self.recent_menu.addAction(text, partial(self.open, path))
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())

    def _new(self) -> None:
        league.files.NewLeagueDialog(
            self._window, self._league.path.resolve().parent, self.open
        ).open()

    def _browse(self) -> None:
        self.open(league.files.choose_league(self._window, self._league.path.parent))

    def _show_backups(self) -> None:
        cast("LeagueScreen", self._window.go_to("League")).go_to("Backups")
