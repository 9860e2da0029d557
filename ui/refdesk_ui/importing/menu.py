"""The File menu's commands for bringing things in, and files dropped on the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog

from refdesk.errors import RefDeskError
from refdesk.league import handover
from refdesk.league.league import SUFFIX as LEAGUE_SUFFIX
from refdesk_ui.desk import Desk
from refdesk_ui.importing import transfers
from refdesk_ui.importing.dialog import import_sheets
from refdesk_ui.importing.source_panel import files_in
from refdesk_ui.widgets.controls import action

if TYPE_CHECKING:
    from refdesk_ui.main_window import MainWindow


def install(window: "MainWindow") -> None:
    commands: tuple[tuple[str, Callable[[Desk], object], str], ...] = (
        ("&Import sheets…", import_sheets, "Ctrl+I"),
        ("&Undo an import…", lambda desk: transfers.UndoDialog(desk).open(), ""),
        ("Export the roster as CS&V…", lambda desk: transfers.CsvDialog(desk).open(), ""),
        ("&Hand over fighters or a fight…", lambda d: transfers.HandOverDialog(d).open(), ""),
        ("&Take over…", _choose_handover, ""),
    )
    for text, command, keys in commands:
        run = partial(_attempt, window.desk, command)
        window.menus["File"].addAction(action(window, text, run, keys))
    window.setAcceptDrops(True)
    window.installEventFilter(_Drops(window.desk))


def _attempt(desk: Desk, command: Callable[[Desk], object]) -> None:
    try:
        command(desk)
    except RefDeskError as error:
        desk.notify(str(error))


def _choose_handover(desk: Desk) -> None:
    folder = str(desk.preferences.value("import/folder", str(Path.home())))
    kinds = f"{transfers.HANDOVER_FILES};;Any file (*)"
    chosen, _ = QFileDialog.getOpenFileName(desk.window, "Take over", folder, kinds)
    if chosen:
        transfers.TakeOverDialog(desk, Path(chosen)).open()


def _open(files: list[Path], desk: Desk) -> None:
    sheets = []
    for path in files:
        if path.suffix.lower() == handover.SUFFIX:
            transfers.TakeOverDialog(desk, path).open()
        elif path.suffix.lower() == LEAGUE_SUFFIX and len(files) == 1:
            desk.open_league(path)
        else:
            sheets.append(path)
    if sheets:
        import_sheets(desk, sheets)


class _Drops(QObject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (files := files_in(event.mimeData())):
            return False
        event.acceptProposedAction()
        if event.type() is QEvent.Type.Drop:
            # The program that is dragging waits until this returns.
            QTimer.singleShot(0, self, partial(_attempt, self._desk, partial(_open, files)))
        return True
