"""Odds and the autopilot on the board, and the Matchup window."""

from typing import TYPE_CHECKING

from refdesk_ui.desk import Desk
from refdesk_ui.widgets.controls import action

if TYPE_CHECKING:
    from refdesk_ui.board.board import Board
    from refdesk_ui.main_window import MainWindow

# The parts are imported when first wanted, so that they add nothing to the window's start.


def attach(board: "Board") -> None:
    from refdesk_ui.odds.autopilot import BoardAutopilot
    from refdesk_ui.odds.on_board import BoardOdds

    BoardOdds(board)
    BoardAutopilot(board)


def install(window: "MainWindow") -> None:
    window.menus["Tools"].addAction(action(window, "&Matchup…", lambda: _open_matchup(window.desk)))


def _open_matchup(desk: Desk) -> None:
    from refdesk_ui.odds.matchup import MatchupWindow

    MatchupWindow(desk).show()
