"""An open league: its parts, and the operations that span them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from types import TracebackType
from typing import Self

from msgspec.structs import replace

from refdesk.errors import InputError
from refdesk.fight.entries import Entrant, Setup
from refdesk.fight.fight import Fight
from refdesk.fight.referee import differences
from refdesk.files import data_folder
from refdesk.league.fights import Fights, Kept
from refdesk.league.games import Games
from refdesk.league.roster import Roster
from refdesk.league.settings import Settings
from refdesk.league.store import Change, Store
from refdesk.rules.model import Ruleset
from refdesk.rules.sheet import Sheet, read_sheet, write_sheet

SUFFIX = ".refdesk"


def default_path() -> Path:
    return data_folder() / f"league{SUFFIX}"


class League:
    def __init__(self, path: Path | str | None = None) -> None:
        """Open the league at `path`, or the user's own. A missing file is created."""
        self.store = Store(default_path() if path is None else Path(path))
        self.settings = Settings(self.store)
        self.games = Games(self.store)
        self.roster = Roster(self.store)
        self.fights = Fights(self.store, self.roster, self.settings)

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def name(self) -> str:
        return self.settings.text(
            "name", "My league" if self.path == default_path() else self.path.stem
        )

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()

    def listen(self, listener: Callable[[Change], None]) -> Callable[[], None]:
        return self.store.listen(listener)

    def together(self) -> AbstractContextManager[object]:
        """Makes the operations inside one transaction."""
        return self.store.writing()

    def entrant(self, rules: Ruleset, fighter: int, side: str = "") -> Entrant:
        """A fighter from the roster, as they would enter a fight now."""
        member = self.roster.get(fighter)
        return Entrant(
            member.name, write_sheet(rules, member.sheet(rules)), side, roster_id=member.id
        )

    def start_scripted(self, rules: Ruleset, setup: Setup) -> Kept:
        """Begin a fight whose fighters go by name. Those given with a sheet join the roster."""
        with self.together():
            entrants = tuple(self._enrol(rules, entrant) for entrant in setup.entrants)
            return self.fights.start(rules, replace(setup, entrants=entrants))

    def _enrol(self, rules: Ruleset, given: Entrant) -> Entrant:
        if not given.sheet:
            fighter = self.roster.the_one_called(given.name, rules.id).id
        elif self.roster.called(given.name, rules.id):
            raise InputError(
                f"{given.name} is already on the roster. Give the name alone to use that sheet."
            )
        else:
            fighter = self.roster.add(rules, given.name, read_sheet(rules, given.sheet))
        entrant = self.entrant(rules, fighter, given.side)
        return replace(entrant, pools={**entrant.pools, **given.pools})

    def changed_sheets(self, fight: Fight) -> dict[int, tuple[Sheet, list[str]]]:
        """By seat: each roster sheet that differs from the one in this fight, and how."""
        changed = {}
        for fighter, entrant in zip(fight.state.fighters, fight.entrants, strict=True):
            if member := self.roster.find(entrant.roster_id):
                try:
                    sheet = member.sheet(fight.rules)
                except InputError:
                    continue  # it has moved on to rules that this fight does not have
                if changes := differences(fight.rules, fighter.own_sheet, sheet):
                    changed[fighter.seat] = (sheet, changes)
        return changed
