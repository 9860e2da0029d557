"""Running a league from the window: its screen, its files and backups, and results on a board."""

from refdesk_ui.league.files import recover
from refdesk_ui.league.keeper import install
from refdesk_ui.league.results import attach
from refdesk_ui.league.screen import LeagueScreen

__all__ = ["LeagueScreen", "attach", "install", "recover"]
