"""Beside a sheet: its derived values and its checks. Selecting one shows its working."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from refdesk.formula.working import Line
from refdesk.rules.review import Review
from refdesk_ui import theme
from refdesk_ui.widgets.layout import Panel, column
from refdesk_ui.widgets.text import label, set_role
from refdesk_ui.widgets.working import WorkingPane


class ReviewPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict = label()
        self.list = QListWidget()
        self.list.setAccessibleName("Derived values and checks")
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.currentRowChanged.connect(self._explain)
        self.working = WorkingPane("Select a derived value or a check to see its working.")
        self._rows: list[tuple[str, Sequence[Line]]] = []
        values = Panel("Worked out")
        values.header.addStretch()
        values.header.addWidget(self.verdict)
        values.body.addWidget(self.list)
        layout = column(values, self.working, gap=theme.GAP)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)

    def show_review(self, review: Review) -> None:
        """What is wrong comes first, then the figures, then the checks that hold."""
        c, checks = theme.colours(), review.checks()
        failed = [check for check in checks if not check.holds]
        rows = [(v.title, f"✗ {v.reason}", c.bad, v.lines) for v in failed]
        rows += [(v.title, f"! {v.reason}", c.warning, v.lines) for v in review.notices()]
        for figure in review.derived():
            text = f"{figure.label}: {figure.error or figure.text}"
            rows.append((figure.label, text, c.bad if figure.error else "", list(figure.lines)))
        rows += [(v.title, f"✓ {v.title}", c.muted, v.lines) for v in checks if v.holds]
        chosen = self._rows[self.list.currentRow()][0] if self.list.currentRow() >= 0 else ""
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        self._rows = [(title, lines) for title, _, _, lines in rows]
        for _, text, colour, _ in rows:
            item = QListWidgetItem(text, self.list)
            if colour:
                item.setForeground(QColor(colour))
        titles = [title for title, _ in self._rows]
        self.list.setCurrentRow(titles.index(chosen) if chosen in titles else 0)
        self.list.verticalScrollBar().setValue(scrolled)
        self.verdict.setText(f"✗ {len(failed)} to mend" if failed else "✓ Sheet is valid")
        set_role(self.verdict, "bad" if failed else "good")

    def texts(self) -> list[str]:
        return [self.list.item(row).text() for row in range(self.list.count())]

    def _explain(self, row: int) -> None:
        self.working.show_lines("", self._rows[row][1] if 0 <= row < self.list.count() else ())
