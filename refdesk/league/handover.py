"""Handing over: fighters, or an unfinished fight, as one file for another referee's league.

Unlike a fight's record, which is for the players, this holds secret declarations and private
notes: the fight could not go on without them.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from refdesk.errors import FileFault, InputError, Refused
from refdesk.fight.entries import Entrant, Entry, Join, Plain, Setup
from refdesk.fight.fight import results
from refdesk.files import read_text
from refdesk.formula.values import Value
from refdesk.league.condition import carried_pools
from refdesk.league.imports import Existing, Imports, Progress, details_of, name_key, unwatched
from refdesk.league.league import League
from refdesk.league.roster import Member
from refdesk.rules.library import ruleset_from_text
from refdesk.rules.model import Ruleset
from refdesk.rules.sheet import Sheet

SUFFIX = ".handover"
KIND = "refdesk-handover"
VERSION = 1
MOST_BYTES = 100_000_000
_TAKEN = "taken over"


class Traveller(Struct, frozen=True):
    id: int
    """On the sender's roster, which is how the fight names them."""
    game: str
    name: str
    sheet: dict[str, Plain]
    details: dict[str, str | bool] = {}
    portrait: bytes = b""
    wounds: dict[str, Plain] = {}
    wounded_on: date | None = None


class HandedFight(Struct, frozen=True):
    game: str
    title: str
    setup: Setup
    entries: list[Entry]
    results: list[list[Plain]]
    copied: int = -1
    held_until: date | None = None


class Parcel(Struct, frozen=True):
    format: str
    version: int
    league: str
    fighters: list[Traveller]
    fight: HandedFight | None
    rulesets: dict[str, str]

    def as_bytes(self) -> bytes:
        return json.dumps(msgspec.to_builtins(self, str_keys=True), indent=1).encode()

    def rules(self, game: str) -> Ruleset:
        if game not in self.rulesets:
            raise InputError(f'This file lacks the rules of "{game}".')
        return ruleset_from_text(game, self.rulesets[game], "the handed-over ruleset")


class TakenOver(Struct, frozen=True):
    fighters: list[int]
    fight: int | None


class _Arriving(Struct, frozen=True):
    name: str
    details: Mapping[str, Value]
    sheet: Sheet

    def over(self, base: Sheet) -> Sheet:
        return self.sheet


def pack_fighters(league: League, ids: Iterable[int]) -> Parcel:
    members = league.roster.members(ids)
    games = {game: league.games.rules(game) for game in {member.game for member in members}}
    travellers = [_traveller(league, games[member.game], member) for member in members]
    texts = {game: rules.text for game, rules in games.items()}
    return Parcel(KIND, VERSION, league.name, travellers, None, texts)


def pack_fight(league: League, number: int) -> Parcel:
    kept = league.fights.open(number)
    fight = kept.fight
    if fight.state.settled or kept.void:
        raise Refused("This fight is finished. Export its record, or hand over its fighters.")
    if kept.drift:
        raise Refused(f"This fight can't be handed over. {kept.drift}")
    game = fight.rules.id
    handed = HandedFight(
        game=game,
        title=fight.title,
        setup=fight.setup,
        entries=fight.entries,
        results=[list(results(played)) for played in fight.log[1:]],
        copied=kept.copied,
        held_until=kept.held_until,
    )
    parcel = pack_fighters(league, (e.roster_id for e in fight.entrants if e.roster_id))
    return replace(parcel, fight=handed, rulesets={**parcel.rulesets, game: fight.rules.text})


def _traveller(league: League, rules: Ruleset, member: Member) -> Traveller:
    since = league.conditions.of(rules, member.id, league.calendar.today()).since
    return Traveller(
        id=member.id,
        game=member.game,
        name=member.name,
        sheet=dict(member.stored),
        details={key: value for key, value in details_of(member).items() if value},
        portrait=league.roster.portrait(member.id) or b"",
        wounds=league.conditions.of(rules, member.id, since).pools if since else {},
        wounded_on=since,
    )


def read_parcel(path: Path) -> Parcel:
    try:
        data = json.loads(read_text(path, MOST_BYTES), parse_float=str, parse_constant=str)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != KIND:
        raise FileFault(
            path.name, 0, "This is not a RefDesk handover file, or is only part of one."
        )
    if data.get("version") != VERSION:
        raise FileFault(path.name, 0, "A newer RefDesk wrote this file. Update RefDesk to read it.")
    try:
        return msgspec.convert(data, Parcel, str_keys=True)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise FileFault(path.name, 0, f"This handover file is damaged: {error}.") from None


def already_here(league: League, parcel: Parcel) -> list[str]:
    """The names in the parcel that the roster has too."""
    here = {game: Imports(league).namesakes(game) for game in parcel.rulesets}
    return [each.name for each in parcel.fighters if name_key(each.name) in here.get(each.game, ())]


def take_over(
    league: League, parcel: Parcel, existing: Existing | None, progress: Progress = unwatched
) -> TakenOver:
    """All or nothing. With `SKIP`, a fighter of the same name keeps this league's sheet."""
    with league.together():
        ids: dict[int, int] = {}
        for game in dict.fromkeys(each.game for each in parcel.fighters):
            ids |= _settle_in(league, parcel, game, existing, progress)
        number = _resume(league, parcel, parcel.fight, ids) if parcel.fight else None
    return TakenOver(list(ids.values()), number)


def _settle_in(
    league: League, parcel: Parcel, game: str, existing: Existing | None, progress: Progress
) -> dict[int, int]:
    """This league's id for each of the sender's."""
    rules = league.games.rules(game) if game in league.games.ids() else parcel.rules(game)
    imports = Imports(league)
    ids = {}
    namesakes = imports.namesakes(game)
    travellers = [each for each in parcel.fighters if each.game == game]
    if existing is Existing.UPDATE or (existing is Existing.SKIP and parcel.fight):
        _refuse_doubtful_names(travellers, namesakes)
    if existing is Existing.SKIP:
        ids = {t.id: namesakes[k][0].id for t in travellers if (k := name_key(t.name)) in namesakes}
        travellers = [each for each in travellers if each.id not in ids]
    arrivals = [_arriving(rules, each) for each in travellers]
    receipt = imports.store(rules, imports.match(game, arrivals, existing), parcel.league, progress)
    for traveller, fighter in zip(travellers, receipt.fighters, strict=True):
        ids[traveller.id] = fighter
        if traveller.portrait:
            league.roster.set_portrait(fighter, traveller.portrait)
        wounds = {k: v for k, v in traveller.wounds.items() if k in carried_pools(rules)}
        if wounds and traveller.wounded_on:
            league.conditions.set(rules, fighter, traveller.wounded_on, wounds)
    return ids


def _refuse_doubtful_names(
    travellers: Sequence[Traveller], namesakes: Mapping[str, list[Member]]
) -> None:
    """A name can say who is who only if one fighter has it on each side."""
    sent = Counter(name_key(each.name) for each in travellers)
    for traveller in travellers:
        key = name_key(traveller.name)
        if key in namesakes and (sent[key] > 1 or len(namesakes[key]) > 1):
            raise Refused(
                f'More than one fighter is called "{traveller.name}", here or in the file. '
                "Rename yours, or add theirs as others."
            )


def _arriving(rules: Ruleset, traveller: Traveller) -> _Arriving:
    for id_ in rules.lists:
        items = traveller.sheet.get(id_, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise InputError(f"{traveller.name}'s sheet is damaged in this file.")
    sheet = Member(0, rules.id, traveller.name, traveller.sheet).sheet(rules)
    return _Arriving(traveller.name, traveller.details, sheet)


def _resume(league: League, parcel: Parcel, handed: HandedFight, ids: Mapping[int, int]) -> int:
    digest = sha256(msgspec.json.encode(handed)).hexdigest()
    if earlier := league.settings.section(_TAKEN).get(digest):
        raise Refused(f"This fight has been taken over already. It is fight {earlier}.")

    def moved(entrant: Entrant) -> Entrant:
        return replace(entrant, roster_id=ids.get(entrant.roster_id or 0))

    rules = parcel.rules(handed.game)
    setup = replace(handed.setup, entrants=tuple(map(moved, handed.setup.entrants)))
    kept = league.fights.start(rules, _as_it_began(league, rules, setup, parcel.league))
    number = kept.number
    if len(handed.entries) != len(handed.results):
        raise InputError("This handover file is damaged: some of its entries have no results.")
    for entry, expected in zip(handed.entries, handed.results, strict=True):
        place = len(kept.fight.log)
        ours = Join(moved(entry.entrant)) if isinstance(entry, Join) else entry
        try:
            fight = kept.fight.enter(ours)
        except Refused as refusal:
            raise InputError(f"Entry {place} of this fight can't be played: {refusal}") from None
        if results(fight.log[-1]) != expected:
            raise InputError(f"Entry {place} of this fight doesn't give the results in the file.")
        kept = league.fights.keep(number, fight)  # one by one, so that each can be undone
    if kept.fight.state.settled:
        raise InputError("This fight is already settled, so there is nothing to take over.")
    league.fights.hold(number, handed.held_until)
    league.fights.mark_copied(number, max(-1, min(handed.copied, len(handed.entries))))
    league.settings.put(_TAKEN, {**league.settings.section(_TAKEN), digest: number})
    return number


def _as_it_began(league: League, rules: Ruleset, setup: Setup, sender: str) -> Setup:
    """The fight is under way, so this league's wounds and limits must not alter its start."""
    assessment = league.eligibility.assess(rules, setup)
    entrants = tuple(
        replace(entrant, pools={**condition.full_strength, **entrant.pools})
        for entrant, condition in zip(setup.entrants, assessment.conditions, strict=True)
    )
    return replace(setup, entrants=entrants, force=setup.force or f"Taken over from {sender}")
