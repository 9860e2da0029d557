"""The window and the command line may have one league open at once."""

import sqlite3
from contextlib import closing

import pytest

from durability.children import child
from durability.chores import opened
from durability.hazards import DONE, NOW, override, read_roster
from playing import start
from refdesk.league import LeagueError
from seasons import Season


def roster_seen_by_another(path):
    with child(read_roster, path) as pipe:
        return pipe.recv()


def test_two_programs_entering_in_one_fight_lose_nothing_of_each_others(path):
    values = list(range(1, 16))
    with opened(path) as league:
        number = start(league, "power-level").number
        with (
            child(override, path, number, 0, values) as one,
            child(override, path, number, 1, values) as other,
        ):
            assert (one.recv(), other.recv()) == (NOW, NOW)
            one.send(NOW)
            other.send(NOW)
            assert (one.recv(), other.recv()) == (DONE, DONE)
        kept = league.fights.open(number)
    assert kept.is_whole
    for seat in (0, 1):
        assert [each.values["hp"] for each in kept.fight.entries if each.who == seat] == values


def test_a_writer_that_is_kept_waiting_is_told_to_try_again(path):
    with opened(path) as league, closing(sqlite3.connect(path)) as other:
        league.store.database.timeout = 0
        season = Season(league, "power-level")
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(LeagueError, match="another program is writing to it"):
            season.add("Ash")
        other.rollback()
        season.add("Ash")
    assert roster_seen_by_another(path).count("Ash") == 1


def test_a_background_jobs_connection_leaves_the_windows_hold_on_the_file(path):
    """Were it lost, the next program to close the league would delete the log that is in use."""
    with opened(path) as league:
        season = Season(league, "power-level")
        opened(path).close()
        for name in ("Ash", "Birch", "Cedar"):
            season.add(name)
            assert name in roster_seen_by_another(path)
