"""May they fight? Each limit's verdict, beside the working of the one that is selected."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from refdesk.errors import RefDeskError
from refdesk.fight.actions import full_stop
from refdesk.fight.entries import Setup
from refdesk.fight.questions import listed
from refdesk.formula.working import Line
from refdesk.league import League
from refdesk.league.calendar import long_date
from refdesk.league.eligibility import Assessment
from refdesk.rules.model import Ruleset
from refdesk.rules.occasion import Finding
from refdesk_ui import theme
from refdesk_ui.widgets.layout import Panel, column, row
from refdesk_ui.widgets.rows import BAD, GOOD, WARY, colour_of
from refdesk_ui.widgets.text import label, set_role
from refdesk_ui.widgets.working import WorkingPane


class _Item(Struct, frozen=True):
    text: str
    subject: str = ""
    lines: Sequence[Line] = ()


class Verdicts(QWidget):
    def __init__(self, *, stacked: bool = False) -> None:
        super().__init__()
        self.assessment: Assessment | None = None
        self._items: list[_Item] = []
        self.verdict = label()
        self.list = QListWidget()
        self.list.setAccessibleName("Verdicts")
        self.list.setWordWrap(True)
        # Qt wraps an item without allowing for its padding, and then cuts off the last words.
        self.list.setStyleSheet("QListView::item { padding: 4px 0; }")
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.currentRowChanged.connect(self._explain)
        self.working = WorkingPane("Select a verdict to see its working.")
        card = Panel("May they fight?")
        card.header.addStretch()
        card.header.addWidget(self.verdict)
        card.body.addWidget(self.list)
        layout = (column if stacked else row)(card, self.working, gap=theme.GAP)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)

    def assess(self, league: League, rules: Ruleset, setup: Setup) -> None:
        try:
            assessment = league.eligibility.assess(rules, setup)
        except RefDeskError as error:
            self.say(f"{BAD} {error}")
            return
        self._show(_items(assessment) or [_Item(f"{rules.name} sets no limit on this fight.")])
        self.assessment = assessment
        broken = len(assessment.objections)
        self.verdict.setText(f"{BAD} {broken} against" if broken else f"{GOOD} Yes")
        set_role(self.verdict, "bad" if broken else "good")

    def say(self, text: str) -> None:
        """Stand in for the verdicts, while there is no fight to judge."""
        self.assessment = None
        self.verdict.clear()
        self._show([_Item(text)])

    def texts(self) -> list[str]:
        return [item.text for item in self._items]

    def _show(self, items: list[_Item]) -> None:
        self._items = []
        self.list.clear()
        self._items = items
        for item in items:
            shown = QListWidgetItem(item.text, self.list)
            if (colour := colour_of(item.text)) and not item.text.startswith(GOOD):
                shown.setForeground(colour)
        self.list.setCurrentRow(0)

    def _explain(self, place: int) -> None:
        item = self._items[place] if 0 <= place < len(self._items) else _Item("")
        self.working.show_lines(item.subject, item.lines)


def _items(assessment: Assessment) -> list[_Item]:
    """What stops the fight first, then what is worth knowing, then the limits that are kept."""
    failed = sorted((f for f in assessment.findings if not f.holds), key=lambda f: not f.stops)
    items = [
        _Item(f"{BAD if f.stops else WARY} {full_stop(f.objection)}", f.who, f.lines)
        for f in failed
    ]
    if assessment.held_until:
        items.append(_Item(f"{WARY} The result is held until {long_date(assessment.held_until)}."))
    for entrant, condition in zip(assessment.setup.entrants, assessment.conditions, strict=True):
        if condition.wounds:
            lines = [line for wound in condition.wounds for line in wound.lines]
            items.append(_Item(f"{WARY} {entrant.name} has {condition}.", entrant.name, lines))
    kept: dict[str, list[Finding]] = {}
    for finding in assessment.findings:
        if finding.holds:
            kept.setdefault(finding.title, []).append(finding)
    for title, findings in kept.items():
        names = listed([each.who for each in findings])
        lines = [line for each in findings for line in each.named_lines]
        items.append(_Item(f"{GOOD} {title} ({names})", names, lines))
    return items + [_Item(f"Remember: {text}") for text in assessment.reminders]
