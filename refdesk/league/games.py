"""The games that a league can play.

A game of the user's own is a file in their data folder, which any editor may change at any time.
The league also keeps a copy of it, so that the game travels with the league, and so that a file
that is broken or half edited stops nobody. The file is in force once it loads, is newer than the
copy, and leaves every sheet as it reads now. Any other change waits for `adopt`.
"""

import json
import re
from contextlib import suppress
from functools import cache
from itertools import chain, count
from pathlib import Path

from msgspec import Struct

from refdesk.errors import InputError, RefDeskError, Refused
from refdesk.files import read_text, shipped, write_whole
from refdesk.league import old_names
from refdesk.league.calendar import Calendar
from refdesk.league.refit import Refit, Renames, have_same_sheet, plan_refit
from refdesk.league.roster import Member, Roster, fold
from refdesk.league.settings import Settings
from refdesk.league.store import Change, Store, Topic
from refdesk.league.tables import RulesetRow, SettingRow
from refdesk.rules.library import (
    MOST_BYTES,
    files_in,
    load_ruleset,
    ruleset_files,
    ruleset_from_text,
    user_folder,
)
from refdesk.rules.model import Ruleset
from refdesk.rules.source import read_source

_KEY = "game."
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_NAME_LINE = re.compile(r"^name:.*$", re.MULTILINE)


class _Copy(Struct, frozen=True):
    text: str
    at: int
    """When its file was saved, in nanoseconds."""


class Games:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings = Settings(store)
        self._roster = Roster(store, Calendar(store, self._settings))
        self._loaded: dict[str, Ruleset] = {}
        self._unkept: set[str] = set()
        store.listen(self._keep_those_in_use)

    def ids(self) -> list[str]:
        fought = RulesetRow.select(RulesetRow.game).distinct()
        copies = SettingRow.select(SettingRow.key).where(
            SettingRow.key.startswith(_KEY), SettingRow.value != "null"
        )
        with self._store.reading() as database:
            kept = [key.removeprefix(_KEY) for (key,) in database.execute(copies)]
            kept += [game for (game,) in database.execute(fought)]
        return list(dict.fromkeys([*ruleset_files(), *kept]))

    def rules(self, game: str) -> Ruleset:
        """The rules in force, which a new fight would start with."""
        if game not in self._loaded:
            self._loaded[game] = self._load(game)
        return self._loaded[game]

    def playable(self) -> list[Ruleset]:
        """Every game that loads, by name. `refdesk check` says what is wrong with any other."""
        found = []
        for game in self.ids():
            try:
                found.append(self.rules(game))
            except InputError:
                continue
        return sorted(found, key=lambda rules: rules.name.casefold())

    def names(self) -> dict[str, str]:
        """The same games' names by id. A shipped game need not be loaded to be named."""
        names = {}
        for game in self.ids():
            with suppress(InputError):
                is_unread = game not in self._loaded and not self.is_own(game)
                names[game] = _shipped_name(game) if is_unread else self.rules(game).name
        return dict(sorted(names.items(), key=lambda each: each[1].casefold()))

    def is_own(self, game: str) -> bool:
        """Whether it is the user's to change, and not one that came with RefDesk."""
        is_shipped = game in files_in(shipped("rulesets"))
        return not is_shipped or game in files_in(user_folder()) or self._copy(game) is not None

    def file(self, game: str) -> Path:
        """Where a game of the user's own is, or would be, edited."""
        if not re.fullmatch(r"[^./\\:][^/\\:]*", game):  # a league from elsewhere names its games
            raise InputError(f'"{game}" can\'t be the name of a file. Make a copy of this game.')
        return files_in(user_folder()).get(game, user_folder() / f"{game}.yaml")

    def text(self, game: str) -> str:
        """The latest text of a game, whether or not it loads."""
        if self._has_newer_file(game):
            return read_text(self.file(game), MOST_BYTES)
        return self.rules(game).text

    def create(self, name: str, text: str) -> str:
        """Make a game of the user's own from this text, under a new name. Gives its id."""
        name = " ".join(name.split())
        if not name:
            raise InputError("A game needs a name.")
        if any(rules.name.casefold() == name.casefold() for rules in self.playable()):
            raise InputError(f'There is already a game called "{name}".')
        stem = re.sub(r"[\W_]+", "-", fold(name))[:60].strip("-") or "game"
        taken = {id_.casefold() for id_ in self.ids()}
        numbered = (f"{stem}-{number}" for number in count(2))
        free = (id_ for id_ in chain([stem], numbered) if id_ not in taken)
        game = next(id_ for id_ in free if not _WINDOWS_DEVICE.fullmatch(id_))
        is_plain = re.fullmatch(r"\w[\w .'-]*", name) and name != "null"
        line = f"name: {name if is_plain else json.dumps(name, ensure_ascii=False)}"
        self.write(game, _NAME_LINE.sub(lambda _: line, text, count=1))
        return game

    def write(self, game: str, text: str) -> None:
        """Save the game's file, whatever state it is in."""
        path = self.file(game)
        self._refresh(game)  # so that there is a copy to fall back on
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RefDeskError(f"{path.parent} can't be made: {error.strerror}.") from None
        if path.is_file() and not self._has_newer_file(game):
            _set_aside(path)  # older than the league's copy, but perhaps the only one of its kind
        write_whole(path, text.encode(errors="replace"))
        self.pick_up(game)

    def pick_up(self, game: str) -> None:
        """The game's file has just changed, and so is the latest, whatever date it bears."""
        if (copy := self._copy(game)) and 0 <= self._saved_at(game) < copy.at:
            self._keep(game, _Copy(copy.text, 0))
        self._refresh(game)

    def remove(self, game: str) -> None:
        """Take away a game that nobody here plays. Its file stays, under another name."""
        if self._members(game) or self._last_fought(game):
            raise Refused("This game has fighters or fights in this league, so it stays.")
        if (path := self.file(game)).is_file():
            _set_aside(path)
        self._loaded.pop(game, None)
        self._unkept.discard(game)
        self._settings.put(_KEY + game, None)

    def plan(self, old: Ruleset, new: Ruleset, renames: Renames | None = None) -> Refit:
        return plan_refit(old, new, self._members(new.id), renames)

    def adopt(self, new: Ruleset, renames: Renames | None = None) -> None:
        """Put these rules in force, and refit the roster's sheets to them."""
        old = self.rules(new.id)
        refit = self.plan(old, new, renames)
        try:
            with self._store.writing():
                if refit.renaming:
                    old_names.rename(self._store, old, refit.renaming)
                self._loaded[new.id] = new
                self._keep(new.id, _Copy(new.text, self._saved_at(new.id)))
                for each in refit.sheets:
                    self._roster.save_sheet(each.member.id, new, each.sheet)
                    if lines := [line for told in each.set_aside.values() for line in told]:
                        notes = [each.member.notes, "Before the rules changed:", *lines]
                        self._roster.describe(each.member.id, notes="\n".join(notes).strip())
        except BaseException:
            self._loaded.pop(new.id, None)
            raise

    def _refresh(self, game: str) -> None:
        """Look at the game's file again, and keep a copy of whatever is then in force."""
        self._loaded.pop(game, None)
        try:
            rules = self.rules(game)
        except InputError:
            return
        if game in self._unkept:
            self._keep(game, _Copy(rules.text, self._saved_at(game)))

    def _load(self, game: str) -> Ruleset:
        self._unkept.discard(game)
        if not self.is_own(game):
            return load_ruleset(game)
        copy = self._copy(game)
        kept = copy.text if copy else self._last_fought(game)
        if not self._has_newer_file(game):
            return ruleset_from_text(game, kept) if kept else load_ruleset(game)
        if copy is None:
            rules = load_ruleset(game)
            self._unkept.add(game)
            return rules
        old = ruleset_from_text(game, copy.text)
        try:
            new = ruleset_from_text(game, read_text(self.file(game), MOST_BYTES))
        except InputError:
            return old
        if not have_same_sheet(old, new) and not self.plan(old, new).is_harmless:
            return old
        if new.text != old.text:
            self._unkept.add(game)
        return new

    def _keep_those_in_use(self, change: Change) -> None:
        """A game travels with a league from when it is first used there."""
        if change.topic is Topic.SETTINGS:
            return
        for game in [*self._unkept]:
            if game in self._loaded and self._roster.ids(game=game):
                self._keep(game, _Copy(self._loaded[game].text, self._saved_at(game)))

    def _keep(self, game: str, copy: _Copy) -> None:
        self._unkept.discard(game)
        with self._store.writing():
            self._settings.put(_KEY + game, {"text": copy.text, "at": copy.at})
            old_names.forget(self._settings, game, copy.text)

    def _copy(self, game: str) -> _Copy | None:
        kept = self._settings.section(_KEY + game)
        text, at = kept.get("text"), kept.get("at")
        return _Copy(text, at) if isinstance(text, str) and isinstance(at, int) else None

    def _saved_at(self, game: str) -> int:
        try:
            return files_in(user_folder())[game].stat().st_mtime_ns
        except (KeyError, OSError):
            return -1

    def _has_newer_file(self, game: str) -> bool:
        copy = self._copy(game)
        return self._saved_at(game) >= max(0, copy.at if copy else 0)

    def _last_fought(self, game: str) -> str:
        query = RulesetRow.select(RulesetRow.text).where(RulesetRow.game == game)
        with self._store.reading() as database:
            return str(query.order_by(RulesetRow.id.desc()).scalar(database) or "")

    def _members(self, game: str) -> list[Member]:
        ids = [*self._roster.ids(game=game), *self._roster.ids(game=game, archived=True)]
        return self._roster.members(ids)


@cache
def _shipped_name(game: str) -> str:
    text = read_text(files_in(shipped("rulesets"))[game], MOST_BYTES)
    return read_source("".join(_NAME_LINE.findall(text)), game)["name"].text()


def _set_aside(path: Path) -> None:
    try:
        path.replace(path.with_name(f"{path.name}.{path.stat().st_mtime_ns}.old"))
    except OSError as error:
        raise RefDeskError(f"{path} can't be moved: {error.strerror}.") from None
