"""The league's file: opening it safely, and the one way to write to it."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from enum import Enum
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import ClassVar

from msgspec import Struct
from peewee import PeeweeException, SqliteDatabase

from refdesk.errors import InputError
from refdesk.league import migrations

STAMP = "%Y-%m-%d_%H%M%S.%f"
"""The time, in UTC, with which the name of a backup starts."""

_HEADER = b"SQLite format 3\0"
_APPLICATION_ID_AT = slice(68, 72)
_DAMAGED = "the file is damaged"
_CAUSES = {
    "locked": "another program is writing to it. Try again in a moment",
    "readonly": "the file or its folder is read-only",
    "disk is full": "the disk is full",
    "disk I/O error": "the disk is full, or is failing",
    "malformed": _DAMAGED,
    "not a database": _DAMAGED,
    "unable to open": "the file or its folder can't be opened for writing",
}


class LeagueError(InputError):
    """The league's file can't be read or written. Nothing in it was changed."""


class DamagedLeague(LeagueError):
    """The file is not a sound league. It is never written to, so that it can still be rescued."""


class Topic(Enum):
    ROSTER = "roster"
    FIGHT = "fight"
    SETTINGS = "settings"
    DIARY = "diary"
    """Challenges, tournaments and team safes."""


class Change(Struct, frozen=True):
    topic: Topic
    id: int | None = None
    """The fighter or the fight. None when it may be any of them."""


class Store:
    _open: ClassVar[set["Store"]] = set()

    def __init__(self, path: Path) -> None:
        self.path = path
        self.clock: Callable[[], datetime] = lambda: datetime.now(UTC)
        self._listeners: list[Callable[[Change], None]] = []
        self._changes: list[Change] = []
        self._on_rollback: list[Callable[[], object]] = []
        # Closing any plain handle on a file drops all the POSIX locks that this process has on it.
        if not any(each.path.resolve() == path.resolve() for each in [*self._open]):
            self._check_header()
        self._open.add(self)
        self.database = SqliteDatabase(
            str(path), pragmas={"foreign_keys": 1, "synchronous": "full"}
        )
        try:
            with self.reading():
                self.check()
                self._upgrade()
                self.database.execute_sql("PRAGMA journal_mode = WAL")
        except LeagueError:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()
        self._open.discard(self)

    def leave_thread(self) -> None:
        """Close the connection that a background thread was given. The league stays open."""
        self.database.close()

    def now(self) -> str:
        return self.clock().isoformat(timespec="seconds")

    def listen(self, listener: Callable[[Change], None]) -> Callable[[], None]:
        """Call `listener` after each stored change. Gives the function that stops that."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @contextmanager
    def reading(self) -> Iterator[SqliteDatabase]:
        try:
            yield self.database
        except (PeeweeException, sqlite3.Error) as error:
            raise self._failure(_cause(error)) from error

    @contextmanager
    def writing(self, *changes: Change) -> Iterator[SqliteDatabase]:
        """One transaction. Operations may nest, and are announced when the outermost is stored."""
        is_outermost = not self.database.in_transaction()
        earlier_changes = len(self._changes)
        earlier_callbacks = len(self._on_rollback)
        self._changes += changes
        try:
            with (
                self.reading(),
                self.database.atomic("IMMEDIATE") if is_outermost else self.database.atomic(),
            ):
                yield self.database
        except BaseException:
            del self._changes[earlier_changes:]
            while len(self._on_rollback) > earlier_callbacks:
                self._on_rollback.pop()()
            raise
        if is_outermost:
            announced = dict.fromkeys(self._changes)
            self._changes.clear()
            self._on_rollback.clear()
            for change in announced:
                for listener in [*self._listeners]:
                    listener(change)

    def announce(self, change: Change) -> None:
        """Add a change to those of the transaction in progress."""
        self._changes.append(change)

    def if_rolled_back(self, callback: Callable[[], object]) -> None:
        """For putting right whatever remembers the transaction in progress, should it fail."""
        self._on_rollback.append(callback)

    def check(self) -> None:
        with self.reading():
            if self.database.execute_sql("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self._failure(_DAMAGED)

    def copy_to(self, path: Path) -> None:
        """Write a whole copy, or none. With a connection of its own, any thread may do so."""
        draft = path.with_name(f".{path.name}.part")
        try:
            self.path.stat()  # SQLite would make a file that has gone afresh, and copy that
            path.parent.mkdir(parents=True, exist_ok=True)
            with (
                closing(sqlite3.connect(self.path)) as own,
                closing(sqlite3.connect(draft)) as copy,
            ):
                own.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                is_sound = copy.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
            if not is_sound:
                raise self._failure(_DAMAGED)
            draft.replace(path)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise LeagueError(f"{self.path} can't be copied to {path}: {cause}.") from None
        finally:
            if draft.exists():
                draft.unlink()

    def _failure(self, cause: str) -> LeagueError:
        kind = DamagedLeague if cause == _DAMAGED else LeagueError
        return kind(f"{self.path} can't be used: {cause}. Nothing was changed.")

    def _check_header(self) -> None:
        """SQLite is not let near a file until it is known to be a league, or empty."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("rb") as file:
                header = file.read(100)
        except FileNotFoundError:
            return
        except OSError as error:
            raise LeagueError(f"{self.path} can't be opened: {error.strerror}.") from None
        is_ours = int.from_bytes(header[_APPLICATION_ID_AT]) == migrations.APPLICATION_ID
        if header and not (header.startswith(_HEADER) and is_ours):
            raise DamagedLeague(f"{self.path} is not a RefDesk league. It was left as it is.")
        if not header and backup_folder(self.path).is_dir():
            raise self._failure(_DAMAGED)  # it has been emptied, since it once held something

    def _upgrade(self) -> None:
        version = migrations.version_of(self.database)
        latest = len(migrations.MIGRATIONS)
        if version > latest:
            raise LeagueError(
                f"{self.path} is in league format {version}, and this RefDesk reads up to "
                f"{latest}. Update RefDesk to open it. It was left as it is."
            )
        if version < latest:
            if version:
                self.copy_to(backup_path(self.path, self.clock(), f"format-{version}"))
            migrations.migrate(self.database, migrations.MIGRATIONS)


def _cause(error: BaseException) -> str:
    """SQLite rolls a failed write back itself. peewee's rollback then fails, and hides why."""
    link: BaseException | None = error
    while link is not None:
        if known := [text for key, text in _CAUSES.items() if key in str(link)]:
            return known[0]
        link = link.__context__
    return str(error)


def backup_folder(league: Path) -> Path:
    return league.with_name(f"{league.name}.backups")


def backup_path(league: Path, at: datetime, reason: str) -> Path:
    return backup_folder(league) / f"{at.astimezone(UTC):{STAMP}}_{reason}.backup"


def dumps(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


@lru_cache(maxsize=32)
def digest(text: str) -> str:
    """What the league knows a ruleset's text by."""
    return sha256(text.encode()).hexdigest()
