"""The roster as a table. It holds only ids, and reads fighters as they come into view."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from refdesk.errors import InputError
from refdesk.league import League
from refdesk.league.roster import Member
from refdesk.rules.review import Review

Index = QModelIndex | QPersistentModelIndex

_PAGE = 40
_TOP = QModelIndex()


class RosterModel(QAbstractTableModel):
    def __init__(self, league: League, parent: QObject) -> None:
        super().__init__(parent)
        self._league = league
        self.ids: list[int] = []
        self._game = ""
        self._headings = ["Name"]
        self._rows: dict[int, list[str]] = {}

    def load(self, search: str, game: str) -> None:
        """With one game chosen, the columns are those that its ruleset names."""
        self.beginResetModel()
        self.ids, self._game, self._rows = self._league.roster.ids(search, game), game, {}
        self._headings = ["Name", "Game"]
        if game:
            rules = self._league.games.rules(game)
            shown = (rules.derived.get(id_) or rules.fields[id_] for id_ in rules.display.columns)
            self._headings[1:] = [each.label for each in shown]
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_heading = (
            role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        )
        return self._headings[section] if is_heading else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        id_ = self.ids[index.row()]
        if id_ not in self._rows:
            page = self._league.roster.members(self.ids[index.row() : index.row() + _PAGE])
            self._rows |= {member.id: self._cells(member) for member in page}
        return "".join(self._rows.get(id_, [])[index.column() : index.column() + 1])

    def _cells(self, member: Member) -> list[str]:
        try:
            rules = self._league.games.rules(member.game)
            if not self._game:
                return [member.name, rules.name]
            review = Review.of(
                rules, member.sheet(rules), member.name, self._league.settings.rulings(rules)
            )
        except InputError:
            return [member.name, member.game]  # the editor says what is wrong
        return [member.name, *(review.figure(id_).text for id_ in rules.display.columns)]
