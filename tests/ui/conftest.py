import gc

import pytest

from driving import Referee


@pytest.fixture
def referee(qtbot, monkeypatch, league):
    """Someone at the main window, with the sample league open."""
    return Referee(qtbot, monkeypatch, league)


@pytest.fixture(autouse=True)
def no_collecting_in_jobs():
    """As in the app, garbage is collected only on the window's thread."""
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()
