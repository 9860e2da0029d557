from datetime import date

import pytest

from seasons import Season, set_clock


@pytest.fixture
def league(empty_league):
    """An empty league in UTC, on the last day of March 2026."""
    empty_league.store.database.execute_sql("PRAGMA synchronous = OFF")  # no power cut is tested
    empty_league.calendar.set_zone("UTC")
    set_clock(empty_league, date(2026, 3, 31))
    return empty_league


@pytest.fixture
def power(league):
    return Season(league, "power-level")


@pytest.fixture
def spirit(league):
    return Season(league, "spirit-power")


@pytest.fixture
def suits(league):
    return Season(league, "mobile-suit")


@pytest.fixture
def tub(league):
    return Season(league, "tub")


@pytest.fixture
def race(league):
    return Season(league, "warrior-race")
