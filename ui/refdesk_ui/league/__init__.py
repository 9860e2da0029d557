"""Running a league from the window: its screen, its files and backups, and results on a board."""

from refdesk_ui.league.files import recover
from refdesk_ui.league.keeper import install
from refdesk_ui.league.results import attach

__all__ = ["attach", "install", "recover"]
