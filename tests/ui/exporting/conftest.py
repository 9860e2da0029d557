import pytest
from PySide6.QtWidgets import QWidget

from playing import case
from refdesk_ui.desk import Desk


@pytest.fixture
def desk(qtbot, empty_league):
    window = QWidget()
    qtbot.addWidget(window)
    desk = Desk(empty_league, window)
    yield desk
    desk.close()


@pytest.fixture
def duel(empty_league):
    """A fight's entries, with that fight begun as the league's first and none of them made."""
    fight = case("power-level-duel.yaml")
    empty_league.fights.start(fight.rules, empty_league.enrolled(fight.rules, fight.setup))
    return fight.entries


@pytest.fixture
def clipboard(qapp):
    qapp.clipboard().clear()
    return qapp.clipboard().text
