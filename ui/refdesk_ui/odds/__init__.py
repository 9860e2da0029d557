"""Odds and the autopilot on the board, and the Matchup window."""

from typing import TYPE_CHECKING

from refdesk_ui import lazy

if TYPE_CHECKING:
    from refdesk_ui.odds import matchup as matchup
else:
    __getattr__ = lazy.modules_of(__name__)
