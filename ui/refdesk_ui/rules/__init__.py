"""Entry points that the window imports."""

from PySide6.QtWidgets import QWidget


def RulesScreen(*_: object) -> QWidget:
    return QWidget()
