"""The options of the commands that read an outside copy."""

from pathlib import Path

import click
from msgspec.structs import replace

from kahvehane.config.settings import read
from kahvehane_cli.options import TIME_HELP, Time
from kahvehane_ops.offsite.settings import OffsiteSettings

KEY_FILE = click.option(
    "--key-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The key of the outside copies.  [default: the setting backup_key_file]",
)
AT = click.option("--at", type=Time(), help=f"Take the last copy before this time: {TIME_HELP}")
SENDER = click.option("--site", metavar="ID", help="Whose copy, if several sites have sent copies in turn.")


def store_settings(url: str, key_file: Path | None) -> OffsiteSettings:
    settings = read(OffsiteSettings)
    if not (key_file or settings.backup_key_file):
        raise click.UsageError("--from needs --key-file")
    return replace(settings, backup_url=url, backup_key_file=str(key_file or settings.backup_key_file))
