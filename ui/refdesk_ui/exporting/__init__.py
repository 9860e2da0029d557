"""Exporting from the window: the board's post, one dialog for any document, and fight records."""

from refdesk_ui.exporting.commands import export_document, export_fight, export_sheets
from refdesk_ui.exporting.menu import install

__all__ = ["export_document", "export_fight", "export_sheets", "install"]
