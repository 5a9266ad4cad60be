"""Back up into FOLDER, and restore the backup to check it. Only then delete the oldest.

If the site has lost history since the backup before, that one is held for good, and this exits with 1.
"""

from pathlib import Path

import click

from kahvehane_cli.options import FOLDER, KEEP, SITE
from kahvehane_cli.running import command
from kahvehane_ops.server.findings import ABOUT_A_HOLD
from kahvehane_ops.server.nightly import held_backups, run_nightly_backup


@command
@click.argument("folder", type=FOLDER)
@SITE
@KEEP
async def nightly_backup(folder: Path, data: Path, keep: int) -> None:
    checked, deleted = await run_nightly_backup(data, folder, keep)
    click.echo(f"Saved {checked}, and restored it to check it. Deleted {len(deleted)} older.")
    for loss in held_backups(folder).values():
        click.echo(f"Still held: {loss}. {ABOUT_A_HOLD}", err=True)
