"""The errors that RefDesk reports to its user. Each message names its cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class RefDeskError(Exception):
    """Something that the user can read and mend, shown without a traceback."""


class InputError(RefDeskError):
    """A value or a file that can't be read."""


class FileFault(InputError):
    """A fault at a known place in a ruleset or a script. Line 0 means the file as a whole."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(f"{file}:{line}: {cause}" if line else f"{file}: {cause}")
        self.file = file
        self.line = line
        self.cause = cause


class FormulaError(RefDeskError):
    """A formula that can't be understood, or that fails with these values."""


class Refused(RefDeskError):
    """An entry or an operation that was turned down, leaving everything as it was.

    `forceable` is true when only a game's rule stands in the way, so the referee may allow it.
    """

    def __init__(self, reason: str, *, forceable: bool = False) -> None:
        super().__init__(reason)
        self.forceable = forceable


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to follow "there is no such name": the nearest one, or else a short list."""
    names = list(dict.fromkeys(known))
    folded = {name.casefold(): name for name in names}
    if near := get_close_matches(word.casefold(), folded, n=1):
        return f' Did you mean "{folded[near[0]]}"?'
    return f" Use one of: {', '.join(names)}." if 0 < len(names) <= 16 else ""
