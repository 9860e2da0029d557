"""Entry points that the window imports."""

from PySide6.QtWidgets import QWidget


def install(*_: object) -> None:
    return None


def attach(*_: object) -> None:
    return None
