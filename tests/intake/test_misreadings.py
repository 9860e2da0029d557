"""Ordinary sheets in which one thing looks like another."""

import pytest


def notes(found):
    remarks = (*found.remarks, *(each for draft in found.drafts for each in draft.remarks))
    return "\n".join(remark.text for remark in remarks)


@pytest.mark.parametrize("label", ["Name: ", ""])
def test_an_item_block_keeps_the_labels_that_it_shares_with_the_fighter(reading, label):
    found = reading(
        "power-level",
        f"Name: Kael\nPL: 90\nMoves:\n{label}Blast\nType: energy\nSpeed: 2\n\n"
        f"{label}Kick\nSpeed: 3\nType: physical\n\nSpeed: 30\n\nName: Rusk\nType: Robot\nSpeed: 9",
    )
    kael, rusk = found.drafts
    assert (kael.values["speed"], rusk.values["speed"]) == (30, 9)
    moves = [(move["name"], move["kind"], move["speed"]) for move in kael.lists["moves"]]
    assert moves == [("Blast", "energy", 2), ("Kick", "physical", 3)]
    assert '"Speed: 2" is read as part of the item' in notes(found)
