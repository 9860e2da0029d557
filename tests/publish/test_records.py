import json

import pytest

from playing import CASES, case
from refdesk.fight.entries import Note, Override
from refdesk.publish.records import write_record

DUELS = sorted(path.name for path in CASES.glob("*.yaml"))


@pytest.fixture
def verify(cli, tmp_path):
    def run(record):
        path = tmp_path / "fight.json"
        path.write_bytes(record if isinstance(record, bytes) else json.dumps(record).encode())
        return cli("verify", path)

    return run


@pytest.fixture
def record():
    return json.loads(write_record(case("tub-duel.yaml")))


@pytest.mark.parametrize("name", DUELS)
def test_a_record_of_each_game_holds_and_needs_no_league(verify, home, name):
    fight = case(name)
    status, out, _ = verify(write_record(fight))
    assert status == 0
    assert out.endswith(f"the recorded results. {fight.outcome}.\n")
    assert not home.exists()


def test_a_changed_result_is_named_with_both_figures(verify, record):
    record["entries"][5]["results"][0][-1] = 9
    record["entries"][-1]["results"] = []
    status, out, _ = verify(record)
    assert status == 1
    assert "Entry 6 differs: the record has Ryker.hp 24 → 9" in out
    assert "replay gives Ryker.hp 24 → 8" in out


def test_a_changed_die_is_caught_at_its_own_entry(verify, record):
    record["entries"][5]["entry"]["faces"] = [89]
    status, out, _ = verify(record)
    assert (status, "Entry 6 differs" in out) == (1, True)


def test_an_entry_that_the_rules_refuse_is_a_difference(verify, record):
    record["entries"][0]["entry"]["faces"] = [101]
    status, out, _ = verify(record)
    assert (status, "Entry 1 differs: the rules refuse it" in out) == (1, True)


def test_a_changed_sheet_is_caught_where_it_first_matters(verify, record):
    record["setup"]["entrants"][0]["sheet"]["defense"] = 9
    assert "Entry 6 differs" in verify(record)[1]


def test_a_record_with_other_rules_than_ours_says_so(verify, record):
    record["ruleset"]["text"] += "\n# a house edition\n"
    status, out, _ = verify(record)
    assert (status, "its own copy of Tub Ultimate Battle" in out) == (0, True)


def test_a_record_holds_without_the_entries_that_it_withholds(verify):
    later = (Note("psst", private=True), Override(0, {"hp": 5}))
    record = json.loads(write_record(case("tub-duel.yaml").until(4).enter(*later)))
    assert [entry["number"] for entry in record["entries"]] == [1, 2, 3, 6]
    assert verify(record)[0] == 0


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"format": "other"}, "not a RefDesk fight record"),
        ({"version": 99}, "Update RefDesk"),
        ({"entries": [{"number": 1, "entry": {"type": "dance"}}]}, "$.entries[0].entry"),
        ({"ruleset": {"id": "tub", "text": "name: ["}}, "the record's ruleset:"),
        ({"setup": {"entrants": [{"name": "A", "sheet": {"level": "high"}}]}}, "not a number"),
    ],
)
def test_a_damaged_record_is_unreadable_and_the_cause_is_named(verify, record, changes, complaint):
    status, _, err = verify(record | changes)
    assert status == 2
    assert "fight.json" in err
    assert complaint in err


@pytest.mark.parametrize(
    "data", [b"", b"[1]", b'{"format": "refd', b"\0\1\2", b"[" * 100_000], ids=len
)
def test_a_file_that_is_no_record_is_unreadable(verify, data):
    status, _, err = verify(data)
    assert (status, "This is not a" in err) == (2, True)
