"""Shows what an edit does to the sheets on the roster, and puts it in force."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from refdesk.league.refit import Effect, Fate, Refit, have_same_sheet
from refdesk.rules.model import Ruleset
from refdesk_ui.desk import Desk
from refdesk_ui.widgets.controls import Picker, button
from refdesk_ui.widgets.layout import STRETCH, Panel, clear, column, holding, row, scrolling
from refdesk_ui.widgets.notice import Notice
from refdesk_ui.widgets.text import label

_NO_CHANGE = Refit({}, (), ())
_FATES = {
    Fate.ADDED: "is new",
    Fate.RENAMED: "is a new name",
    Fate.REMOVED: "is removed",
    Fate.NARROWED: "allows less",
}


class RefitView(Panel):
    applied = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__("What happens to the roster")
        self._desk, self._league = desk, desk.league
        self._first: Ruleset | None = None
        """The rules in force when this game was opened, or a change to it was last applied."""
        self._new: Ruleset | None = None
        self._renames: dict[str, str] = {}
        self.refit = _NO_CHANGE
        self.is_waiting = False
        self.sources: dict[str, Picker] = {}
        self.summary, self.notice = label(wrap=True), Notice()
        self.apply_button = button("Apply to the roster", self._apply, "primary")
        self._effects = column(gap=14)
        self.body.addWidget(self.summary)
        self.body.addWidget(scrolling(holding(column(self._effects, STRETCH))), 1)
        self.body.addWidget(self.notice)
        self.body.addLayout(row(STRETCH, self.apply_button))

    def show_rules(self, new: Ruleset) -> None:
        in_force = self._league.games.rules(new.id)
        if self._first is None or self._first.id != new.id:
            self._first, self._renames = in_force, {}
        self._new = new
        self.is_waiting = in_force.text != new.text
        old = in_force if self.is_waiting else self._first
        is_same = have_same_sheet(old, new)
        self.refit = _NO_CHANGE if is_same else self._league.games.plan(old, new, self._renames)
        clear(self._effects)
        self.sources = {}
        for effect in self.refit.effects:
            self._effects.addWidget(self._row(effect))
        self.apply_button.setVisible(self.is_waiting)
        self.summary.setText(self._summary(new))

    def _summary(self, new: Ruleset) -> str:
        roster = self._league.roster
        if not roster.ids(game=new.id) and not roster.ids(game=new.id, archived=True):
            return "Nobody on the roster plays this game yet, so each edit is in force at once."
        if not self.is_waiting:
            return "These rules are in force. Fights already begun keep those that they began with."
        return "Until you apply this, the league goes on with the rules as they were."

    def _row(self, effect: Effect) -> QWidget:
        parts = column(
            label(f"{effect.label} {_FATES[effect.fate]}", "strong", wrap=True),
            label(effect.outcome, wrap=True),
            gap=3,
        )
        if effect.sources and self.is_waiting:
            options = [(f"It is {text}, renamed", id_) for id_, text in effect.sources.items()]
            picker = Picker(f"Where {effect.label} comes from", [("It is new", ""), *options])
            picker.pick(self.refit.renames.get(effect.path, ""))
            picker.currentIndexChanged.connect(partial(self._rename, effect.path, picker))
            self.sources[effect.path] = picker
            parts.addWidget(picker)
        return holding(parts)

    def _rename(self, path: str, picker: Picker, _: int) -> None:
        assert self._new is not None
        self._renames[path] = str(picker.picked)
        self.show_rules(self._new)

    def _apply(self) -> None:
        assert self._new is not None
        with self.notice.catching():
            self._league.games.adopt(self._new, self._renames)
            self._first = None
            self._desk.notify(f"The roster's {self._new.name} sheets follow the new rules.")
            self.applied.emit()
