"""Keeps a second copy of the window off a league, since neither would see the other's changes.

The file is safe without it: SQLite makes writers take turns. So the command line takes no lock,
and a folder in which none can be made is no reason to refuse a league.
"""

from pathlib import Path
from weakref import WeakValueDictionary

from PySide6.QtCore import QLockFile

from refdesk.league import League, LeagueError

_held: WeakValueDictionary[Path, QLockFile] = WeakValueDictionary()
"""A window may open its league again before closing it. A lock ends with its last holder."""


class LockedLeague(League):
    """A league that no other copy of the window can open until it is closed."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._lock: QLockFile | None = None
        try:
            self._lock = _lock(path)
        except LeagueError:
            self.close()
            raise

    def close(self) -> None:
        super().close()
        self._lock = None


def _lock(league: Path) -> QLockFile:
    path = Path(f"{league.resolve()}.lock")
    if (lock := _held.get(path)) is None:
        # Qt takes over a lock whose process has gone, or an old one that no process has open.
        lock = QLockFile(str(path))
        if not lock.tryLock(0) and lock.error() is QLockFile.LockError.LockFailedError:
            raise LeagueError(
                f"{league} is already open in another RefDesk window. "
                "Use that window, or close it and try again."
            )
        _held[path] = lock
    return lock
