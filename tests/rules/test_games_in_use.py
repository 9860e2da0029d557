import os
from datetime import date

import pytest

from refdesk.errors import InputError, Refused
from refdesk.fight.entries import Act, AddItem, Note, Roll, Settle, Setup
from refdesk.league import League
from refdesk.league.refit import Fate
from refdesk.league.roster import Cause
from refdesk.rules.library import ruleset_from_text, starter_text, user_folder
from refdesk.rules.sheet import read_sheet

EXTRAS = "  xp: 0\n  hue: [red, blue]\n  moves: {fields: {power: 1}}\n"
KIT = {"strength": 9, "xp": 40, "hue": "blue", "moves": [{"name": "Jab", "power": 7}]}


@pytest.fixture
def league(empty_league):
    game = empty_league.games.create("Moon Duel", starter_text().replace("  xp: 0\n", EXTRAS))
    rules = empty_league.games.rules(game)
    for name, sheet in (("Kit", KIT), ("Lou", {})):
        empty_league.roster.add(rules, name, read_sheet(rules, sheet))
    return empty_league


def edit(league, old, new):
    """Save an edit, and give its rules, which may not yet be in force."""
    text = league.games.text("moon-duel").replace(old, new)
    league.games.write("moon-duel", text)
    return ruleset_from_text("moon-duel", text)


def kit(league):
    return league.roster.the_one_called("Kit").sheet(league.games.rules("moon-duel"))


def effects(league, new, renames=None):
    refit = league.games.plan(league.games.rules("moon-duel"), new, renames)
    return {effect.path: effect.fate for effect in refit.effects}


def begin(league):
    rules = league.games.rules("moon-duel")
    entrants = tuple(league.entrant(rules, id_) for id_ in league.roster.ids())
    return league.fights.start(rules, Setup(entrants, date="2026-03-02")).number


def test_an_added_field_is_in_force_at_once(league):
    edit(league, "  xp: 0", "  xp: 0\n  luck: 3")
    assert kit(league).values["luck"] == 3


def test_a_rename_waits_and_then_carries_the_values_over(league):
    new = edit(league, "strength", "might")
    assert kit(league).values["strength"] == 9
    assert effects(league, new) == {"might": Fate.RENAMED}
    assert effects(league, new, {"might": ""}) == {"might": Fate.ADDED, "strength": Fate.REMOVED}
    league.games.adopt(new)
    assert kit(league).values["might"] == 9


def test_a_list_and_its_field_can_be_renamed_together(league):
    league.games.adopt(edit(league, "moves: {fields: {power", "arts: {fields: {force"))
    assert kit(league).lists["arts"]["Jab"]["force"] == 7


def test_an_archived_fighter_is_refitted_too(league):
    id_ = league.roster.the_one_called("Kit").id
    league.roster.describe(id_, archived=True)
    new = edit(league, "strength", "might")
    league.games.adopt(new)
    assert league.roster.get(id_).sheet(new).values["might"] == 9


def test_a_removed_field_returns_with_its_values(league):
    league.games.adopt(edit(league, "  hue: [red, blue]\n", ""))
    assert "hue" not in kit(league).values
    edit(league, "  xp: 0\n", "  xp: 0\n  hue: [red, blue]\n")
    assert kit(league).values["hue"] == "blue"


def test_a_value_that_no_longer_fits_goes_into_the_notes(league):
    new = edit(league, "[red, blue]", "[red, green]")
    unrelated = {"hue=green": ""}
    assert effects(league, new, unrelated) == {"hue": Fate.NARROWED, "hue=green": Fate.ADDED}
    league.games.adopt(new, unrelated)
    assert kit(league).values["hue"] == "red"
    assert "Hue: blue" in league.roster.the_one_called("Kit").notes


def test_a_renamed_choice_waits_and_then_carries_over(league):
    new = edit(league, "hue: [red, blue]", "tint: [crimson, navy]")
    assert kit(league).values["hue"] == "blue"
    assert effects(league, new) == dict.fromkeys(
        ("tint", "tint=crimson", "tint=navy"), Fate.RENAMED
    )
    league.games.adopt(new)
    assert kit(league).values["tint"] == "navy"
    assert not league.roster.the_one_called("Kit").notes


def test_a_choice_of_a_lists_items_carries_over_too(league):
    league.games.adopt(edit(league, "power: 1", "power: 1, reach: [near, far]"))
    league.games.adopt(edit(league, "[near, far]", "[far, close]"), {"moves.reach=close": "near"})
    assert kit(league).lists["moves"]["Jab"]["reach"] == "close"


def test_renaming_a_choice_that_nobody_has_is_in_force_at_once(league):
    edit(league, "[red, blue]", "[red, blue, green]")
    edit(league, "green", "lime")
    assert "lime" in league.games.rules("moon-duel").fields["hue"].options


def test_a_fight_keeps_the_rules_that_it_began_with(league):
    number = begin(league)
    edit(league, "d6 +", "100 + d6 +")
    with League(league.path) as reopened:
        state = reopened.fights.enter(number, Act(0, "attack"), Roll(0, (1,))).fight.state
    assert state.value(state.fighters[1].ref, "hp") == 25 - (1 + 9 - 2)


def test_an_older_fight_pays_and_takes_back_under_the_new_name(league):
    number = begin(league)
    league.games.adopt(edit(league, "xp:", "fame:"))
    league.games.adopt(edit(league, "fame:", "glory:"))
    league.fights.enter(number, Settle(winner=0))
    assert kit(league).values["glory"] == 50
    league.fights.undo(number)
    assert kit(league).values["glory"] == 40


def test_an_older_fight_that_is_amended_does_not_pay_twice(league):
    number = begin(league)
    league.games.adopt(edit(league, "xp:", "fame:"))
    settled = league.fights.enter(number, Settle(winner=0)).fight
    league.fights.keep(number, settled.until(0).enter(Note("A word"), Settle(winner=0)))
    assert kit(league).values["fame"] == 50


def test_an_older_fight_pays_a_fighter_whose_choice_was_renamed(league):
    number = begin(league)
    league.games.adopt(edit(league, "hue: [red, blue]", "tint: [crimson, navy]"))
    league.games.adopt(edit(league, "navy", "indigo"))
    with League(league.path) as reopened:
        reopened.fights.enter(number, Settle(winner=0))
        assert (kit(reopened).values["xp"], kit(reopened).values["tint"]) == (50, "indigo")
        reopened.fights.undo(number)
        assert (kit(reopened).values["xp"], kit(reopened).values["tint"]) == (40, "indigo")


def test_an_older_fight_adds_an_item_under_the_new_names(league):
    number = begin(league)
    league.games.adopt(edit(league, "moves: {fields: {power", "arts: {fields: {force"))
    league.fights.enter(number, AddItem(0, "moves", {"name": "Hook", "power": 3}))
    assert {n: art["force"] for n, art in kit(league).lists["arts"].items()} == {
        "Jab": 7,
        "Hook": 3,
    }


def test_an_old_name_can_be_given_to_a_new_field(league):
    number = begin(league)
    league.games.adopt(edit(league, "xp:", "fame:"))
    edit(league, "  hue:", "  xp: 7\n  hue:")
    league.fights.enter(number, Settle(winner=0))
    assert (kit(league).values["fame"], kit(league).values["xp"]) == (50, 7)


def test_a_rename_can_be_taken_back(league):
    number = begin(league)
    league.games.adopt(edit(league, "xp:", "fame:"))
    league.games.adopt(edit(league, "fame:", "xp:"))
    league.fights.enter(number, Settle(winner=0))
    assert kit(league).values["xp"] == 50


def test_the_history_follows_a_rename(league):
    id_ = league.roster.the_one_called("Kit").id
    league.fights.enter(begin(league), Settle(winner=0))
    league.games.adopt(edit(league, "xp:", "fame:"))
    new = edit(league, "[red, blue]", "[red, navy]")
    league.games.adopt(new)
    before = league.history.sheet_on(new, id_, date(2026, 3, 1)).values
    assert (before["fame"], before["hue"]) == (40, "navy")
    assert [each.changes(new) for each in league.history.of(id_)] == [[], ["fame 40 → 50"]]


def test_an_earlier_sheet_can_be_read_once_its_value_is_disallowed(league):
    id_ = league.roster.the_one_called("Kit").id
    rules = league.games.rules("moon-duel")
    league.roster.save_sheet(id_, rules, kit(league).with_value("hue", "red"), Cause.UPGRADE)
    new = edit(league, "[red, blue]", "[red]")
    league.games.adopt(new)
    assert league.history.sheet_on(new, id_, date(2026, 3, 1)).values["hue"] == "red"


def test_a_broken_file_stops_nobody(league):
    league.games.write("moon-duel", "name: [")
    with League(league.path) as reopened:
        assert kit(reopened).values["strength"] == 9
        assert reopened.games.text("moon-duel") == "name: ["


def test_a_game_travels_with_its_league(league, tmp_path, monkeypatch):
    monkeypatch.setenv("REFDESK_HOME", str(tmp_path / "another machine"))
    with League(league.path) as elsewhere:
        assert kit(elsewhere).values["strength"] == 9
        edit(elsewhere, "level: 1", "level: 2")
        assert elsewhere.games.rules("moon-duel").fields["level"].default == 2


def test_an_older_file_neither_overrules_the_league_nor_is_lost(league):
    path = league.games.file("moon-duel")
    path.write_text("name: Old\nsheet: {a: 1}")
    os.utime(path, (1, 1))
    with League(league.path) as reopened:
        assert reopened.games.rules("moon-duel").name == "Moon Duel"
        edit(reopened, "level: 1", "level: 2")
    assert [old.read_text()[:9] for old in user_folder().glob("*.old")] == ["name: Old"]


def test_a_file_dropped_in_the_folder_is_kept_once_it_is_used(empty_league):
    user_folder().mkdir(parents=True)
    (path := user_folder() / "found.yaml").write_text(starter_text())
    rules = empty_league.games.rules("found")
    empty_league.roster.add(rules, "Kit", read_sheet(rules, {}))
    path.unlink()
    with League(empty_league.path) as reopened:
        assert "My game" in [each.name for each in reopened.games.playable()]


@pytest.mark.parametrize("name", ["../up: #1", "null", "月", "Tub"])
def test_any_name_makes_a_game_of_its_own_inside_the_folder(empty_league, name):
    game = empty_league.games.create(name, starter_text())
    assert empty_league.games.rules(game).name == name
    assert empty_league.games.file(game).parent == user_folder()
    assert not empty_league.games.is_own("tub")


def test_a_name_in_use_is_refused(league):
    with pytest.raises(InputError, match="already a game"):
        league.games.create("moon duel", starter_text())


def test_only_a_game_that_nobody_plays_can_be_removed(league):
    with pytest.raises(Refused):
        league.games.remove("moon-duel")
    league.games.remove(league.games.create("Spare", starter_text()))
    assert "spare" not in league.games.ids()


def test_a_game_is_not_filed_under_a_name_that_windows_keeps_for_a_device(empty_league):
    assert empty_league.games.create("Con", starter_text()) == "con-2"
