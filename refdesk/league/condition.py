"""Condition by date: what a fight leaves in a fighter's pools, and what has come back since.

Only the wounds are stored, with their day. Healing is worked out afresh for any day asked about,
so nothing has to run at midnight and a fight can be entered late.
"""

import json
from bisect import bisect_left
from collections.abc import Mapping
from datetime import date, timedelta

from msgspec import Struct

from refdesk.errors import FormulaError, InputError, did_you_mean
from refdesk.formula.values import Value, in_sentence, show
from refdesk.formula.working import Line
from refdesk.league.history import History
from refdesk.league.roster import Cause
from refdesk.league.settings import Settings
from refdesk.league.store import Change, Store, Topic, dumps
from refdesk.league.tables import ConditionRow, FighterRow
from refdesk.rules.fields import Form
from refdesk.rules.model import FIGHTER, Pool, Ruleset, as_field
from refdesk.rules.occasion import Occasion, is_active
from refdesk.rules.sheet import Sheet
from refdesk.rules.source import Plain

NOT_YET = (Cause.AWARD, Cause.TAKEN_BACK, Cause.PRIZE, Cause.EXPELLED, Cause.UPGRADE)
"""Changes that say nothing about earlier days. An edit may be a correction, and so does."""

_FORESIGHT = 366


class Wound(Struct, frozen=True):
    """A pool that is not as a fresh fighter's would be."""

    pool: Pool
    value: Value
    whole: Value
    lines: tuple[Line, ...]

    def __str__(self) -> str:
        value, whole = (show(each, self.pool.type) for each in (self.value, self.whole))
        return f"{value} / {whole} {in_sentence(self.pool.label)}"


class Condition(Struct, frozen=True):
    wounds: tuple[Wound, ...] = ()
    since: date | None = None
    fight: int | None = None

    def __str__(self) -> str:
        return ", ".join(map(str, self.wounds)) or "Full strength"

    @property
    def pools(self) -> dict[str, Plain]:
        """As a fight's setup takes them."""
        return {w.pool.id: as_field(w.pool).write(w.value) for w in self.wounds}

    @property
    def full_strength(self) -> dict[str, Plain]:
        """The same pools, for a fighter who elects to start whole."""
        return {w.pool.id: as_field(w.pool).write(w.whole) for w in self.wounds}


def carried_pools(rules: Ruleset) -> dict[str, Pool]:
    return {pool.id: pool for pool in rules.pools_of(FIGHTER) if pool.carries_over}


class Conditions:
    def __init__(self, store: Store, settings: Settings, history: History) -> None:
        self._store = store
        self._settings = settings
        self._history = history

    def of(self, rules: Ruleset, fighter: int, day: date, sheet: Sheet | None = None) -> Condition:
        """How the fighter would start a fight on `day`."""
        row = self._latest(fighter, day) if carried_pools(rules) else None
        if row is None or row.pools == "{}":
            return Condition()
        sheet = sheet or self._history.sheet_on(rules, fighter, day, NOT_YET)
        wounds = _wounds(self._alone(rules, _lapsed(sheet, row)), row, day)
        return Condition(wounds, date.fromisoformat(row.day), row.fight)

    def whole_on(self, rules: Ruleset, fighter: int, day: date) -> date | None:
        """The first day, from this one, at full strength. None if the rules foresee none."""
        row = self._latest(fighter, day)
        if row is None:
            return day
        sheet = self._history.sheet_on(rules, fighter, day, NOT_YET)
        occasion = self._alone(rules, _lapsed(sheet, row))
        days = [day + timedelta(ahead) for ahead in range(min(_FORESIGHT, (date.max - day).days))]
        first = bisect_left(days, True, key=lambda each: not _wounds(occasion, row, each))
        return days[first] if first < len(days) else None

    def healing(self, rules: Ruleset, day: date) -> dict[int, Condition]:
        """By fighter: everyone still in this game who is below full strength on `day`."""
        active = FighterRow.select(FighterRow.id).where(
            FighterRow.game == rules.id, FighterRow.archived == 0
        )
        query = ConditionRow.select(ConditionRow.fighter).where(ConditionRow.fighter.in_(active))
        with self._store.reading() as database:
            hurt = [id_ for (id_,) in database.execute(query.distinct())]
        rulings = self._settings.rulings(rules)
        return {
            id_: found
            for id_ in hurt
            if (found := self.of(rules, id_, day)).wounds
            and is_active(rules, rulings, self._history.sheet_on(rules, id_, day, NOT_YET))
        }

    def set(self, rules: Ruleset, fighter: int, day: date, given: Mapping[str, Plain]) -> None:
        """The referee's word on a fighter's condition. A pool that is left out is whole."""
        known = carried_pools(rules)
        for id_ in given.keys() - known.keys():
            raise InputError(f'No pool called "{id_}" carries over.{did_you_mean(id_, known)}')
        fields = {id_: as_field(known[id_]) for id_ in given}
        pools = {id_: field.write(field.read(given[id_])) for id_, field in fields.items()}
        self.record(
            rules, fighter, day, self._history.sheet_on(rules, fighter, day, NOT_YET), pools
        )

    def record(
        self,
        rules: Ruleset,
        fighter: int,
        day: date,
        sheet: Sheet,
        pools: Mapping[str, Plain],
        fight: int | None = None,
    ) -> None:
        """Note what was left in the pools of a fighter who went in with `sheet`."""
        known, occasion = carried_pools(rules), self._alone(rules, sheet)
        me = occasion.fighters[0].ref
        # A full pool is not stored, so that it is still full after its maximum has been raised.
        hurt = {
            id_: left
            for id_, left in pools.items()
            if as_field(known[id_]).read(left) != occasion.pools[me, id_]
        }
        passed = {
            id_: due
            for id_, due in sheet.values.items()
            if rules.fields[id_].form is Form.DATE and due and str(due) <= day.isoformat()
        }
        with self._store.writing(Change(Topic.ROSTER, fighter)) as database:
            ConditionRow.insert(
                fighter=fighter,
                fight=fight,
                day=day.isoformat(),
                pools=dumps(hurt),
                passed=dumps(passed),
            ).execute(database)

    def forget(self, fight: int) -> None:
        with self._store.writing() as database:
            ConditionRow.delete().where(ConditionRow.fight == fight).execute(database)

    def _latest(self, fighter: int, day: date) -> ConditionRow | None:
        rows = ConditionRow
        query = rows.select().where(rows.fighter == fighter, rows.day <= day.isoformat())
        with self._store.reading() as database:
            latest = query.order_by(rows.day.desc(), rows.id.desc()).limit(1).execute(database)
            return next(iter(latest), None)

    def _alone(self, rules: Ruleset, sheet: Sheet) -> Occasion:
        occasion = Occasion(rules, self._settings.rulings(rules), next(iter(rules.kinds)))
        occasion.seat("", "", sheet)
        occasion.fit_pools()
        return occasion


def _lapsed(sheet: Sheet, row: ConditionRow) -> Sheet:
    """The sheet without dates that had passed before these wounds: they were for older ones."""
    for id_, due in json.loads(row.passed).items():
        if sheet.values.get(id_) == due:
            sheet = sheet.with_value(id_, None)
    return sheet


def _wounds(occasion: Occasion, row: ConditionRow, day: date) -> tuple[Wound, ...]:
    occasion.day = day
    me, stored = occasion.fighters[0].ref, json.loads(row.pools)
    days, wounds = (day - date.fromisoformat(row.day)).days, []
    for id_, pool in carried_pools(occasion.rules).items():
        if id_ in stored:
            try:
                value, lines = occasion.recovered(me, pool, as_field(pool).read(stored[id_]), days)
            except FormulaError as error:
                raise InputError(f"The recovery of {pool.label} can't be worked. {error}") from None
            if value != occasion.pools[me, id_]:
                wounds.append(Wound(pool, value, occasion.pools[me, id_], tuple(lines)))
    return tuple(wounds)
