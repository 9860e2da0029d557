"""The sample league: ready fighters for every shipped game."""

from itertools import pairwise

from refdesk.files import shipped
from refdesk.league.league import League
from refdesk.rules.sheet import read_sheet
from refdesk.rules.source import read_source

TAG = "sample"


def add_samples(league: League) -> None:
    path = shipped("resources") / "sample-league.yaml"
    root = read_source(path.read_text(encoding="utf-8"), str(path))
    with league.together():
        league.settings.put("name", league.settings.text("name", root["name"].text()))
        for game, fighters in root["fighters"].pairs().items():
            rules = league.games.rules(game)
            places = []
            for name, node in fighters.pairs().items():
                sheet = read_sheet(rules, {id_: each.plain() for id_, each in node.pairs().items()})
                league.roster.describe(league.roster.add(rules, name, sheet), tags=[TAG])
                places.append(str(sheet.values.get(rules.between.place) or ""))
            for one, other in pairwise(dict.fromkeys(filter(None, places))):
                league.atlas.connect(game, one, other)
