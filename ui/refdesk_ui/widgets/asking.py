"""The small dialogs and inputs with which the league's operations are asked for."""

from collections.abc import Callable, Iterable
from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QLineEdit, QWidget

from refdesk.errors import InputError, Refused
from refdesk.league import League
from refdesk.league.roster import Member
from refdesk_ui.widgets.controls import Picker
from refdesk_ui.widgets.dialog import FormDialog, ReasonBox


class DayBox(QDateEdit):
    def __init__(self, name: str, day: date) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCalendarPopup(True)
        self.setDisplayFormat("yyyy-MM-dd")
        self.set_day(day)

    @property
    def day(self) -> date:
        return date(self.date().year(), self.date().month(), self.date().day())

    def set_day(self, day: date) -> None:
        self.setDate(QDate(day.year, day.month, day.day))


class FighterPicker(Picker):
    def __init__(self, name: str, members: Iterable[Member] = ()) -> None:
        super().__init__(name)
        self.offer_fighters(members)

    def offer_fighters(self, members: Iterable[Member]) -> None:
        self.offer((" · ".join(filter(None, (m.name, m.player))), m.id) for m in members)

    @property
    def fighter(self) -> int:
        if not isinstance(self.picked, int):
            raise InputError("There is no fighter to choose.")
        return self.picked


def line(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    made = QLineEdit(text)
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    return made


def usual_referee(league: League) -> str:
    """Whoever refereed the last fight that was started here."""
    return league.settings.text("referee")


class Asking(FormDialog):
    """Asks for some `fields`, then does its work. If a rule objects, it asks for a reason too."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        verb: str,
        work: Callable[[str], object],
        *fields: QWidget,
        about: str = "",
    ) -> None:
        """`work` is given the referee's reason for going on despite a rule, or nothing."""
        super().__init__(parent, title, verb, about)
        self._work = work
        self.fields = {field.accessibleName(): field for field in fields}
        for name, field in self.fields.items():
            self.ask(name, field)
        self.reason = ReasonBox()
        self.body.addWidget(self.reason)
        self.reason.hide()

    def submit(self) -> None:
        try:
            self._work("" if self.reason.isHidden() else self.reason.reason())
        except Refused as refusal:
            if not refusal.forceable:
                raise
            self.reason.show()
            self.reason.setFocus()
            raise Refused(f"{refusal} To go on anyway, give a reason.") from None
