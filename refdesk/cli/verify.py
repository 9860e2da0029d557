"""`refdesk verify`: replays a fight record, and names the first entry that differs."""

from pathlib import Path

import click

from refdesk.cli.common import FAILED, unused_league_option
from refdesk.errors import FileFault, InputError
from refdesk.publish.records import check, read_record


@click.command()
@click.argument("path", metavar="RECORD", type=click.Path(path_type=Path))
@unused_league_option
@click.pass_context
def verify(context: click.Context, path: Path) -> None:
    """Check a fight record by playing it again. Needs no league."""
    record = read_record(path)
    try:
        checked = check(record)
    except InputError as error:
        raise FileFault(str(path), 0, f"This record is damaged. {error}") from None
    click.echo("\n".join(filter(None, (f"{path}: {checked.verdict}", checked.caution))))
    context.exit(FAILED if checked.difference else 0)
