"""Measures the app against its speed targets, each beside its floor in the same run.

    python benchmarks/speed.py [start entry search formula opening pdf scaling]

The large leagues take a few minutes to build, and are kept in build/benchmarks.
"""

import gc
import io
import os
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import ceil
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import big_league
import pypdfium2
from big_league import GAME, LONG_FIGHT, long_entries
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from reportlab.pdfgen.canvas import Canvas

from refdesk.fight.amend import amend
from refdesk.fight.entries import Act
from refdesk.fight.fight import Fight
from refdesk.formula.resolve import read_formula
from refdesk.formula.terms import Env
from refdesk.formula.values import NUMBER
from refdesk.league import League
from refdesk.publish.fights import fight_document
from refdesk.publish.paper import Paper, to_pdf
from refdesk.publish.sheets import Profile, sheets_document
from refdesk.rules.library import load_ruleset
from refdesk.rules.sheet import read_sheet
from refdesk_ui import collector
from refdesk_ui.main_window import MainWindow

KEPT = Path(__file__).parents[1] / "build" / "benchmarks"
REPORT = """
import resource
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, flush=True); import os; os._exit(0)
"""
BARE_WINDOW = """
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow
app = QApplication([]); window = QMainWindow(); window.setCentralWidget(QLabel("Hello"))
window.resize(1280, 720); window.show(); app.processEvents()
"""
OUR_WINDOW = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from refdesk_ui.app import open_window
def first_paint(app):
    app.processEvents(); exec(sys.argv[2])
QApplication.exec = first_paint
open_window(Path(sys.argv[1]))
"""


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median wall time."""
    taken = []
    for _ in range(times):
        began = perf_counter()
        work()
        taken.append(perf_counter() - began)
    return median(taken)


def side_by_side(
    ours: Callable[[], object], floor: Callable[[], object], times: int
) -> tuple[float, float]:
    """Our median time, and its median ratio to the floor's. Taking turns cancels drift."""
    pairs = [(seconds(ours), seconds(floor)) for _ in range(times)]
    return median(one for one, _ in pairs), median(one / other for one, other in pairs)


def ms(time: float) -> str:
    return f"{time * 1000:.1f} ms"


def league_of(fighters: int, fights: int) -> Path:
    """A scratch copy of the league of this size."""
    kept = KEPT / f"{fighters}-{fights}.refdesk"
    if not kept.exists():
        big_league.build(kept.with_suffix(".part"), fighters, fights)
        kept.with_suffix(".part").rename(kept)
    return Path(shutil.copy(kept, tempfile.mkdtemp(dir=os.environ["REFDESK_HOME"])))


@cache
def application() -> QApplication:
    return QApplication([])


def window_on(path: Path) -> MainWindow:
    application()
    window = MainWindow(League(path))
    window.show()
    gc.disable()
    collector.take_over(window)
    QTest.qWait(300)
    return window


def start() -> None:
    def launch(*arguments: str) -> tuple[float, float]:
        runs = []
        for _ in range(7):
            began = perf_counter()
            done = subprocess.run(
                [sys.executable, "-c", *arguments], capture_output=True, check=True
            )
            runs.append((perf_counter() - began, int(done.stdout) / 1024))
        return median(time for time, _ in runs), median(memory for _, memory in runs)

    (bare, bare_mb), (ours, our_mb) = (
        launch(BARE_WINDOW + REPORT),
        launch(OUR_WINDOW, str(league_of(10_000, 5_000)), REPORT),
    )
    print(f"start: {ms(ours)}, {ours / bare:.1f} × a bare window's {ms(bare)}")
    print(f"start: {our_mb:.0f} MB, {our_mb / bare_mb:.1f} × a bare window's {bare_mb:.0f} MB")


def entry() -> None:
    window, entries = window_on(league_of(10_000, 5_000)), long_entries(2_120)
    fights, medians = window.desk.league.fights, []
    for first in (20, 2_000):
        number = fights.start(load_ruleset(GAME), LONG_FIGHT).number
        fights.enter(number, *entries[:first])
        fights.mark_copied(number, first)
        window.desk.show_fight(number)
        QTest.qWait(500)
        taken = []
        for place, each in enumerate(entries[first : first + 120], first + 1):
            taken.append(
                seconds(
                    lambda n=number, e=each: (fights.enter(n, e), application().processEvents())
                )
            )
            if place % 2 == 0:
                fights.mark_copied(number, place)
            QTest.qWait(30)
        medians.append(median(taken))
        slow = quantiles(taken, n=20)[-1]
        print(f"entry from {first:,}: median {ms(medians[-1])}, 95% under {ms(slow)}")
    print(f"entry: {medians[1] / medians[0]:.2f} × as slow at 2,000 as at 20")
    window.close()


def search() -> None:
    for fighters, fights in ((10_000, 5_000), (100_000, 0)):
        window, taken = window_on(league_of(fighters, fights)), []
        box = window.roster().search
        for word in ("karito", "melan", "shabre", "zz", "ly os") * 3:
            for letter in word:
                taken.append(
                    seconds(
                        lambda b=box, k=letter: (
                            QTest.keyClicks(b, k),
                            application().processEvents(),
                        )
                    )
                )
            box.clear()
            QTest.qWait(30)
        print(f"search of {fighters:,}: median {ms(median(taken))}, slowest {ms(max(taken))}")
        window.close()


def formula() -> None:
    state = Fight.begin(load_ruleset(GAME), LONG_FIGHT).state
    values = {
        "share": Fraction(1, 2),
        "force": Fraction(5),
        "level": Fraction(110),
        "cut": Fraction(3, 10),
    }
    scope = state.rules.scope
    for name in values:
        scope = scope.having(name, NUMBER)
    term = read_formula("round_up(share * force * level * (1 - cut))", scope)
    share, force, level, cut = values.values()
    assert term.work(Env(state, values)).value == ceil(share * force * level * (1 - cut))
    worked, ratio = side_by_side(
        lambda: [term.work(Env(state, values)).value for _ in range(1_000)],
        lambda: [ceil(share * force * level * (1 - cut)) for _ in range(1_000)],
        51,
    )
    print(f"formula: {worked * 1000:.1f} µs, {ratio:.1f} × plain Fractions")


def opening() -> None:
    path = league_of(10_000, 5_000)
    with League(path) as league:
        number = league.fights.start(load_ruleset(GAME), LONG_FIGHT).number
        fight = league.fights.enter(number, *long_entries(2_000)).fight

    def reopen() -> None:
        with League(path) as again:
            again.fights.open(number)

    print(f"replaying 2,000 entries: {ms(seconds(reopen, 5))}")
    changed = Act(1, "defend", {"blocked": "40%"})
    print(f"amending the second of 2,000: {ms(seconds(partial(amend, fight, 2, changed), 5))}")


def record_pdf(fight: Fight) -> bytes:
    return to_pdf(fight_document(fight), Paper.A4).data


def long_fight(entries: int) -> Fight:
    return Fight.begin(load_ruleset(GAME), LONG_FIGHT).enter(*long_entries(entries))


def pdf() -> None:
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

    document = fight_document(long_fight(600))
    pages = [
        p.get_textpage().get_text_range().splitlines()
        for p in pypdfium2.PdfDocument(to_pdf(document, Paper.A4).data)
    ]

    def drawn() -> None:
        canvas = Canvas(io.BytesIO())
        for lines in pages:
            for place, line in enumerate(lines):
                canvas.drawString(40, 800 - 10 * place, line)
            canvas.showPage()
        canvas.save()

    def flowed() -> None:
        style = ParagraphStyle("plain", fontSize=8, leading=9)
        story = [
            part for lines in pages for part in (*(Paragraph(t, style) for t in lines), PageBreak())
        ]
        SimpleDocTemplate(io.BytesIO()).build(story)

    for name, bare in (("drawn strings", drawn), ("plain paragraphs", flowed)):
        ours, ratio = side_by_side(partial(to_pdf, document, Paper.A4), bare, 7)
        print(f"PDF page: {ms(ours / len(pages))}, {ratio:.1f} × the same text as {name}")


def sheets_pdf(count: int) -> bytes:
    rules = load_ruleset(GAME)
    sheet = read_sheet(rules, big_league.TIRELESS)
    return to_pdf(
        sheets_document([Profile(rules, f"Ada {n}", sheet) for n in range(count)]), Paper.A4
    ).data


def peak(work: Callable[[], object]) -> int:
    gc.collect()
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def scaling() -> None:
    for name, few, many in (
        ("entries", partial(long_fight, 200), partial(long_fight, 2_000)),
        ("sheets", partial(sheets_pdf, 20), partial(sheets_pdf, 200)),
        ("pages", partial(record_pdf, long_fight(200)), partial(record_pdf, long_fight(2_000))),
    ):
        time, memory = side_by_side(many, few, 5)[1], peak(many) / peak(few)
        print(f"ten times the {name}: {time:.1f} × the time, {memory:.1f} × the memory")


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    benchmarks = {
        each.__name__: each for each in (start, entry, search, formula, opening, pdf, scaling)
    }
    KEPT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=KEPT) as home:
        os.environ["REFDESK_HOME"] = home
        for chosen in sys.argv[1:] or benchmarks:
            benchmarks[chosen]()
            gc.enable()
