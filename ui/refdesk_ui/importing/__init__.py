"""Bringing things in from the window: sheets, pasted dice and posts, and handed-over fights."""

from refdesk_ui.importing.dialog import import_sheets
from refdesk_ui.importing.menu import install
from refdesk_ui.importing.pasting import attach

__all__ = ["attach", "import_sheets", "install"]
