import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from durability.chores import rebuild_fighters
from refdesk.errors import InputError
from refdesk.league import Change, DamagedLeague, League, LeagueError, Topic, migrations
from refdesk.league.backups import (
    AUTOMATIC,
    BY_HAND,
    Backup,
    backups_of,
    last_good,
    restore,
    surplus,
)
from seasons import set_clock


def names(path):
    with League(path) as league:
        return [member.name for member in league.roster.members()]


def test_changes_are_announced_once_stored_and_never_if_rolled_back(power, league):
    heard = []
    league.listen(heard.append)
    with pytest.raises(InputError), league.together():
        power.add("A")
        power.add("")
    assert (heard, league.roster.ids()) == ([], [])
    with league.together():
        fighter = power.add("A")
        assert heard == []
    assert Change(Topic.ROSTER, fighter) in heard


def test_a_newer_format_is_left_alone(league):
    league.store.database.execute_sql("PRAGMA user_version = 99")
    with pytest.raises(LeagueError, match="Update RefDesk"):
        League(league.path)


def test_a_migration_is_preceded_by_a_backup_and_keeps_child_rows(power, league, monkeypatch):
    fighter = power.add("A")
    league.close()
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, rebuild_fighters))
    with League(league.path) as newer:
        assert len(newer.history.of(fighter)) == 1
    (backup,) = backups_of(league.path)
    assert (backup.why, backup.is_sound()) == ("Before an update from format 1", True)


def test_a_migration_that_fails_changes_nothing(power, league, monkeypatch):
    def broken(database):
        database.execute_sql("DELETE FROM fighter")
        database.execute_sql("ALTER TABLE nothing ADD x")

    power.add("A")
    league.close()
    with monkeypatch.context() as patch, pytest.raises(LeagueError):
        patch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, broken))
        League(league.path)
    assert names(league.path) == ["A"]


def test_someone_elses_database_is_not_touched(tmp_path):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE notes (text)")
    before = path.read_bytes()
    with pytest.raises(LeagueError, match="not a RefDesk league"):
        League(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(100) + data[100:],
        lambda data: data[:8192] + b"\xff" * 8192 + data[16384:],
    ],
)
def test_a_damaged_file_is_never_written_and_its_last_good_backup_opens(power, league, damage):
    power.add("A")
    good = league.backups.take()
    set_clock(league, "2026-04-01T00:00Z")
    league.backups.take().path.write_bytes(b"spoilt")
    league.close()
    league.path.write_bytes(damaged := damage(league.path.read_bytes()))
    with pytest.raises(DamagedLeague):
        League(league.path)
    assert last_good(league.path) == good
    first, second = restore(league.path, good), restore(league.path, good)
    assert (first.stem, second.stem) == ("test (restored)", "test (restored 2)")
    assert names(first) == ["A"]
    assert league.path.read_bytes() == damaged


@pytest.mark.skipif(sys.platform == "win32", reason="an open file can't be deleted there")
def test_a_league_whose_file_has_gone_keeps_its_last_backup(league):
    good = league.backups.take(AUTOMATIC)
    league.path.unlink()
    set_clock(league, "2026-03-31T12:45Z")
    with pytest.raises(LeagueError, match="can't be copied"):
        league.backups.take_if_due()
    assert (league.backups.all(), league.path.exists()) == ([good], False)


def test_automatic_backups_are_half_an_hour_apart_and_thinned_as_they_are_taken(league):
    taken = []
    for time in ("10:00", "10:29", "10:30", "11:00"):
        set_clock(league, f"2026-03-02T{time}Z")
        taken.append(league.backups.take_if_due() is not None)
    assert taken == [True, False, True, True]
    assert [f"{backup.at:%H:%M}" for backup in league.backups.all()] == ["11:00", "10:30"]


def test_a_year_of_backups_thins_to_hours_days_weeks_and_months():
    now = datetime(2026, 12, 31, 23, 59, tzinfo=UTC)
    hourly = [Backup(Path(), now - timedelta(hours=n), AUTOMATIC) for n in range(24 * 365)]
    by_hand = Backup(Path(), now - timedelta(days=200, minutes=1), BY_HAND)
    kept = {*hourly, by_hand} - set(surplus([*hourly, by_hand], now))
    ages = [(now - backup.at).days for backup in kept - {by_hand}]
    spans = ((0, 1), (1, 14), (14, 84), (84, 365))
    assert [sum(low <= age < high for age in ages) for low, high in spans] == [24, 13, 11, 10]
    assert by_hand in kept
