"""Choosing a league's file: a new one, another one, or a backup of one that will not open."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QWidget

from refdesk.errors import InputError
from refdesk.league import DamagedLeague, League, LeagueError
from refdesk.league.backups import last_good, restore
from refdesk.league.calendar import long_date
from refdesk.league.league import SUFFIX
from refdesk.league.sample import add_samples
from refdesk_ui.league.settings import local_zone
from refdesk_ui.lock import LockedLeague
from refdesk_ui.widgets.asking import line
from refdesk_ui.widgets.controls import button
from refdesk_ui.widgets.dialog import FormDialog
from refdesk_ui.widgets.layout import STRETCH, column, row
from refdesk_ui.widgets.notice import Notice
from refdesk_ui.widgets.text import label


def choose_league(parent: QWidget | None, folder: Path) -> Path | None:
    kinds = f"RefDesk league (*{SUFFIX});;Any file (*)"
    chosen, _ = QFileDialog.getOpenFileName(parent, "Open a league", str(folder), kinds)
    return Path(chosen) if chosen else None


class NewLeagueDialog(FormDialog):
    def __init__(self, parent: QWidget, folder: Path, made: Callable[[Path], object]) -> None:
        about = "A league is one file, with its own fighters, fights and rulings for any games."
        super().__init__(parent, "New league", "Create", about)
        self._made = made
        self.name, self.folder = line("Name"), line("Folder", str(folder))
        self.samples = QCheckBox("Start with the sample fighters")
        self.ask("Name", self.name)
        self.ask("Folder", row(self.folder, button("Browse…", self._browse)))
        self.body.addWidget(self.samples)

    def submit(self) -> None:
        name = " ".join(self.name.text().split())
        stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "", name).strip(" .")[:60]
        if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem):  # devices, on Windows
            stem += " league"
        if not stem or not self.folder.text().strip():
            raise InputError("Give the league a name and a folder.")
        path = Path(self.folder.text().strip()).expanduser() / f"{stem}{SUFFIX}"
        if path.exists():
            raise InputError(f"{path} already exists. Choose another name, or open that one.")
        with League(path) as league, league.together():
            league.settings.put("name", name)
            league.calendar.set_zone(local_zone())
            if self.samples.isChecked():
                add_samples(league)
        self._made(path)

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "Folder", self.folder.text()):
            self.folder.setText(chosen)


class RecoveryDialog(QDialog):
    """Says why a league will not open. `chosen` is the one to try next, if any."""

    def __init__(self, path: Path, error: LeagueError, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("This league can't be opened")
        self.setMinimumWidth(560)
        self.chosen: Path | None = None
        self._path = path
        self._backup = last_good(path) if isinstance(error, DamagedLeague) else None
        self.advice = label(self._advice(error), wrap=True)
        self.notice = Notice()
        self.restore_button = button("Restore the backup", self._restore, "primary")
        self.retry_button = button("Try again", lambda: self._choose(path))
        other = button("Open another…", lambda: self._choose(choose_league(self, path.parent)))
        new = button("New league…", lambda: NewLeagueDialog(self, path.parent, self._choose).open())
        close = button("Close", self.reject)
        buttons = row(other, new, STRETCH, close, self.retry_button, self.restore_button)
        cause = label(str(error), "strong", wrap=True)
        self.setLayout(column(cause, self.advice, self.notice, buttons, gap=12, margin=18))
        self.restore_button.setVisible(self._backup is not None)
        self.retry_button.setVisible(self._backup is None)
        (self.restore_button if self._backup else self.retry_button).setDefault(True)

    def _advice(self, error: LeagueError) -> str:
        if self._backup is None:
            return "No good backup of it was found." if isinstance(error, DamagedLeague) else ""
        at = self._backup.at.astimezone()
        return (
            f"The last good backup is from {long_date(at)} at {at:%H:%M}. Restoring it makes a new "
            "file beside this one, which is left as it is."
        )

    def _restore(self) -> None:
        if self._backup:
            with self.notice.catching():
                self._choose(restore(self._path, self._backup))

    def _choose(self, path: Path | None) -> None:
        if path is not None:
            self.chosen = path
            self.accept()


def recover(path: Path, error: LeagueError, parent: QWidget | None = None) -> Path | None:
    """Ask what to do about a league that will not open. Gives the one to open in its place."""
    dialog = RecoveryDialog(path, error, parent)
    dialog.exec()
    dialog.deleteLater()
    return dialog.chosen


def open_instead(path: Path, error: LeagueError, parent: QWidget | None = None) -> League | None:
    """Keep asking, until a league opens or the referee gives up."""
    while chosen := recover(path, error, parent):
        try:
            return LockedLeague(chosen)
        except LeagueError as failure:
            path, error = chosen, failure
    return None
