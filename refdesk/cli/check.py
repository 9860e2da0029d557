"""`refdesk check`: loads rulesets, and runs their examples."""

import click

from refdesk.cli.common import FAILED, UNREADABLE
from refdesk.errors import InputError
from refdesk.fight.examples import run_examples
from refdesk.rules.library import load_ruleset, ruleset_files


@click.command()
@click.argument("rulesets", nargs=-1)
@click.pass_context
def check(context: click.Context, rulesets: tuple[str, ...]) -> None:
    """Load rulesets, by id or path, and run their examples. With none, checks every game."""
    status = 0
    for name in rulesets or ruleset_files():
        try:
            rules = load_ruleset(name)
            examples = run_examples(rules)
        except InputError as error:
            click.echo(error)
            status = UNREADABLE
            continue
        for example in examples:
            for fault in example.faults:
                click.echo(fault)
        failed = sum(bool(example.faults) for example in examples)
        click.echo(f"{rules.id}: {len(examples) - failed} examples hold, {failed} do not")
        status = max(status, FAILED if failed else 0)
    context.exit(status)
