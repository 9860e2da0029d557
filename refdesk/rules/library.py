"""Where rulesets are found: the shipped ones, the user's own, and any file named by its path."""

from functools import lru_cache
from pathlib import Path

from refdesk.errors import InputError, did_you_mean
from refdesk.files import data_folder, read_text, shipped
from refdesk.rules.load import read_ruleset
from refdesk.rules.model import Ruleset

MOST_BYTES = 1_000_000


def user_folder() -> Path:
    return data_folder() / "rulesets"


def ruleset_files() -> dict[str, Path]:
    """Each game's file by id. One of the user's own hides a shipped one of the same id."""
    folders = (shipped("rulesets"), user_folder())
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.yaml"))}


def load_ruleset(name: str | Path, folder: Path = Path()) -> Ruleset:
    """Load a game by its id, or from a path that is taken from `folder`."""
    known = ruleset_files()
    path = known.get(name) if isinstance(name, str) else None
    if path is None:
        path = folder / name
        if not path.suffix and not path.is_file():
            raise InputError(f'There is no game called "{name}".{did_you_mean(str(name), known)}')
    return ruleset_from_text(path.stem, read_text(path, MOST_BYTES), str(path))


@lru_cache(maxsize=32)
def ruleset_from_text(id_: str, text: str, file: str = "") -> Ruleset:
    return read_ruleset(id_, text, file or f"{id_}.yaml")
