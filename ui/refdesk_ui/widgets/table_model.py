"""What every read-only table's model has in common."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex

TOP = QModelIndex()
"""The parent of every row."""


class TextTable(QAbstractTableModel):
    """Set `headings`, and give `count` and `texts`."""

    headings: Sequence[str] = ()

    def count(self) -> int:
        raise NotImplementedError

    def texts(self, row: int) -> Sequence[str]:
        """Cells that it leaves off the end are empty."""
        raise NotImplementedError

    def text(self, index: Index) -> str:
        return _nth(self.texts(index.row()), index.column())

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self.count()

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_text = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return _nth(self.headings, section) if is_text else None

    def data(self, index: Index, role: int = 0) -> object:
        return self.text(index) if role == Qt.ItemDataRole.DisplayRole else None


def _nth(texts: Sequence[str], place: int) -> str:
    return texts[place] if 0 <= place < len(texts) else ""
