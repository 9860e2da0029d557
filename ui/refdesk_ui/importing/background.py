"""Long work on the league, off the window's thread."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from refdesk.league import Change, League
from refdesk_ui.desk import Desk
from refdesk_ui.widgets.jobs import Job, Report
from refdesk_ui.widgets.notice import Notice

T = TypeVar("T")


def on_league(
    desk: Desk,
    starter: QWidget,
    notice: Notice,
    title: str,
    work: Callable[[League, Report], T],
    done: Callable[[T], object],
) -> None:
    """The `starter` is disabled meanwhile, and a failure is shown in the `notice`.

    The work has the league's file to itself, so the window hears of ten thousand new fighters
    once, and not once for each.
    """
    path = desk.league.path

    def run(report: Report) -> T:
        topics = set()
        with League(path) as league:
            league.listen(lambda change: topics.add(change.topic))
            result = work(league, report)
        for topic in topics:
            desk.changed.emit(Change(topic))
        return result

    notice.clear()
    starter.setEnabled(False)
    job = Job(starter.window(), run, done, notice.say, title)
    job.destroyed.connect(lambda: isValid(starter) and starter.setEnabled(True))
