"""Saves an export as a file, anywhere but over the league that it came from."""

from pathlib import Path

from refdesk.errors import InputError
from refdesk.files import write_whole


def save_export(path: Path, data: bytes, *, league: Path) -> None:
    if _is_same_file(path, league):
        raise InputError(f"{path} is the league itself. Export to another file.")
    write_whole(path, data)


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False  # it is a new file, or else writing it will say what is wrong
