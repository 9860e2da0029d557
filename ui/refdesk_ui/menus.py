"""The commands of the File, Tools and Help menus that open a dialog, and need only the desk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from refdesk import __version__
from refdesk_ui import exporting, importing, odds
from refdesk_ui.desk import Desk
from refdesk_ui.widgets.controls import action

_ABOUT = f"RefDesk {__version__}\nA referee's desk for stat battles in role-playing games."


class Command(Struct, frozen=True):
    text: str
    run: Callable[[Desk], object]
    keys: str | QKeySequence.StandardKey = ""


def _choose(desk: Desk, title: str, folder_key: str, kind: str) -> Path | None:
    folder = str(desk.preferences.value(folder_key, str(Path.home())))
    chosen, _ = QFileDialog.getOpenFileName(desk.window, title, folder, f"{kind};;Any file (*)")
    return Path(chosen) if chosen else None


def _take_over(desk: Desk) -> None:
    if path := _choose(desk, "Take over", "import/folder", importing.transfers.HANDOVER_FILES):
        importing.transfers.TakeOverDialog(desk, path).open()


def _check_record(desk: Desk) -> None:
    if path := _choose(desk, "Check a fight record", "export/folder", "Fight record (*.json)"):
        exporting.record_dialog.RecordDialog(desk, path).open()


def _read(page: str, desk: Desk) -> None:
    from refdesk_ui.manual import Manual

    Manual(desk.window, page).show()


IMPORTING = (
    Command("&Import sheets…", lambda d: importing.dialog.import_sheets(d), "Ctrl+I"),
    Command("&Undo an import…", lambda d: importing.transfers.UndoDialog(d).open()),
    Command("Export the roster as CS&V…", lambda d: importing.transfers.CsvDialog(d).open()),
    Command(
        "&Hand over fighters or a fight…", lambda d: importing.transfers.HandOverDialog(d).open()
    ),
    Command("&Take over…", _take_over),
)
EXPORTING = (
    Command("&Export the roster…", lambda d: exporting.commands.export_roster(d)),
    Command("Export a blan&k sheet…", lambda d: exporting.commands.export_blank_sheet(d)),
    Command("&Check a fight record…", _check_record),
)
TOOLS = (
    Command("Describe a &forum…", lambda d: exporting.forum_dialog.ForumDialog(d).open()),
    Command("&Matchup…", lambda d: odds.matchup.MatchupWindow(d).show()),
)
HELP = (
    Command("&Manual", partial(_read, "README.md"), QKeySequence.StandardKey.HelpContents),
    Command("&Keyboard", partial(_read, "keyboard.md")),
    Command("&About RefDesk", lambda d: QMessageBox.about(d.window, "About RefDesk", _ABOUT)),
)


def offer(desk: Desk, menu: QMenu, commands: tuple[Command, ...]) -> None:
    assert desk.window is not None
    for each in commands:
        run = partial(desk.attempt, partial(each.run, desk))
        menu.addAction(action(desk.window, each.text, run, each.keys))
