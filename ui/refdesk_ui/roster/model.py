"""The roster as a table. It holds only ids, and reads fighters as they come into view."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from refdesk.league import League
from refdesk_ui.roster.columns import Columns

Index = QModelIndex | QPersistentModelIndex

_PAGE = 40
_TOP = QModelIndex()


class RosterModel(QAbstractTableModel):
    def __init__(self, league: League, parent: QObject) -> None:
        super().__init__(parent)
        self._league = league
        self.ids: list[int] = []
        self.columns = Columns(league, "", {})
        self._rows: dict[int, list[str]] = {}

    def load(self, ids: list[int], columns: Columns) -> None:
        self.beginResetModel()
        self.ids, self.columns, self._rows = ids, columns, {}
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_heading = (
            role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        )
        return "".join(self.columns.headings[section : section + 1]) if is_heading else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        id_ = self.ids[index.row()]
        if id_ not in self._rows:
            page = self._league.roster.members(self.ids[index.row() : index.row() + _PAGE])
            self._rows |= {member.id: self.columns.texts(member) for member in page}
        return "".join(self._rows.get(id_, [])[index.column() : index.column() + 1])
