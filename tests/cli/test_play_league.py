import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from refdesk.league import League

A, B, C = ({"name": name, "speed": 10} for name in "ABC")
WOUND = {"who": "A", "do": "set", "values": {"hp": 100}, "reason": "test"}
WIN = {"do": "settle", "winner": "A"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "club.refdesk"


@pytest.fixture
def play(cli, tmp_path, path):
    def run(fighters, *script, options=(), **setup):
        file = tmp_path / "fight.json"
        setup = {"ruleset": "power-level", "date": "2026-03-02", **setup}
        file.write_text(json.dumps({**setup, "fighters": fighters, "script": script}))
        return cli("play", file, "--league", path, *options)

    return run


def test_a_fight_that_breaks_a_limit_is_not_stored_nor_are_its_new_fighters(play, path):
    assert play([A, B], WIN)[0] == 0
    status, output, complaint = play([C, "B"], {"do": "settle", "draw": True}, options=["--json"])
    assert status == 1
    assert "Someone beaten today can't be attacked: B was beaten" in complaint
    assert [entry["accepted"] for entry in json.loads(output)["entries"]] == [False]
    with League(path) as league:
        assert [member.name for member in league.roster.members()] == ["A", "B"]
        assert len(league.fights.listings()) == 1


def test_force_goes_on_and_its_reason_is_printed(play):
    play([A, B], WIN)
    status, output, _ = play([C, "B"], force="Both agreed")
    assert status == 0
    assert "despite the rules (Someone beaten today" in output
    assert "Both agreed." in output


def test_wounds_are_carried_by_date(play):
    play([A, B], WOUND, WIN)
    status, output, _ = play(
        ["A", C], {"expect": {"A.hp": 300, "A.credits": 150}}, date="2026-03-04"
    )
    assert status == 0
    assert "A starts with 300 / 500 HP." in output


def test_undoing_a_settlement_in_a_script_takes_its_wounds_back(play):
    play([A, B], WOUND, WIN, {"do": "undo"})
    assert play(["A", C], {"expect": {"A.hp": 500, "A.credits": 0}})[0] == 0


def test_a_script_without_a_date_is_fought_today_in_the_leagues_zone(play, path):
    for zone, fighters in (("Etc/GMT-14", [A, B]), ("Etc/GMT+12", ["A", C])):
        with League(path) as league:
            league.calendar.set_zone(zone)
            before = datetime.now(ZoneInfo(zone)).date()
            play(fighters, date=None)
            assert str(before) <= league.fights.listings()[0].date <= str(league.calendar.today())


def test_playing_leaves_a_backup(play, path):
    play([A, B], WIN)
    with League(path) as league:
        assert [backup.is_sound() for backup in league.backups.all()] == [True]


def test_a_damaged_league_is_reported_and_left_as_it_is(play, path):
    path.write_bytes(b"not a league")
    status, _, complaint = play([A, B], WIN)
    assert (status, path.read_bytes()) == (2, b"not a league")
    assert "not a RefDesk league" in complaint
