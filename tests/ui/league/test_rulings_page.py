from PySide6.QtWidgets import QLabel

from playing import GAMES
from seasons import MON, TUE


def test_every_ruling_of_every_game_is_there_with_its_explanation(turn_to, league):
    for game in GAMES:
        page, rules = turn_to("Rulings", game), league.games.rules(game)
        assert list(page.cards) == list(rules.rulings)
        for id_, ruling in rules.rulings.items():
            shown = {each.text() for each in page.cards[id_].findChildren(QLabel)}
            assert {ruling.field.label, ruling.field.about, *ruling.explanations.values()} <= shown


def test_a_reading_applies_to_later_fights_only_and_can_be_put_back(
    referee, turn_to, suits, league
):
    earlier = suits.start(["A", "B"], MON).number
    cards = turn_to("Rulings", "mobile-suit").cards
    referee.click(cards["moving_penalty"].editor.buttons["half"])
    referee.click(cards["starts_charged"].editor.buttons["yes"])
    later = suits.start(["A", "B"], TUE).number
    frozen = [league.fights.open(number).fight.state.rulings for number in (earlier, later)]
    assert [(each["moving_penalty"], each["starts_charged"]) for each in frozen] == [
        ("minus_three", False),
        ("half", True),
    ]
    referee.click(cards["moving_penalty"].reset)
    assert league.settings.rulings(suits.rules)["moving_penalty"] == "minus_three"


def test_numbers_and_bands_are_stored_as_typed_and_bad_ones_are_named(
    referee, turn_to, suits, league
):
    cards = turn_to("Rulings", "mobile-suit").cards
    referee.fill(cards["die_sides"].editor, "1")
    assert "below the least, 2" in cards["die_sides"].complaint.text()
    referee.type("0")
    referee.fill(cards["hp_table"].editor.bands[0][0], "100")
    assert cards["hp_table"].complaint.isVisible()
    for text in ("4000", "140", "6500"):
        referee.press("Tab")
        referee.type(text)
    assert not cards["hp_table"].complaint.isVisible()
    rulings = league.settings.written_rulings(suits.rules)
    assert (rulings["die_sides"], rulings["hp_table"]) == (10, "100: 4000; 140: 6500")
