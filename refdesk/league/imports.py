"""Imports: many sheets stored in one transaction, with a receipt by which it can be undone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from hashlib import sha256
from typing import Protocol
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from refdesk.errors import Refused
from refdesk.fight.entries import Plain, to_plain
from refdesk.fight.questions import listed
from refdesk.formula.values import Value
from refdesk.league.bulk import Bulk
from refdesk.league.league import League
from refdesk.league.roster import Cause, Member
from refdesk.league.store import dumps
from refdesk.league.tables import PortraitRow, RulesetRow, SeatRow
from refdesk.rules.model import Ruleset
from refdesk.rules.sheet import Sheet, read_sheet, write_sheet, write_values

Progress = Callable[[int, int], None]

_RECEIPTS = "imports"
_MOST_RECEIPTS = 10
_MOST_NAMED = 8


class Arrival(Protocol):
    """A sheet from outside, which may give only some of its values."""

    @property
    def name(self) -> str: ...

    @property
    def details(self) -> Mapping[str, Value]:
        """Any of `player`, `tags` (with commas between), `notes` and `npc`."""

    def over(self, base: Sheet) -> Sheet: ...


class Existing(Enum):
    """What to do with a sheet whose name is already on the roster."""

    UPDATE = "update"
    ADD = "add"
    SKIP = "skip"


class Update(Struct, frozen=True):
    fighter: int
    before: dict[str, Plain]
    after: dict[str, Plain]
    """Only what changed. The roster's own details are marked with an @."""


class Receipt(Struct, frozen=True):
    number: int
    at: str
    game: str
    source: str
    added: dict[int, int]
    """Each new fighter, with a checksum that shows whether they have been changed since."""
    updated: list[Update]
    fighters: list[int] = []
    """In the order in which they arrived."""

    def __str__(self) -> str:
        unchanged = len(self.fighters) - len(self.added) - len(self.updated)
        counts = {"added": len(self.added), "updated": len(self.updated), "unchanged": unchanged}
        return ", ".join(f"{n:,} {what}" for what, n in counts.items() if n) or "nothing changed"


def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


def details_of(member: Member) -> dict[str, str | bool]:
    tags = ", ".join(member.tags)
    return {"player": member.player, "tags": tags, "notes": member.notes, "npc": member.npc}


def some_of(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], *([f"{rest:,} more"] if rest > 0 else [])])


def unwatched(done: int, of: int) -> None:
    pass


class Imports:
    def __init__(self, league: League) -> None:
        self._league = league
        self._roster = league.roster

    def mapped_labels(self, game: str) -> dict[str, str]:
        """The labels that the referee has explained by hand, each with the id that it means."""
        return {k: str(v) for k, v in self._league.settings.section(f"labels.{game}").items()}

    def map_labels(self, game: str, labels: Mapping[str, str]) -> None:
        """Remember these too. An empty id forgets one."""
        merged = {**self.mapped_labels(game), **labels}
        self._league.settings.put(f"labels.{game}", {k: v for k, v in merged.items() if v})

    def namesakes(self, game: str) -> dict[str, list[Member]]:
        """The game's fighters, by `name_key`."""
        found = defaultdict(list)
        for member in self._roster.members(self._roster.ids(game=game)):
            found[name_key(member.name)].append(member)
        return dict(found)

    def match(
        self, game: str, arrivals: Sequence[Arrival], existing: Existing | None
    ) -> list[tuple[Arrival, int | None]]:
        """The arrivals that are to be stored, each with the fighter whom it updates."""
        namesakes = self.namesakes(game)
        taken = [each.name for each in arrivals if name_key(each.name) in namesakes]
        if taken and existing is None:
            raise Refused(f"Already on the roster: {some_of(taken)}.")
        matched: list[tuple[Arrival, int | None]] = []
        for arrival in arrivals:
            members = [] if existing is Existing.ADD else namesakes.get(name_key(arrival.name), [])
            if existing is Existing.UPDATE and len(members) > 1:
                raise Refused(f'{len(members)} fighters are called "{arrival.name}". Rename one.')
            if not members or existing is Existing.UPDATE:
                matched.append((arrival, members[0].id if members else None))
        return matched

    def store(
        self,
        rules: Ruleset,
        matched: Sequence[tuple[Arrival, int | None]],
        source: str,
        progress: Progress = unwatched,
    ) -> Receipt:
        """All or none. `progress` cancels it by raising."""
        blank = read_sheet(rules, {})
        unfilled = write_sheet(rules, blank)
        added, updated, fighters = {}, [], []
        with self._league.together():
            if rules.id not in self._league.games.ids():
                self._keep_rules(rules)
            bulk = Bulk(self._league, Cause.IMPORT)
            known = self._by_id(fighter for _, fighter in matched if fighter is not None)
            for done, (arrival, fighter) in enumerate(matched):
                progress(done, len(matched))
                if fighter is None:
                    stored = {**unfilled, **_written(rules, blank, arrival.over(blank))}
                    new = Member(0, rules.id, " ".join(arrival.name.split()), stored)
                    new = bulk.add(_described(new, arrival.details))
                    added[new.id] = _checksum(new)
                else:
                    old = known.get(fighter) or self._roster.get(fighter)
                    new = known[fighter] = _described(
                        _amended(rules, old, arrival), arrival.details
                    )
                    if new != old:
                        bulk.save(old, new)
                        updated.append(_update(old, new))
                fighters.append(new.id)
            earlier = self.receipts()
            receipt = Receipt(
                earlier[0].number + 1 if earlier else 1,
                self._league.store.now(),
                rules.id,
                source,
                added,
                updated,
                fighters,
            )
            if added or updated:
                self._keep([receipt, *earlier][:_MOST_RECEIPTS])
        return receipt

    def receipts(self) -> list[Receipt]:
        """The imports that can be undone, newest first."""
        stored = self._league.settings.get(_RECEIPTS) or []
        return msgspec.convert(stored, list[Receipt], str_keys=True)

    def undo(self, number: int) -> str:
        """Take an import back, but nothing that has been done since. Says what came of it."""
        with self._league.together():
            receipts = self.receipts()
            receipt = next((each for each in receipts if each.number == number), None)
            if receipt is None:
                raise Refused("That import can no longer be undone.")
            bulk, in_use, kept = Bulk(self._league, Cause.TAKEN_BACK), self._in_use(), []
            known = self._by_id(update.fighter for update in receipt.updated)
            for update in reversed(receipt.updated):
                if old := known.get(update.fighter):
                    new = known[old.id] = _reverted(old, update)
                    bulk.save(old, new)
                    kept += [] if update.before.items() <= _flat(new).items() else [old.name]
            moved_on = {
                member.id: member.name
                for member in self._roster.members(receipt.added)
                if member.id in in_use or _checksum(member) != receipt.added[member.id]
            }
            self._roster.remove(*(receipt.added.keys() - moved_on.keys()))
            self._keep([each for each in receipts if each is not receipt])
        undone = f"Undid the import of {receipt.source} ({receipt})."
        if names := [*moved_on.values(), *kept]:
            return f"{undone} Kept, having fought or been changed since: {some_of(names)}."
        return undone

    def _keep(self, receipts: Sequence[Receipt]) -> None:
        self._league.settings.put(_RECEIPTS, [to_plain(receipt) for receipt in receipts])

    def _keep_rules(self, rules: Ruleset) -> None:
        """A league can play any game of which it holds a copy."""
        digest = sha256(rules.text.encode()).hexdigest()
        with self._league.store.writing() as database:
            RulesetRow.insert(game=rules.id, digest=digest, text=rules.text).execute(database)

    def _by_id(self, ids: Iterable[int]) -> dict[int, Member]:
        return {member.id: member for member in self._roster.members(ids)}

    def _in_use(self) -> set[int]:
        query = SeatRow.select(SeatRow.fighter) | PortraitRow.select(PortraitRow.fighter)
        with self._league.store.reading() as database:
            return {fighter for (fighter,) in database.execute(query)}


def _written(rules: Ruleset, old: Sheet, new: Sheet) -> dict[str, Plain]:
    """The values and lists that differ, as they are stored."""
    changed = {id_: f for id_, f in rules.fields.items() if new.values[id_] != old.values[id_]}
    written = write_values(changed, new.values)
    for id_, item_list in rules.lists.items():
        if (items := [*new.lists[id_].values()]) != [*old.lists[id_].values()]:
            written[id_] = [write_values(item_list.fields, item) for item in items]
    return written


def _amended(rules: Ruleset, member: Member, arrival: Arrival) -> Member:
    old = member.sheet(rules)
    return replace(member, stored={**member.stored, **_written(rules, old, arrival.over(old))})


def _described(member: Member, details: Mapping[str, object]) -> Member:
    tags = filter(None, map(str.strip, str(details.get("tags", "")).split(",")))
    is_retagged = details.get("tags", ", ".join(member.tags)) != ", ".join(member.tags)
    return replace(
        member,
        player=str(details.get("player", member.player)),
        tags=tuple(tags) if is_retagged else member.tags,
        notes=str(details.get("notes", member.notes)),
        npc=bool(details.get("npc", member.npc)),
    )


def _update(old: Member, new: Member) -> Update:
    before = _flat(old)
    changed = {key: value for key, value in _flat(new).items() if before.get(key) != value}
    return Update(old.id, {key: before.get(key) for key in changed}, changed)


def _reverted(member: Member, update: Update) -> Member:
    """With the old value of everything that is still as the import left it."""
    now = _flat(member)
    old = {key: value for key, value in update.before.items() if now.get(key) == update.after[key]}
    details = {key[1:]: old.pop(key) for key in list(old) if key.startswith("@")}
    return _described(replace(member, stored={**member.stored, **old}), details)


def _flat(member: Member) -> dict[str, Plain]:
    return {**member.stored, **{f"@{key}": value for key, value in details_of(member).items()}}


def _checksum(member: Member) -> int:
    return crc32(dumps([member.name, _flat(member)]).encode())
