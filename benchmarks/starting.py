"""Times the start, from a new process to a painted window, beside that of a bare Qt window."""

import subprocess
import sys
from statistics import median
from time import time

from big_league import league_of
from measuring import ms

_RUNS = 21
# `ru_maxrss` won't do for the memory: Linux hands it down from the process that started this one.
_REPORT = """
import os, time
def report(*times):
    status = dict(line.split(":") for line in open("/proc/self/status"))
    print(*times, status["VmHWM"].split()[0], flush=True)
    os._exit(0)
"""
_BARE = """
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow
app = QApplication([]); window = QMainWindow(); window.setCentralWidget(QLabel("Hello"))
window.resize(1280, 720); window.show(); app.processEvents()
report(time.time())
"""
_OURS = """
import gc, pathlib, sys
from refdesk_ui.app import open_window
def in_place_of_the_event_loop():
    from PySide6.QtWidgets import QApplication, QMainWindow
    app = QApplication.instance()
    (window,) = [each for each in app.topLevelWidgets() if isinstance(each, QMainWindow)]
    roster, painted = window.roster(), []
    paint = type(roster.table.itemDelegate()).paint
    def noted(*arguments):
        paint(*arguments)
        painted.append(time.time())
    type(roster.table.itemDelegate()).paint = noted
    while roster.editor is None:
        app.processEvents()
    listed = painted[-1]
    app.processEvents(); app.processEvents()
    report(listed, time.time())
gc.freeze = in_place_of_the_event_loop  # the last call before the real one
open_window(pathlib.Path(sys.argv[1]))
"""


def _launch(program: str, *arguments: str) -> list[float]:
    """The seconds to each moment that it reports, and then its megabytes."""
    began, command = time(), [sys.executable, "-c", _REPORT + program, *arguments]
    *times, kilobytes = subprocess.run(command, capture_output=True, check=True).stdout.split()
    return [*(float(each) - began for each in times), int(kilobytes) / 1024]


def start() -> None:
    league = str(league_of(10_000, 5_000))
    runs = [(*_launch(_OURS, league), *_launch(_BARE)) for _ in range(_RUNS)]
    roster, sheet, memory, bare, bare_memory = zip(*runs, strict=True)
    for name, times in (("the roster", roster), ("the first sheet too", sheet)):
        ratio = median(ours / floor for ours, floor in zip(times, bare, strict=True))
        print(f"start, to {name}: {ms(median(times))}, {ratio:.1f} × a bare {ms(median(bare))}")
    ours, floor = median(memory), median(bare_memory)
    print(f"start: {ours:.0f} MB, {ours / floor:.1f} × a bare window's {floor:.0f} MB")
