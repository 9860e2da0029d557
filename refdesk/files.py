"""Finding, reading and writing files, with failures that say what went wrong."""

import codecs
import os
import shutil
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from refdesk import __version__
from refdesk.errors import FileFault, RefDeskError

_PACKAGE = Path(__file__).parent
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def shipped(folder: str) -> Path:
    """`rulesets`, `resources` or `docs`: inside the installed package, or else in the checkout."""
    in_checkout = _PACKAGE.parent / folder
    is_checkout = (_PACKAGE.parent / "pyproject.toml").is_file() and in_checkout.is_dir()
    return in_checkout if is_checkout else _PACKAGE / "_data" / folder


def data_folder() -> Path:
    """Where the user's leagues, rulesets and settings live."""
    return Path(os.environ.get("REFDESK_HOME") or user_data_path("RefDesk", appauthor=False))


def log_error(error: BaseException) -> str:
    """Add to the log of unexpected errors. Says where it is, or why it can't be written."""
    log = data_folder() / "errors.log"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(f"\n{datetime.now():%Y-%m-%d %H:%M:%S} RefDesk {__version__}\n")
            traceback.print_exception(error, file=file)
    except OSError as failure:
        return f"The details could not be written to {log}: {failure.strerror}."
    return f"The details are in {log}."


def read_text(path: Path, most_bytes: int) -> str:
    """A text file as editors save it: Unicode with or without a mark, or Windows' western set."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise FileFault(str(path), 0, f"This can't be read: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise FileFault(str(path), 0, f"This is larger than the limit of {most_bytes:,} bytes.")
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise FileFault(str(path), 0, "This is not a text file. Save it as UTF-8 text.")


def write_whole(path: Path, data: bytes) -> None:
    """Write all of `data`, or leave whatever was at `path` as it was."""
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            path.write_bytes(data)  # a pipe or a device can't be swapped for a file
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                with suppress(OSError):  # some file systems have no modes
                    shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            if draft.exists():
                draft.unlink()
    except OSError as error:
        raise RefDeskError(f"{path} can't be written: {error.strerror}.") from None
