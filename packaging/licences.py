"""Gathers the licences of what a bundle holds: Python, its packages and the system's libraries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]e|copying|notice|\bofl\b", re.IGNORECASE)
_NOT_BUNDLED = {"altgraph", "pip", "refdesk"}
_COMMON = Path("/usr/share/common-licenses")


def gather(folder: Path, libraries: Iterable[str]) -> None:
    """A folder for each package in this environment, and for those that own these `libraries`."""
    for package in distributions():
        if package.name not in _NOT_BUNDLED:
            _copy_package(package, folder / f"{package.name}-{package.version}")
    for home in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (licence := Path(home, "LICENSE.txt")).is_file():
            _copy(licence, folder / "Python" / licence.name)
    for owner in set(_debian_owners(libraries)):
        _copy(Path("/usr/share/doc", owner, "copyright"), folder / "system" / f"{owner}.txt")
    if _COMMON.is_dir():  # Debian's notices, and Qt's, refer to these without quoting them
        shutil.copytree(_COMMON, folder / "common", dirs_exist_ok=True)


def _copy_package(package: Distribution, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # Some packages name their licence here, and ship no text of it.
    (folder / "METADATA.txt").write_text(package.read_text("METADATA") or "", encoding="utf-8")
    for file in package.files or ():
        if _LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc"):
            _copy(Path(file.locate()), folder.joinpath(*file.parts[1:] or file.parts))


def _debian_owners(libraries: Iterable[str]) -> Iterator[str]:
    if shutil.which("dpkg-query"):
        # Debian lists a library under /lib or /usr/lib, whichever it was loaded from.
        system = [each for each in libraries if each.startswith(("/lib", "/usr/lib"))]
        patterns = [f"*{each.removeprefix('/usr')}" for each in system]
        found = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True)
        yield from re.findall(r"^([\w.+-]+):", found.stdout, re.MULTILINE)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
