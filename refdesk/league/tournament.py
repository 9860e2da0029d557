"""One tournament as it stands: a free-for-all in which fighters pick their opponents.

Who is left is never stored. It is read from the fights, so undoing or voiding one is enough to put
a fighter back in.
"""

from datetime import date
from enum import Enum

from msgspec import Struct
from peewee import SqliteDatabase

from refdesk.formula.numbers import Number, read_number
from refdesk.league.kept import Stage
from refdesk.league.roster import Member, Roster
from refdesk.league.tables import ContenderRow, FightRow, PickRow, SeatRow, TournamentRow


class Place(Enum):
    FREE = "free to pick"
    MATCHED = "matched"
    FIGHTING = "fighting"
    FINISHED = "awaiting the awards"
    OUT = "out"
    WITHDRAWN = "withdrawn"


class Contender(Struct, frozen=True):
    member: Member
    place: Place
    fight: int | None
    """The one that they are in, or went out in."""

    @property
    def is_left(self) -> bool:
        return self.place not in (Place.OUT, Place.WITHDRAWN)


class Pick(Struct, frozen=True):
    id: int
    picker: int | None
    target: int | None
    """None for a fighter who has since been removed from the roster."""
    fight: int | None


class Tournament(Struct, frozen=True):
    id: int
    name: str
    day: date
    prize: Number
    note: str
    champion: str
    """The name of whoever has been given the prize."""
    contenders: tuple[Contender, ...]
    picks: tuple[Pick, ...]
    """In the order posted."""
    unsettled: tuple[int, ...]

    @property
    def left(self) -> list[Contender]:
        return [each for each in self.contenders if each.is_left]

    @property
    def matches(self) -> list[list[int]]:
        """The fighters of each fight that the picks call for, and that has not begun."""
        return _matches(self.picks)

    def contender(self, fighter: int | None) -> Contender | None:
        return next((each for each in self.contenders if each.member.id == fighter), None)


def _matches(picks: tuple[Pick, ...]) -> list[list[int]]:
    matches: list[list[int]] = []
    for pick in picks:
        if pick.fight is None and pick.picker is not None and pick.target is not None:
            if match := next((each for each in matches if pick.target in each), None):
                match.append(pick.picker)
            else:
                matches.append([pick.picker, pick.target])
    return matches


def read_tournament(row: TournamentRow, roster: Roster, database: SqliteDatabase) -> Tournament:
    theirs = PickRow.select().where(PickRow.tournament == row.id).order_by(PickRow.id)
    picks = tuple(Pick(p.id, p.picker, p.target, p.fight) for p in theirs.execute(database))
    places: dict[int, tuple[Place, int | None]] = {
        fighter: (Place.MATCHED, None) for match in _matches(picks) for fighter in match
    }
    seats = (
        SeatRow.select(SeatRow.fighter, SeatRow.exit, FightRow.id, FightRow.stage)
        .join(FightRow, on=FightRow.id == SeatRow.fight)
        .where(FightRow.id.in_([pick.fight for pick in picks]), FightRow.void == "")
        .order_by(FightRow.id)
    )
    unsettled = {}
    for fighter, exit_, number, stage in database.execute(seats):
        if stage != Stage.SETTLED.value:
            unsettled[number] = Place.FIGHTING if stage == Stage.OPEN.value else Place.FINISHED
        if exit_ or number in unsettled:
            places[fighter] = (Place.OUT if exit_ else unsettled[number], number)
    entered = ContenderRow.select().where(ContenderRow.tournament == row.id)
    withdrawn = {
        c.fighter: c.withdrawn for c in entered.order_by(ContenderRow.id).execute(database)
    }
    contenders = (
        Contender(member, Place.WITHDRAWN, None)
        if withdrawn[member.id]
        else Contender(member, *places.get(member.id, (Place.FREE, None)))
        for member in roster.members(withdrawn)
    )
    return Tournament(
        row.id,
        row.name,
        date.fromisoformat(row.day),
        read_number(row.prize),
        row.note,
        row.champion,
        tuple(contenders),
        picks,
        tuple(unsettled),
    )
