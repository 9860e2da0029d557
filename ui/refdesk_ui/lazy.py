"""Lets a package import each of its modules when it is first named, so that the window starts soon.

    if TYPE_CHECKING:
        from refdesk_ui.importing import dialog as dialog
    else:
        __getattr__ = lazy.modules_of(__name__)

Elsewhere, `importing.dialog.import_sheets(desk)` is then type-checked, and free until it runs.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def modules_of(package: str) -> Callable[[str], ModuleType]:
    def module(name: str) -> ModuleType:
        if find_spec(f"{package}.{name}") is None:
            raise AttributeError(f"{package} has no module {name}")
        return import_module(f"{package}.{name}")

    return module
