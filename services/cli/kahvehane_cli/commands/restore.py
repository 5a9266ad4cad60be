"""Make a site from the backup in FILE, or with - on standard input.

Its unfinished tables go on, but earn no rewards. An account stays erased if any backup in FILE's folder,
or the replaced site, says so. All else that came later is undone, even bans and changes of password.
"""

from datetime import UTC, datetime
from pathlib import Path

import click

from kahvehane.config.settings import Settings, read
from kahvehane_cli.options import BACKUP, FOLDER, NODES
from kahvehane_cli.running import command, progress_bar
from kahvehane_ops.backups import restoring
from kahvehane_ops.backups.erasures import erased_in, find_erasures
from kahvehane_ops.backups.reading import opened
from kahvehane_ops.backups.restoring import needs_a_folder, require_empty_folder
from kahvehane_ops.backups.sources import PIPE, name_of, seekable


@command
@BACKUP
@click.option("--data", type=FOLDER, default="data", help="An empty folder, or one to make.")
@click.option("--nats-nodes", type=NODES, default=1, help="How many nodes keep a copy of each stream.")
@click.option(
    "--replaces",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The data folder of the site that this one replaces.  [default: --data with .old added]",
)
async def restore(file: Path, data: Path, nats_nodes: int, replaces: Path | None) -> None:
    folder = data if needs_a_folder(read(Settings)) else None
    if folder:
        require_empty_folder(folder)
        replaces = replaces or _moved_aside(folder)
    with seekable(file) as source:
        backup = opened(source, name_of(file))
        erasures = await find_erasures(file, replaces)
        players = erasures.players | erased_in(backup)
        with backup.file, progress_bar("Restoring", 2 * sum(backup.manifest.streams.values())) as progress:
            done = await restoring.restore(backup, players, folder, nats_nodes, progress)
    click.echo(f"Restored. Unfinished tables, which go on and earn no rewards: {done.unfinished}.")
    click.echo(
        f"Accounts erased again: {done.erased}. Lists of erased accounts read: {len(erasures.sources) or 1}."
    )
    for unread in erasures.unread:
        click.echo(f"Could not read the list of erased accounts in {unread}.", err=True)
    if file == PIPE or erasures.unread or len(erasures.sources) <= 1:
        click.echo(
            "An account that was erased after this backup may be back. "
            "Before the site starts, give any later backup to `kahvehane apply-erasures`."
        )
    made_at = datetime.fromtimestamp(backup.manifest.made_at / 1000, UTC)
    click.echo(
        f"All else since {made_at:%Y-%m-%d %H:%M} UTC is undone: later bans are lifted, "
        "and the passwords and tokens of that time work again."
    )
    click.echo(f"Start the site with: kahvehane up --data {folder}" if folder else "Start the services.")


def _moved_aside(folder: Path) -> Path | None:
    old = Path(f"{folder.absolute()}.old")
    return old if old.is_dir() else None
