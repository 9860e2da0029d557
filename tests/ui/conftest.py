import pytest

from driving import Referee


@pytest.fixture
def referee(qtbot, monkeypatch, league):
    """Someone at the main window, with the sample league open."""
    return Referee(qtbot, monkeypatch, league)
