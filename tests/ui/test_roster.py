"""One editor serves each fighter of a game in turn, and must carry nothing between them."""

import pytest
from PySide6.QtCore import Qt

from refdesk_ui import theme


@pytest.fixture
def roster(referee):
    screen = referee.window.roster()
    screen.game.pick("power-level")
    return screen


def turn_to(roster, league, name):
    roster.show_fighter(league.roster.the_one_called(name).id)
    return roster.editor


def moves(editor):
    return [item["name"] for item in editor.form.tables["moves"].items()]


def test_what_was_typed_stays_with_its_own_fighter(referee, roster, league):
    sefa = league.roster.the_one_called("Sefa")
    editor = turn_to(roster, league, "Kestrel")
    referee.fill(editor.form.editors["speed"], "77")
    editor.tabs.setCurrentWidget(editor.profile)
    referee.fill(editor.profile.player, "Dov")
    assert turn_to(roster, league, "Sefa") is editor
    assert editor.tabs.currentWidget() is editor.profile
    assert (editor.name.text(), editor.profile.player.text()) == ("Sefa", sefa.player)
    assert editor.form.sheet() == sefa.sheet(editor.rules)
    referee.press("Ctrl+Z")
    roster.save()
    kestrel = league.roster.the_one_called("Kestrel")
    assert (kestrel.player, kestrel.sheet(editor.rules).values["speed"]) == ("Dov", 77)
    assert league.roster.get(sefa.id) == sefa


def test_a_mistake_and_a_removed_item_are_left_behind(referee, roster, league):
    editor = turn_to(roster, league, "Kestrel")
    before, table = moves(editor), editor.form.tables["moves"]
    referee.fill(editor.form.editors["speed"], "quick")
    (remove,) = [
        b
        for b in table.findChildren(type(table.add_button))
        if b.accessibleName() == f"Remove {before[0]}"
    ]
    referee.click(remove)
    assert editor.form.errors() and table.restore_button.isVisible()
    turn_to(roster, league, "Sefa")
    assert not editor.form.errors() and not table.restore_button.isVisible()
    assert moves(editor) == [*league.roster.get(editor.id).sheet(editor.rules).lists["moves"]]
    assert moves(turn_to(roster, league, "Kestrel")) == before[1:]


def test_a_fighter_of_another_game_gets_that_games_sheet(referee, roster, league):
    editor = turn_to(roster, league, "Corvin")
    assert (editor.rules.id, editor.name.text()) == ("tub", "Corvin")
    referee.qtbot.waitUntil(editor.isVisible)


@pytest.mark.parametrize("typed", ["100%", "a_b", "'", "\\"])
def test_signs_in_a_search_mean_only_themselves(referee, roster, league, typed):
    sefa = league.roster.the_one_called("Sefa").id
    league.roster.describe(sefa, name="100% a_b's \\")
    league.roster.describe(league.roster.the_one_called("Kestrel").id, name="1000 axb")
    referee.fill(roster.search, typed)
    assert roster.model.ids == [sefa]


def test_a_change_made_on_another_screen_is_there_on_return(referee, roster, league):
    referee.press("Ctrl+2")
    league.roster.describe(league.roster.the_one_called("Sefa").id, name="Aaron")
    referee.press("Ctrl+1")
    assert roster.model.index(0, 0).data() == "Aaron"


def test_a_failed_check_changes_colour_with_the_theme(referee, roster, league):
    editor = turn_to(roster, league, "Kestrel")
    referee.fill(editor.form.editors["speed"], "9999")
    try:
        for mode, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
            theme.apply(mode)
            ink = editor.review.list.item(0).data(Qt.ItemDataRole.ForegroundRole)
            assert ink.color().name() == colours.bad
    finally:
        theme.apply()
