"""PyInstaller's recipe. bundle.py runs it in an environment where RefDesk is installed."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from refdesk import __version__
from refdesk.files import shipped

sys.path.append(SPECPATH)
import licences


def drawn_icon() -> str:
    """PyInstaller turns a PNG into the icon format of Windows or macOS, but can't read an SVG."""
    path = str(Path(workpath, "refdesk.png"))
    reader = QImageReader(str(shipped("resources") / "icons" / "refdesk.svg"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(path):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")
    return path


analysis = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    # These are imported by name. The window is found through the metadata.
    hiddenimports=[
        *collect_submodules("refdesk.cli"),
        *collect_submodules("refdesk_ui"),
        "_rl_accel",
    ],
    datas=[
        *copy_metadata("refdesk"),
        *collect_data_files("refdesk"),
        *collect_data_files("arabic_reshaper"),
    ],
    excludes=["readline", "tkinter"],
)
licences.gather(Path(workpath, "licences"), [source for _, source, _ in analysis.binaries])

icon = drawn_icon()
modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=has_console,
        icon=None if sys.platform == "linux" else icon,
    )
    for name, has_console in (("refdesk-window", False), ("refdesk", True))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="RefDesk")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="RefDesk.app",
        icon=icon,
        version=__version__,
        info_plist={"CFBundleExecutable": "refdesk-window", "LSBackgroundOnly": False},
    )
