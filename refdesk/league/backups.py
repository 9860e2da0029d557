"""Backups: whole copies of the league's file, in a folder beside it.

Automatic ones are thinned as they age. Those made by hand, or before a migration, are
kept until the referee deletes them.
"""

import os
import sqlite3
from collections.abc import Hashable, Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from refdesk.files import write_whole
from refdesk.league import migrations
from refdesk.league.store import STAMP, LeagueError, Store, backup_folder, backup_path

AUTOMATIC = "automatic"
BY_HAND = "by-hand"
EVERY = timedelta(minutes=30)


class Backup(Struct, frozen=True):
    path: Path
    at: datetime
    reason: str

    @property
    def why(self) -> str:
        if self.reason.startswith("format-"):
            return f"Before an update from {self.reason.replace('-', ' ')}"
        return self.reason.replace("-", " ").capitalize()

    def is_sound(self) -> bool:
        try:
            # Not `as_uri`, which makes a host of a Windows share, and SQLite refuses any host.
            path = quote(os.fsencode(self.path.resolve().as_posix()), safe="/:")
            address = f"file://{'' if path.startswith('/') else '/'}{path}?mode=ro"
            with closing(sqlite3.connect(address, uri=True)) as copy:
                (owner,) = copy.execute("PRAGMA application_id").fetchone()
                (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.Error:
            return False
        return bool(owner == migrations.APPLICATION_ID and verdict == "ok")


def backups_of(league: Path) -> list[Backup]:
    """Newest first. The league itself need not be readable."""
    found = []
    for path in backup_folder(league).glob("*.backup"):
        stamp, _, reason = path.stem.rpartition("_")
        with suppress(ValueError):
            found.append(Backup(path, datetime.strptime(stamp, STAMP).replace(tzinfo=UTC), reason))
    return sorted(found, key=lambda backup: backup.at, reverse=True)


def last_good(league: Path) -> Backup | None:
    return next((backup for backup in backups_of(league) if backup.is_sound()), None)


def restore(league: Path, backup: Backup) -> Path:
    """Make a new league out of a backup, beside the old one, which is not touched."""
    if not backup.is_sound():
        raise LeagueError(f"{backup.path} is damaged too. Choose an older backup.")
    stem = league.stem.partition(" (restored")[0]
    names = (f"{stem} (restored{f' {n}' if n > 1 else ''}){league.suffix}" for n in count(1))
    paths = (league.with_name(name) for name in names)
    path = next(each for each in paths if not each.exists() and not backup_folder(each).exists())
    write_whole(path, backup.path.read_bytes())
    return path


def surplus(backups: Iterable[Backup], now: datetime) -> list[Backup]:
    """The automatic backups with a newer one in the same hour, day, week or month, by age."""
    periods: set[Hashable] = set()
    spare = []
    for backup in sorted(backups, key=lambda each: each.at, reverse=True):
        if backup.reason == AUTOMATIC:
            period = _period(backup.at, now - backup.at)
            if period in periods:
                spare.append(backup)
            periods.add(period)
    return spare


def _period(at: datetime, age: timedelta) -> str:
    if age < timedelta(days=1):
        return f"{at:%Y-%m-%d %H}"
    if age < timedelta(weeks=2):
        return f"{at:%Y-%m-%d}"
    return f"{at:%G week %V}" if age < timedelta(weeks=12) else f"{at:%Y-%m}"


class Backups:
    """Its methods use no connection of the league's, so they may run on any thread."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def folder(self) -> Path:
        return backup_folder(self._store.path)

    def all(self) -> list[Backup]:
        return backups_of(self._store.path)

    def take(self, reason: str = BY_HAND) -> Backup:
        now = self._store.clock()
        backup = Backup(backup_path(self._store.path, now, reason), now, reason)
        self._store.copy_to(backup.path)
        for spare in surplus(self.all(), now):
            with suppress(OSError):  # one that is in use goes next time
                spare.path.unlink()
        return backup

    def take_if_due(self) -> Backup | None:
        """An automatic backup, unless there is a recent one."""
        now = self._store.clock()
        is_covered = any(timedelta() <= now - backup.at < EVERY for backup in self.all())
        return None if is_covered else self.take(AUTOMATIC)
