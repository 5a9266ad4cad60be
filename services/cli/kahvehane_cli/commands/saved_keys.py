"""Write the dice and signing keys of an outside copy to standard output, as a zip.

The zip is a secret: its keys foretell every roll.
"""

import sys
from datetime import UTC, datetime
from pathlib import Path

import click
from click import ClickException

from kahvehane_cli.outside_copies import AT, KEY_FILE, SENDER, store_settings
from kahvehane_cli.running import command
from kahvehane_ops.offsite.copies import choose
from kahvehane_ops.offsite.fetching import store_to_read, write_keys


@command
@click.option("--from", "url", required=True, metavar="URL", help="A folder, or s3://bucket/prefix.")
@KEY_FILE
@AT
@SENDER
async def saved_keys(url: str, key_file: Path | None, at: datetime | None, site: str | None) -> None:
    if sys.stdout.isatty():
        raise ClickException("a zip is no text for a terminal; send standard output to a file")
    with store_to_read(store_settings(url, key_file)) as repository:
        copy = choose(await repository.copies(), at, site, datetime.now(UTC))
        await write_keys(repository, copy, sys.stdout.buffer)
