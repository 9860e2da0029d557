"""The Fights screen: the list of fights, a tab for each open board, and starting a new one."""

from typing import TYPE_CHECKING

from refdesk_ui import lazy

if TYPE_CHECKING:
    from refdesk_ui.fights import new_fight as new_fight
else:
    __getattr__ = lazy.modules_of(__name__)
