"""The menus' commands for exporting."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from refdesk.errors import RefDeskError
from refdesk_ui.desk import Desk
from refdesk_ui.exporting.commands import export_blank_sheet, export_roster
from refdesk_ui.exporting.forum_dialog import ForumDialog
from refdesk_ui.exporting.record_dialog import RecordDialog
from refdesk_ui.widgets.controls import action

if TYPE_CHECKING:
    from refdesk_ui.main_window import MainWindow


def install(window: "MainWindow") -> None:
    commands: tuple[tuple[str, str, Callable[[Desk], object]], ...] = (
        ("File", "&Export the roster…", export_roster),
        ("File", "Export a blan&k sheet…", export_blank_sheet),
        ("File", "&Check a fight record…", _check_record),
        ("Tools", "Describe a &forum…", lambda desk: ForumDialog(desk).open()),
    )
    for menu, text, command in commands:
        window.menus[menu].addAction(action(window, text, partial(_run, command, window.desk)))


def _run(command: Callable[[Desk], object], desk: Desk) -> None:
    try:
        command(desk)
    except RefDeskError as error:
        desk.notify(str(error))


def _check_record(desk: Desk) -> None:
    folder = str(desk.preferences.value("export/folder", str(Path.home())))
    kinds = "Fight record (*.json);;Any file (*)"
    chosen, _ = QFileDialog.getOpenFileName(desk.window, "Check a fight record", folder, kinds)
    if chosen:
        RecordDialog(desk, Path(chosen)).open()
