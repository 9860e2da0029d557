"""The Rules screen: each game's rulebook, a calculator for its formulas, and the editor."""

from typing import TYPE_CHECKING

from refdesk_ui.rules.watcher import Watcher

if TYPE_CHECKING:
    from refdesk_ui.main_window import MainWindow


def install(window: "MainWindow") -> None:
    """Pick up edits made elsewhere, whether or not the Rules screen has been opened."""
    Watcher.of(window.desk)
