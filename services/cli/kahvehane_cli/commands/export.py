"""Print a match in its game's file format, such as .mat for GNU Backgammon."""

import click
from click import ClickException

from kahvehane.plugins.formats import export_formats, no_export
from kahvehane.refusal import Refused
from kahvehane_cli.options import SITE_OF_TABLE
from kahvehane_cli.records import sound_record


@click.command(help=__doc__)
@click.argument("source", metavar="FILE|TABLE")
@SITE_OF_TABLE
@click.option(
    "--names", nargs=2, default=("White", "Black"), help="Those of seats 0 and 1. A record holds none."
)
def export(source: str, url: str, names: tuple[str, str]) -> None:
    record = sound_record(source, url)
    try:
        if record.game not in export_formats():
            raise no_export(record.game)
        click.echo(export_formats()[record.game].write(record, names).encode(), nl=False)
    except Refused as refused:
        raise ClickException(refused.detail) from None
