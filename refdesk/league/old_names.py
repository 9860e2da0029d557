"""Passes awards on to renamed fields.

A fight keeps the rules that it began with, so it pays its awards, and takes them back, under the
names that the fields had then.
"""

import json
from collections.abc import Callable

from msgspec.structs import replace
from peewee import fn

from refdesk.errors import InputError
from refdesk.formula.numbers import Number, exact
from refdesk.formula.values import Kind, Value
from refdesk.league.refit import Renames
from refdesk.league.roster import Cause, Roster
from refdesk.league.settings import Settings
from refdesk.league.store import Change, Store, Topic
from refdesk.league.tables import SheetChangeRow
from refdesk.rules.fields import Field
from refdesk.rules.model import Ruleset
from refdesk.rules.source import Plain

_KEY = "renamed"
_AWARDS = (Cause.AWARD.value, Cause.TAKEN_BACK.value)


class OldNames:
    def __init__(
        self, store: Store, settings: Settings, roster: Roster, rules: Callable[[str], Ruleset]
    ) -> None:
        self._store, self._settings, self._roster, self._rules = store, settings, roster, rules
        self._is_needed = bool(settings.section(_KEY))
        store.listen(self._pass_on)

    def note(self, rules: Ruleset, renames: Renames) -> None:
        """Remember what each old id is now called, through any number of renamings."""
        latest = {old: new for new, old in renames.items() if new in rules.fields}
        earlier = {old: latest.get(new, new) for old, new in self._of(rules.id).items()}
        if names := earlier | latest:
            self._settings.put(_KEY, {**self._settings.section(_KEY), rules.id: names})
            self._is_needed = True

    def _of(self, game: str) -> dict[str, str]:
        names = self._settings.section(_KEY).get(game)
        return {old: str(new) for old, new in names.items()} if isinstance(names, dict) else {}

    def _pass_on(self, change: Change) -> None:
        if not self._is_needed or change.topic is not Topic.ROSTER:
            return
        member = self._roster.find(change.id)
        if member is None or not (names := self._of(member.game)):
            return
        awards = self._awards_since_last_edit(member.id)
        if not awards:
            return
        before, after = json.loads(awards[0].before or "{}"), json.loads(awards[-1].after)
        rules = self._rules(member.game)
        sheet = member.sheet(rules)
        for old, new in names.items():
            has_moved = old in before and before[old] != after[old] and old not in rules.fields
            if has_moved and new in rules.fields:
                value = _moved(rules.fields[new], sheet.values[new], before[old], after[old])
                sheet = sheet.with_value(new, value)
        if sheet != member.sheet(rules):
            self._roster.save_sheet(member.id, rules, sheet, note="An award under an old name")

    def _awards_since_last_edit(self, fighter: int) -> list[SheetChangeRow]:
        """Passing awards on is an edit, so these are the ones still to pass on, oldest first.

        There may be several, as amending a fight takes its award back and gives another at once.
        """
        rows = SheetChangeRow
        edited = rows.select(fn.coalesce(fn.max(rows.id), 0)).where(
            rows.fighter == fighter, rows.cause == Cause.EDIT.value
        )
        query = rows.select().where(
            rows.fighter == fighter, rows.id > edited, rows.cause.in_(_AWARDS)
        )
        with self._store.reading() as database:
            return list(query.order_by(rows.id).execute(database))


def _moved(field: Field, held: Value, before: Plain, after: Plain) -> Value:
    """`held`, changed as the old field was. What the new one can't take stays with the old."""
    try:
        if field.type.kind is not Kind.NUMBER or not isinstance(held, Number):
            return field.read(after)
        unbounded = replace(field, least=None, most=None)
        was, now = unbounded.read(before), unbounded.read(after)
        gain = now - was if isinstance(was, Number) and isinstance(now, Number) else 0
        return field.read(field.write(exact(held + gain)))
    except InputError:
        return held
