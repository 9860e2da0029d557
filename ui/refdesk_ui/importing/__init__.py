"""Bringing things in from the window: sheets, pasted dice and posts, and handed-over fights."""

from typing import TYPE_CHECKING

from refdesk_ui import lazy

if TYPE_CHECKING:
    from refdesk_ui.importing import dialog as dialog
    from refdesk_ui.importing import transfers as transfers
else:
    __getattr__ = lazy.modules_of(__name__)
