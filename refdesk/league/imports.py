"""Imports: many sheets stored in one transaction, with a receipt by which it can be undone."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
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
from refdesk.league.league import League
from refdesk.league.roster import Cause, Member
from refdesk.league.store import dumps
from refdesk.league.tables import PortraitRow, RulesetRow, SeatRow
from refdesk.rules.model import Ruleset
from refdesk.rules.sheet import Sheet, read_sheet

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
        blank, added, updated, fighters = read_sheet(rules, {}), [], [], []
        with self._league.together():
            if rules.id not in self._league.games.ids():
                self._keep_rules(rules)
            for done, (arrival, fighter) in enumerate(matched):
                progress(done, len(matched))
                if fighter is None:
                    fighter = self._roster.add(
                        rules, arrival.name, arrival.over(blank), Cause.IMPORT
                    )
                    self._describe(fighter, {k: v for k, v in arrival.details.items() if v})
                    added.append(fighter)
                elif update := self._update(rules, self._roster.get(fighter), arrival):
                    updated.append(update)
                fighters.append(fighter)
            earlier = self.receipts()
            receipt = Receipt(
                earlier[0].number + 1 if earlier else 1,
                self._league.store.now(),
                rules.id,
                source,
                {member.id: _checksum(member) for member in self._roster.members(added)},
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
            rules, in_use = self._league.games.rules(receipt.game), self._in_use()
            kept = [
                member.name
                for update in reversed(receipt.updated)
                if (member := self._roster.find(update.fighter))
                and not self._revert(rules, member, update)
            ]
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

    def _update(self, rules: Ruleset, member: Member, arrival: Arrival) -> Update | None:
        self._roster.save_sheet(member.id, rules, arrival.over(member.sheet(rules)), Cause.IMPORT)
        self._describe(member.id, arrival.details)
        before, after = _flat(member), _flat(self._roster.get(member.id))
        changed = {key: value for key, value in after.items() if before.get(key) != value}
        return Update(member.id, {k: before.get(k) for k in changed}, changed) if changed else None

    def _revert(self, rules: Ruleset, member: Member, update: Update) -> bool:
        """Restore each value that is still as the import left it. True if they all were."""
        now = _flat(member)
        old = {key: v for key, v in update.before.items() if now.get(key) == update.after[key]}
        sheet = replace(member, stored={**member.stored, **old}).sheet(rules)
        self._roster.save_sheet(member.id, rules, sheet, Cause.TAKEN_BACK)
        self._describe(member.id, {key[1:]: v for key, v in old.items() if key.startswith("@")})
        return len(old) == len(update.before)

    def _describe(self, fighter: int, details: Mapping[str, object]) -> None:
        def text(key: str) -> str | None:
            return str(details[key]) if key in details else None

        if details:
            self._roster.describe(
                fighter,
                player=text("player"),
                tags=str(details["tags"]).split(",") if "tags" in details else None,
                notes=text("notes"),
                npc=bool(details["npc"]) if "npc" in details else None,
            )

    def _in_use(self) -> set[int]:
        query = SeatRow.select(SeatRow.fighter) | PortraitRow.select(PortraitRow.fighter)
        with self._league.store.reading() as database:
            return {fighter for (fighter,) in database.execute(query)}


def _flat(member: Member) -> dict[str, Plain]:
    return {**member.stored, **{f"@{key}": value for key, value in details_of(member).items()}}


def _checksum(member: Member) -> int:
    return crc32(dumps([member.name, _flat(member)]).encode())
