"""The roster as a table. It holds only ids, and reads fighters as they come into view."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from refdesk.league import League
from refdesk_ui import theme
from refdesk_ui.roster.columns import Columns
from refdesk_ui.widgets.painting import write

Index = QModelIndex | QPersistentModelIndex

_PAGE = 24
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
        return self.text(index) if role == Qt.ItemDataRole.DisplayRole else None

    def text(self, index: Index) -> str:
        row, column = index.row(), index.column()
        if self.ids[row] not in self._rows:
            page = self._league.roster.members(self.ids[row : row + _PAGE])
            self._rows |= {member.id: self.columns.texts(member) for member in page}
        return "".join(self._rows.get(self.ids[row], [])[column : column + 1])


class Cells(QStyledItemDelegate):
    """Paints the roster's cells. Qt's own way asks the model seven questions about each."""

    def __init__(self, model: RosterModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        c, room = theme.colours(), option.rect
        if QStyle.StateFlag.State_Selected in option.state:
            painter.fillRect(room, QColor(c.accent_wash))
        painter.fillRect(room.left(), room.bottom(), room.width(), 1, QColor(c.rule))
        write(painter, room.adjusted(7, 0, -4, -1), self._model.text(index), theme.font(), c.text)
