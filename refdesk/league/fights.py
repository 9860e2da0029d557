"""A league's fights. Each entry is stored as it is made, with its results.

A fight is opened by replaying its entries on the ruleset that it began with. Undo, redo and
amending only move the fight's head from one stored entry to another, so they survive a restart
and no entry is ever lost.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from enum import Enum
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace
from peewee import SqliteDatabase

from refdesk.errors import InputError, Refused
from refdesk.fight.engine import apply
from refdesk.fight.entries import Entry, Join, Setup, entry_from, setup_from, to_plain
from refdesk.fight.fight import Fight, results
from refdesk.league.consequences import Consequences
from refdesk.league.roster import Roster
from refdesk.league.settings import Settings
from refdesk.league.store import Change, Store, Topic, dumps
from refdesk.league.tables import EntryRow, FightRow, RulesetRow, SeatRow
from refdesk.rules.library import ruleset_from_text
from refdesk.rules.model import Ruleset

_MOST_KEPT_OPEN = 16


class Stage(Enum):
    OPEN = "open"
    OVER = "over"
    SETTLED = "settled"


class Listing(Struct, frozen=True):
    """What a list of fights shows, which needs no replay."""

    number: int
    game: str
    kind: str
    date: str
    title: str
    stage: Stage
    status: str
    """Who is next, or how it ended."""
    touched: datetime


class Kept(Struct, frozen=True):
    """A fight, and how the league holds it."""

    number: int
    fight: Fight
    ids: tuple[int | None, ...] = (None,)
    """The row of each item of the fight's log."""
    head: int | None = None
    redo: tuple[int | None, ...] = ()
    copied: int = -1
    drift: str = ""
    """Says so if the entries no longer give the results that were stored with them."""

    @property
    def is_whole(self) -> bool:
        return self.ids[-1] == self.head


class Fights:
    def __init__(self, store: Store, roster: Roster, settings: Settings) -> None:
        self._store = store
        self._roster = roster
        self._settings = settings
        self._kept: dict[int, Kept] = {}

    def listings(self, *stages: Stage) -> list[Listing]:
        """Newest first."""
        row = FightRow
        columns = (
            row.id,
            row.game,
            row.kind,
            row.date,
            row.title,
            row.stage,
            row.status,
            row.touched,
        )
        query = row.select(*columns).where(row.stage.in_([s.value for s in stages or Stage]))
        with self._store.reading() as database:
            return [
                Listing(
                    number, game, kind, day, title, Stage(stage), status, datetime.fromisoformat(at)
                )
                for number, game, kind, day, title, stage, status, at in database.execute(
                    query.order_by(row.id.desc())
                )
            ]

    def start(self, rules: Ruleset, setup: Setup) -> Kept:
        """Begin a fight. The league's rulings are frozen into it, under any that `setup` gives."""
        setup = replace(setup, rulings={**self._settings.written_rulings(rules), **setup.rulings})
        fight = Fight.begin(rules, setup)
        with self._store.writing() as database:
            number = FightRow.insert(
                ruleset=_frozen(rules, database),
                game=rules.id,
                kind=fight.state.kind,
                date=setup.date,
                setup=dumps(to_plain(setup)),
                redo="[]",
                copied=-1,
                **self._summary(fight),
            ).execute(database)
            self._seat(number, fight)
            self._store.announce(Change(Topic.FIGHT, number))
            self._kept[number] = Kept(number, fight)
        return self._kept[number]

    def open(self, number: int) -> Kept:
        """The fight as it is stored now, even if another program has just changed it."""
        with self._store.reading() as database:
            found = FightRow.select(FightRow.head, FightRow.redo, FightRow.copied)
            rows = (
                list(database.execute(found.where(FightRow.id == number)))
                if 0 < number < 2**63
                else []
            )
            if not rows:
                raise InputError(f"This league has no fight {number}.")
            head, redo, copied = rows[0]
            kept = self._kept.pop(number, None) or self._beginning(number, database)
            kept = replace(self._at(kept, head), redo=tuple(json.loads(redo)), copied=copied)
        self._kept[number] = kept
        if len(self._kept) > _MOST_KEPT_OPEN:
            del self._kept[next(iter(self._kept))]
        return kept

    def enter(self, number: int, *entries: Entry) -> Kept:
        """Make these entries, all or none. One undo takes them all back."""
        with self._store.writing():
            return self.keep(number, self.open(number).fight.enter(*entries))

    def keep(self, number: int, fight: Fight) -> Kept:
        """Store a new version of the fight, such as an amended one. Undo restores the old."""
        with self._store.writing() as database:
            old = self.open(number)
            ids = list(old.ids[: _shared(old.fight, fight)])
            for played in fight.log[len(ids) :]:
                assert played.entry is not None
                row = EntryRow.insert(
                    fight=number,
                    parent=ids[-1],
                    undo_to=old.head if played is fight.log[-1] else ids[-1],
                    at=self._store.now(),
                    entry=dumps(to_plain(played.entry)),
                    results=dumps(results(played)),
                )
                ids.append(row.execute(database))
            is_undo = len(fight.log) == _shared(old.fight, fight) < len(old.ids)
            redo = (*old.redo, old.head) if is_undo else ()
            return self._move(
                old, replace(old, fight=fight, ids=tuple(ids), head=ids[-1], redo=redo)
            )

    def undo(self, number: int) -> Kept:
        """Take back the last operation: one entry, several made together, or an amendment."""
        with self._store.writing() as database:
            old = self.open(number)
            if old.head is None:
                raise Refused("There is nothing to undo.")
            head = EntryRow.select(EntryRow.undo_to).where(EntryRow.id == old.head).scalar(database)
            return self._move(old, replace(self._at(old, head), redo=(*old.redo, old.head)))

    def redo(self, number: int) -> Kept:
        with self._store.writing():
            old = self.open(number)
            if not old.redo:
                raise Refused("There is nothing to redo.")
            return self._move(old, replace(self._at(old, old.redo[-1]), redo=old.redo[:-1]))

    def mark_copied(self, number: int, entries: int) -> None:
        """Note that the fight has gone out in posts as far as this many entries."""
        with self._store.writing(Change(Topic.FIGHT, number)) as database:
            FightRow.update(copied=entries).where(FightRow.id == number).execute(database)

    def _move(self, old: Kept, new: Kept) -> Kept:
        if not old.is_whole or not new.is_whole:
            raise Refused(f"This fight can be read, but not changed. {old.drift or new.drift}")
        number, shared = old.number, _shared(old.fight, new.fight)
        consequences = Consequences(self._roster, number)
        for played in reversed(old.fight.log[shared:]):
            consequences.take_back(old.fight, played)
        for played in new.fight.log[shared:]:
            consequences.make(new.fight, played)
        if any(
            isinstance(p.entry, Join) for p in (*old.fight.log[shared:], *new.fight.log[shared:])
        ):
            self._seat(number, new.fight)
        if new.fight.state.memory != old.fight.state.memory:
            self._settings.remember(new.fight.rules.id, new.fight.state.memory)
        new = replace(new, copied=min(old.copied, shared - 1))
        summary = self._summary(new.fight)
        update = FightRow.update(head=new.head, redo=dumps(new.redo), copied=new.copied, **summary)
        update.where(FightRow.id == number).execute(self._store.database)
        self._store.announce(Change(Topic.FIGHT, number))
        self._kept[number] = new
        return new

    def _summary(self, fight: Fight) -> dict[str, str]:
        state = fight.state
        stage = Stage.SETTLED if state.settled else Stage.OVER if state.over else Stage.OPEN
        status = fight.outcome or fight.question.summary
        return {
            "title": fight.title,
            "stage": stage.value,
            "status": status,
            "touched": self._store.now(),
        }

    def _seat(self, number: int, fight: Fight) -> None:
        database = self._store.database
        SeatRow.delete().where(SeatRow.fight == number).execute(database)
        for seat, entrant in enumerate(fight.entrants):
            if self._roster.find(entrant.roster_id):
                SeatRow.insert(fight=number, seat=seat, fighter=entrant.roster_id).execute(database)

    def _beginning(self, number: int, database: SqliteDatabase) -> Kept:
        row = FightRow.select().where(FightRow.id == number).get(database)
        frozen = RulesetRow.select().where(RulesetRow.id == row.ruleset).get(database)
        rules = ruleset_from_text(frozen.game, frozen.text)
        return Kept(number, Fight.begin(rules, setup_from(json.loads(row.setup))))

    def _at(self, kept: Kept, head: int | None) -> Kept:
        """The same fight with its head on another entry. Only what differs is replayed."""
        if head == kept.head:
            return kept
        if head in kept.ids:
            last = kept.ids.index(head)
            return replace(kept, fight=kept.fight.until(last), ids=kept.ids[: last + 1], head=head)
        columns = (EntryRow.id, EntryRow.parent, EntryRow.entry, EntryRow.results)
        query = EntryRow.select(*columns).where(EntryRow.fight == kept.number)
        rows = {id_: rest for id_, *rest in self._store.database.execute(query)}
        path, known, at = [], set(kept.ids), head
        while at not in known:
            parent, entry, stored = rows[at]
            path.append((at, entry, stored))
            at = parent
        return _replayed(self._at(kept, at), path[::-1], head)


def _replayed(kept: Kept, rows: Sequence[tuple[int | None, str, str]], head: int | None) -> Kept:
    log, ids, drift = [*kept.fight.log], [*kept.ids], kept.drift
    for id_, entry, stored in rows:
        try:
            log.append(apply(log[-1].state, entry_from(json.loads(entry))))
        except (Refused, InputError) as error:
            drift = f"Entry {len(log)} can no longer be played: {error}"
            break
        ids.append(id_)
        if not drift and results(log[-1]) != json.loads(stored):
            drift = (
                f"Entry {len(log) - 1} now gives other results than those stored with it: {stored}"
            )
    fight = Fight(kept.fight.rules, kept.fight.setup, tuple(log))
    return replace(kept, fight=fight, ids=tuple(ids), head=head, drift=drift)


def _shared(one: Fight, other: Fight) -> int:
    """How many items at the start of their logs two versions of a fight have in common."""
    count = min(len(one.log), len(other.log))
    while count > 1 and one.log[count - 1] is not other.log[count - 1]:
        count -= 1
    return count


def _frozen(rules: Ruleset, database: SqliteDatabase) -> int:
    digest = sha256(rules.text.encode()).hexdigest()
    RulesetRow.insert(game=rules.id, digest=digest, text=rules.text).on_conflict_ignore().execute(
        database
    )
    same = (RulesetRow.game == rules.id) & (RulesetRow.digest == digest)
    return int(RulesetRow.select(RulesetRow.id).where(same).scalar(database))
