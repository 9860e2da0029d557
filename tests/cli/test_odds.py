import json

import pytest

from playing import CASES


@pytest.fixture
def cut(tmp_path):
    """A worked fight's script, up to the first line that has this text in it."""

    def write(name, text):
        lines = (CASES / name).read_text(encoding="utf-8").splitlines()
        last = next(at for at, line in enumerate(lines) if text in line)
        (tmp_path / name).write_text("\n".join(lines[:last]), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def from_roster(tmp_path):
    path = tmp_path / "roster.yaml"
    path.write_text("ruleset: power-level\nfighters: [Kestrel, Brannoch]\n", encoding="utf-8")
    return path


def test_odds_gives_each_pool_that_the_dice_can_change(cli, cut):
    status, out, _ = cli("odds", cut("tub-duel.yaml", "roll: [88]"), "--json")
    assert (status, json.loads(out)) == (0, {"Ryker.hp": {"24": "3/25", "8": "22/25"}})


def test_odds_gives_nothing_away_while_a_declaration_is_secret(cli, cut):
    script = cut("tub-duel.yaml", "do: move")
    assert cli("odds", script, "--json")[1] == "{}\n"
    assert "Fireball" not in cli("odds", script)[1]


def test_odds_compares_the_answers_that_are_open(cli, cut):
    script = cut("mobile-suit-duel.yaml", "do: block")
    out = cli("odds", script)[1]
    assert "Dune dodges: 16.2% (35/216)" in out
    assert "Dune blocks: 90.7% (49/54)" in out
    assert "the answer that serves them best" in cli("odds", script, "--json")[2]


def test_an_unmet_expectation_fails_but_the_odds_are_still_given(cli, cut):
    script = cut("tub-duel.yaml", "roll: [88]")
    script.write_text(script.read_text() + "\n  - {expect: {Ryker.hp: 1}}")
    status, out, err = cli("odds", script, "--json")
    assert (status, list(json.loads(out))) == (1, ["Ryker.hp"])
    assert "Ryker.hp is 24, but 1 was expected" in err


@pytest.mark.parametrize("command", ["odds", "simulate"])
def test_a_missing_script_is_unreadable(cli, tmp_path, command):
    status, out, err = cli(command, tmp_path / "lost.yaml")
    assert (status, out) == (2, "")
    assert "lost.yaml" in err


def test_simulate_accounts_for_every_fight_and_repeats_with_its_seed(cli, cut):
    arguments = ("simulate", cut("tub-duel.yaml", "roll: [57]"), "--fights", 20, "--seed", 4)
    result = json.loads(cli(*arguments, "--json")[1])
    assert list(result) == ["fights", "wins", "undecided"]
    assert list(result["wins"]) == ["Ryker", "Megido"]
    assert sum(result["wins"].values()) + result["undecided"] == result["fights"] == 20
    assert json.loads(cli(*arguments, "--json")[1]) == result


def test_simulate_takes_fighters_from_a_league_and_stores_nothing(cli, league, from_roster):
    status, out, _ = cli("simulate", from_roster, "--fights", 2, "--league", league.path)
    assert status == 0
    assert "of 1,000 HP left" in out
    assert "the autopilot's win rates" in out
    assert league.fights.listings() == []


def test_simulate_varies_a_stat(cli, league, from_roster):
    options = ("--vary", "Brannoch.power_level=10..510..500", "--league", league.path, "--json")
    lines = map(json.loads, cli("simulate", from_roster, "--fights", 1, *options)[1].splitlines())
    assert [(line["value"], line["wins"]["Brannoch"]) for line in lines] == [(10, 0), (510, 1)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--vary", "Kestrel.sped"), 'Did you mean "Kestrel.speed"?'),
        (("--vary", "Kestrel.speed=5"), "is not a range"),
        (("--vary", "kill_reward=1..2"), "is not a number"),
        (("--fights", "0"), "--fights"),
    ],
)
def test_simulate_names_the_cause_of_a_bad_option(cli, from_roster, options, cause):
    status, _, err = cli("simulate", from_roster, *options)
    assert status == 2
    assert cause in err
