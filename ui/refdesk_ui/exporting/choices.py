"""The league's choices about posts, and the drop-down lists that make them."""

from refdesk.league import League
from refdesk.publish.exchanges import Detail
from refdesk.publish.forums import CHOSEN, OWN, PORTABLE, Forum, with_own
from refdesk_ui.widgets.controls import Picker

WORKING = "working"
"""The setting that says how much of the working the league's posts show."""


def known_forums(league: League) -> dict[str, Forum]:
    return with_own(league.settings.section(OWN))


def usual_forum(league: League) -> Forum:
    return known_forums(league).get(league.settings.text(CHOSEN), PORTABLE)


def usual_detail(league: League) -> Detail:
    chosen = league.settings.text(WORKING)
    return next((detail for detail in Detail if detail.value == chosen), Detail.BRIEF)


def forum_options(league: League) -> list[tuple[str, object]]:
    return [(forum.name, forum.id) for forum in known_forums(league).values()]


def detail_picker(league: League) -> Picker:
    labels = ("Full working", "Brief working", "No working")
    picker = Picker("Working", zip(labels, Detail, strict=True))
    picker.pick(usual_detail(league))
    return picker
