"""The Today page: who may fight on a day and in what condition, and what awaits the referee."""

from datetime import date

from refdesk.fight.actions import full_stop
from refdesk.league.calendar import long_date
from refdesk.league.challenges import Progress
from refdesk.league.condition import carried_pools
from refdesk.league.fights import Stage
from refdesk.rules.model import Ruleset, as_field
from refdesk.rules.occasion import Finding
from refdesk_ui.desk import Desk
from refdesk_ui.fights.new_fight import NewFightDialog
from refdesk_ui.league.page import Page, panel
from refdesk_ui.widgets.asking import DayBox, line
from refdesk_ui.widgets.controls import Picker, button
from refdesk_ui.widgets.layout import STRETCH, row, split
from refdesk_ui.widgets.rows import BAD, GOOD, Rows
from refdesk_ui.widgets.text import label
from refdesk_ui.widgets.working import WorkingPane


class TodayPage(Page):
    def __init__(self, desk: Desk, rules: Ruleset) -> None:
        super().__init__(desk, rules)
        self._today = self.league.calendar.today()
        self.day = DayBox("Day", self._today)
        self.kind = Picker("Kind of fight", ((k.label, k.id) for k in rules.kinds.values()))
        self.search = line("Search the fighters", placeholder="Search")
        for signal in (
            self.day.dateChanged,
            self.kind.currentIndexChanged,
            self.search.textChanged,
        ):
            signal.connect(self._list_fighters)
        self.rows: Rows[int] = Rows(
            "Fighters",
            ("Fighter", "Condition", "Whole again", "May fight"),
            self._cells,
            int,
            f"No {rules.name} fighter is here. Add some on the Roster screen.",
        )
        self.rows.setSelectionMode(Rows.SelectionMode.ExtendedSelection)
        self.rows.moved.connect(self._explain)
        self.rows.opened.connect(lambda: desk.show_fighter(self.rows.chosen or 0))
        self.working = WorkingPane("Select a fighter to see the working of their condition.")
        self.waiting = label(wrap=True)
        self.set_button = button("Set condition…", self._set_condition)
        self.fight_button = button("Start a fight…", self._start_fight, "primary")
        fighters = panel(
            "Who may fight", self.rows, row(self.set_button, STRETCH, self.fight_button)
        )
        fighters.body.insertLayout(1, row(self.search, self.day, self.kind))
        self.set_button.setVisible(bool(carried_pools(rules)))
        self.kind.setVisible(len(rules.kinds) > 1)
        agenda = panel("Waiting", self.waiting)
        agenda.body.setStretch(1, 0)
        agenda.body.addStretch()
        side = split(desk.preferences, "today-side", (self.working, 3), (agenda, 2), vertical=True)
        self.lay_out(split(desk.preferences, "today", (fighters, 7), (side, 3)))

    @classmethod
    def title_for(cls, rules: Ruleset) -> str:
        return "Today"

    def refresh(self) -> None:
        was, self._today = self._today, self.league.calendar.today()
        if self.day.day == was:
            self.day.set_day(self._today)
        self._list_fighters()
        self.waiting.setText("\n\n".join(self._agenda()) or "Nothing is waiting for you.")

    def _list_fighters(self) -> None:
        self.rows.fill(self.league.roster.ids(self.search.text(), self.rules.id))

    def _obstacles(self, fighter: int) -> list[Finding]:
        kind = str(self.kind.picked)
        return self.league.eligibility.obstacles(self.rules, fighter, self.day.day, kind)

    def _cells(self, fighter: int) -> list[str]:
        conditions, day = self.league.conditions, self.day.day
        condition, whole = conditions.of(self.rules, fighter, day), ""
        if condition.wounds:
            on = conditions.whole_on(self.rules, fighter, day)
            whole = long_date(on) if on else "No date yet"
        titles = "; ".join(finding.title for finding in self._obstacles(fighter))
        verdict = f"{BAD} {titles}" if titles else f"{GOOD} Yes"
        return [self.league.roster.get(fighter).name, str(condition), whole, verdict]

    def _explain(self) -> None:
        fighter = self.rows.chosen
        for each in (self.set_button, self.fight_button):
            each.setEnabled(fighter is not None)
        self.working.show_lines("", ())
        if fighter is None:
            return
        with self.notice.catching():
            condition = self.league.conditions.of(self.rules, fighter, self.day.day)
            obstacles = self._obstacles(fighter)
            story = [full_stop(finding.objection) for finding in obstacles]
            if condition.wounds and condition.since:
                cause = f"Fight {condition.fight}" if condition.fight else "The referee"
                story.append(f"{cause} left these wounds on {long_date(condition.since)}.")
            workings = [each.lines for each in obstacles] + [w.lines for w in condition.wounds]
            self.working.show_lines(
                self.league.roster.get(fighter).name,
                [line for lines in workings for line in lines],
                "\n".join(story) or "At full strength, and no limit of their own is in the way.",
            )

    def _agenda(self) -> list[str]:
        league, rules = self.league, self.rules
        items = [
            f"{each.challenger.name} v {each.challenged.name}: {each.progress.value}."
            for each in league.challenges.all(rules)
            if each.progress in (Progress.OVERDUE, Progress.FORFEIT_DUE)
        ]
        items += [
            f"Fight {each.number}, {each.title}, is over. Its wounds count once it is settled."
            for each in league.fights.listings(Stage.OVER)
            if each.game == rules.id
        ]
        items += [
            f"Fight {n}'s result is held until {long_date(d)}."
            for n, d in league.fights.held(rules.id)
        ]
        ready: dict[tuple[int, date], str] = {
            (each.fighter, each.day): league.roster.get(each.fighter).name
            for each in league.history.unfinished(rules.id, self._today)
        }
        upgrade = rules.between.upgrade
        items += [
            f"{upgrade} for {name} ends on {long_date(day)}." for (_, day), name in ready.items()
        ]
        if pending := len(league.approvals.pending(rules)):
            items.append(f"{pending} approval{' is' if pending == 1 else 's are'} pending.")
        return items if len(items) <= 6 else [*items[:5], f"And {len(items) - 5} more."]

    def _set_condition(self) -> None:
        fighter, day = self.rows.chosen, self.day.day
        if fighter is None:
            return
        name = self.league.roster.get(fighter).name
        now = self.league.conditions.of(self.rules, fighter, day).pools
        boxes = {
            id_: line(as_field(pool).label, str(now.get(id_, "")), "Full")
            for id_, pool in carried_pools(self.rules).items()
        }

        def work(_: str) -> None:
            given = {id_: box.text() for id_, box in boxes.items() if box.text().strip()}
            self.league.conditions.set(self.rules, fighter, day, given)

        about = f"{name} on {long_date(day)}. Healing goes on from here."
        self.ask("Set condition", "Set", work, *boxes.values(), about=about)

    def _start_fight(self) -> None:
        dialog = NewFightDialog(self.desk, self.rows.all_chosen)
        dialog.kind.pick(self.kind.picked)
        dialog.date.set_day(self.day.day)
        dialog.open()
