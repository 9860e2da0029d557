"""formats/ keeps a league and a record in each format, as RefDesk wrote them at the time.

They are never made again. A new format adds a file: the fights of cases/*.yaml played into a
league, or the record of the second of them.
"""

import shutil
from pathlib import Path

import pytest

from refdesk.league import League, migrations
from refdesk.publish import records

FORMATS = Path(__file__).parent / "formats"


@pytest.mark.parametrize("version", range(1, len(migrations.MIGRATIONS) + 1))
def test_a_league_of_each_format_opens_whole(version, tmp_path):
    with League(shutil.copy(FORMATS / f"league-{version}.refdesk", tmp_path)) as league:
        listings = league.fights.listings()
        fights = [league.fights.open(each.number) for each in listings]
        assert [(kept.fight.title, kept.is_whole) for kept in fights] == [
            ("Arn, Bel and Cid v Xal", True),
            ("Ryker v Megido", True),
            ("Aya v Ben", True),
            ("Rusk v Kael", True),
            ("Dune v Wyrm", True),
        ]
        sheets = {m.name: m.sheet(league.games.rules(m.game)) for m in league.roster.members()}
        assert len(sheets) == 12
        assert sheets["Arn"].values["power_level"] == 55_944
        league.fights.undo(fights[0].number)
        arn = league.roster.the_one_called("Arn")
        assert arn.sheet(league.games.rules(arn.game)).values["power_level"] == 48_000


@pytest.mark.parametrize("version", range(1, records.VERSION + 1))
def test_a_record_of_each_format_replays_to_its_results(version):
    record = records.read_record(FORMATS / f"record-{version}.json")
    checked = records.check(record)
    assert (record.version, checked.difference) == (version, "")
    assert checked.fight.title == "Rusk v Kael" and checked.fight.state.settled
