"""Starting a fight: the game, the fighters and their sides, and the fight's particulars."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QHBoxLayout, QLineEdit, QListWidget

from refdesk.errors import InputError, Refused
from refdesk.fight.entries import Setup
from refdesk.fight.referee import as_field
from refdesk.league.roster import Member
from refdesk.rules.model import FIGHT, PAIR, Ruleset, Showing
from refdesk_ui.desk import Desk
from refdesk_ui.widgets.controls import Picker, button
from refdesk_ui.widgets.dialog import FormDialog, ReasonBox
from refdesk_ui.widgets.layout import STRETCH, clear, column, row
from refdesk_ui.widgets.text import Elided, caption, label

_MOST_OFFERED = 200


class NewFightDialog(FormDialog):
    def __init__(self, desk: Desk, fighters: Sequence[int] = ()) -> None:
        super().__init__(desk.window, "New fight", "Start the fight")
        self._desk, self._league = desk, desk.league
        self.chosen: list[Member] = []
        self.sides: dict[int, QLineEdit] = {}
        self._offered: list[Member] = []
        self._starts: dict[str, Picker] = {}
        picked = self._league.roster.members(fighters)
        self.game = Picker("Game", ((r.name, r.id) for r in self._league.games.playable()))
        self.game.pick(picked[0].game if picked else self._league.settings.text("last game"))
        self.kind = Picker("Kind of fight")
        self._start_row = row()
        self.date = QDateEdit(QDate.currentDate())
        self.date.setCalendarPopup(True)
        self.date.setDisplayFormat("yyyy-MM-dd")
        self.referee = QLineEdit(self._league.settings.text("referee"))
        self.reason = ReasonBox()
        self.ask("Game", row(self.game, self.kind, self._start_row))
        self.ask("Date", self.date)
        self.ask("Referee", self.referee)
        self.body.addLayout(self._pickers(), 1)
        self.body.addWidget(self.reason)
        self.reason.hide()
        self.resize(680, 460)
        self.game.currentIndexChanged.connect(self._use_game)
        self._use_game()
        for member in picked:
            if member.game == self.game.picked:
                self._choose(member)
        self.search.setFocus()

    @property
    def rules(self) -> Ruleset:
        return self._league.games.rules(str(self.game.picked))

    def submit(self) -> None:
        rules, kind = self.rules, str(self.kind.picked)
        entrants = tuple(
            self._league.entrant(rules, m.id, self.sides[m.id].text()) for m in self.chosen
        )
        sides = {entrant.side.strip() or seat for seat, entrant in enumerate(entrants)}
        if len(sides) < (1 if rules.kinds[kind].solo else 2):
            raise InputError(
                "Pick fighters for at least two sides." if entrants else "Pick the fighters."
            )
        setup = Setup(
            entrants,
            kind,
            pools={id_: str(p.picked) for id_, p in self._starts.items() if p.picked is not None},
            date=self.date.date().toString("yyyy-MM-dd"),
            referee=self.referee.text().strip(),
            force="" if self.reason.isHidden() else self.reason.text().strip(),
        )
        try:
            with self._league.together():
                number = self._league.fights.start(rules, setup).number
                self._league.settings.put("referee", setup.referee)
                self._league.settings.put("last game", rules.id)
        except Refused as refusal:
            if not refusal.forceable:
                raise
            self.reason.show()
            self.reason.setFocus()
            raise Refused(f"{refusal} To start anyway, give a reason.") from None
        self._desk.show_fight(number)

    def _pickers(self) -> QHBoxLayout:
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search, and press Enter to add")
        self.search.setAccessibleName("Search the roster")
        self.search.textChanged.connect(self._offer)
        self.offered = QListWidget()
        self.offered.setProperty("role", "boxed")
        self.offered.setAccessibleName("Fighters on the roster")
        self.offered.itemClicked.connect(self._choose_current)
        self._chosen_rows = column(gap=4)
        advice = "The first is the challenger. Fighters with the same side are allies."
        both = row(
            column(caption("Roster"), self.search, self.offered),
            column(
                caption("In this fight"),
                label(advice, "muted", wrap=True),
                self._chosen_rows,
                STRETCH,
            ),
            gap=18,
        )
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        return both

    def accept(self) -> None:
        is_picking = (self.search.hasFocus() and self.search.text()) or self.offered.hasFocus()
        if is_picking and self._offered:
            self._choose_current()
        else:
            super().accept()

    def _use_game(self) -> None:
        rules = self.rules
        self.kind.offer((kind.label, kind.id) for kind in rules.kinds.values())
        self.kind.setVisible(len(rules.kinds) > 1)
        clear(self._start_row)
        self._starts = {}
        for pool in rules.pools:
            if (
                pool.owner in (FIGHT, PAIR)
                and pool.type.options
                and pool.showing is not Showing.NEVER
            ):
                options = [
                    (f"{pool.label}: {text}", id_) for id_, text in as_field(pool).options.items()
                ]
                self._starts[pool.id] = Picker(
                    pool.label, [(f"{pool.label} by the rules", None), *options]
                )
                self._start_row.addWidget(self._starts[pool.id])
        self.chosen, self.sides = [], {}
        self._list_chosen()

    def _offer(self) -> None:
        roster, taken = self._league.roster, {member.id for member in self.chosen}
        ids = [id_ for id_ in roster.ids(self.search.text(), self.rules.id) if id_ not in taken]
        self._offered = roster.members(ids[:_MOST_OFFERED])
        self.offered.clear()
        self.offered.addItems([" · ".join(filter(None, (m.name, m.player))) for m in self._offered])

    def _choose_current(self) -> None:
        self._choose(self._offered[max(0, self.offered.currentRow())])
        self.search.clear()
        self.search.setFocus()

    def _choose(self, member: Member) -> None:
        self.chosen.append(member)
        self._list_chosen()

    def _drop(self, member: Member) -> None:
        self.chosen.remove(member)
        self._list_chosen()

    def _list_chosen(self) -> None:
        typed = {id_: side.text() for id_, side in self.sides.items()}
        clear(self._chosen_rows)
        self.sides = {}
        for member in self.chosen:
            side = self.sides[member.id] = QLineEdit(typed.get(member.id, ""))
            side.setPlaceholderText("Side (optional)")
            side.setAccessibleName(f"Side of {member.name}")
            side.setFixedWidth(120)
            drop = button("Remove", partial(self._drop, member), "link")
            line = row(Elided(member.name, "strong"), side, drop)
            line.setStretch(0, 1)
            self._chosen_rows.addLayout(line)
        self.notice.clear()
        self._offer()
