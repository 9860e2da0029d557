"""Exporting from the window: the board's post, one dialog for any document, and fight records."""

from typing import TYPE_CHECKING

from refdesk_ui import lazy

if TYPE_CHECKING:
    from refdesk_ui.exporting import commands as commands
    from refdesk_ui.exporting import forum_dialog as forum_dialog
    from refdesk_ui.exporting import record_dialog as record_dialog
else:
    __getattr__ = lazy.modules_of(__name__)
