"""Entry points that the window imports."""

from PySide6.QtWidgets import QWidget


def import_sheets(*_: object) -> None:
    return None


def install(*_: object) -> None:
    return None


def attach(*_: object) -> None:
    return None
