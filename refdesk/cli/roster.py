"""`refdesk roster`: the league's fighters."""

import json
from pathlib import Path

import click

from refdesk.cli.common import league_option
from refdesk.fight.performance import json_value
from refdesk.league import League
from refdesk.league.roster import Member
from refdesk.rules.review import Review
from refdesk.rules.source import Plain


@click.group()
def roster() -> None:
    """Work with the league's fighters."""


@roster.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print an array of sheets.")
@league_option
def list_(as_json: bool, league_path: Path | None) -> None:
    """List the fighters who are not archived."""
    with League(league_path) as league:
        members = league.roster.members()
        if as_json:
            click.echo(json.dumps([_as_json(league, member) for member in members]))
            return
        width = max((len(member.name) for member in members), default=0)
        for member in members:
            rules = league.games.rules(member.game)
            review = Review.of(
                rules, member.sheet(rules), member.name, league.settings.rulings(rules)
            )
            summary = review.fill(rules.display.summary)
            click.echo(f"{member.name:{width}}  {' · '.join(filter(None, (rules.name, summary)))}")
        if not members:
            click.echo("The roster is empty.", err=True)


def _as_json(league: League, member: Member) -> dict[str, Plain]:
    sheet = member.sheet(league.games.rules(member.game))
    values = {id_: json_value(value) for id_, value in sheet.values.items()}
    lists = {
        id_: [{key: json_value(value) for key, value in item.items()} for item in items.values()]
        for id_, items in sheet.lists.items()
    }
    return {"name": member.name, "ruleset": member.game, **values, **lists}
