"""Make a site from the backup in FILE (- is standard input), or --from an outside copy.

Its unfinished tables go on, but earn no rewards. An account stays erased if any backup in FILE's folder,
an outside copy or the replaced site says so. All else that came later is undone, even bans and changes of
password.
"""

from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import Path

import click

from kahvehane.config.settings import Settings, read
from kahvehane_cli.options import FOLDER, NODES
from kahvehane_cli.outside_copies import AT, KEY_FILE, SENDER, store_settings
from kahvehane_cli.running import command, progress_bar
from kahvehane_ops.backups import restoring
from kahvehane_ops.backups.erasures import erased_in, find_erasures
from kahvehane_ops.backups.reading import opened
from kahvehane_ops.backups.restoring import needs_a_folder, require_empty_folder
from kahvehane_ops.backups.sources import PIPE, name_of, seekable
from kahvehane_ops.offsite.copies import choose, when
from kahvehane_ops.offsite.fetching import add_erasures, as_backup, store_to_read
from kahvehane_ops.offsite.settings import OffsiteSettings


@command
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option(
    "--from", "url", metavar="URL", help="The store of outside copies: a folder, or s3://bucket/prefix."
)
@KEY_FILE
@AT
@SENDER
@click.option("--data", type=FOLDER, default="data", help="An empty folder, or one to make.")
@click.option("--nats-nodes", type=NODES, default=1, help="How many nodes keep a copy of each stream.")
@click.option(
    "--replaces",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The data folder of the site that this one replaces.  [default: --data with .old added]",
)
async def restore(
    file: Path | None,
    url: str | None,
    key_file: Path | None,
    at: datetime | None,
    site: str | None,
    data: Path,
    nats_nodes: int,
    replaces: Path | None,
) -> None:
    if bool(file) == bool(url):
        raise click.UsageError("give either FILE or --from")
    if file and (key_file or at or site):
        raise click.UsageError("--key-file, --at and --site go with --from")
    store = store_settings(url, key_file) if url else read(OffsiteSettings)
    folder = data if needs_a_folder(read(Settings)) else None
    if folder:
        require_empty_folder(folder)
        replaces = replaces or _moved_aside(folder)
    async with AsyncExitStack() as stack:
        if file:
            backup = opened(stack.enter_context(seekable(file)), name_of(file))
        else:
            repository = stack.enter_context(store_to_read(store))
            copy = choose(await repository.copies(), at, site, datetime.now(UTC))
            click.echo(f"Downloading the copy of {when(copy.time)}.")
            backup = opened(await stack.enter_async_context(as_backup(repository, copy)), "the outside copy")
        erasures = await find_erasures(file, replaces)
        if store.backup_url:
            await add_erasures(erasures, store)
        players = erasures.players | erased_in(backup)
        with backup.file, progress_bar("Restoring", 2 * sum(backup.manifest.streams.values())) as progress:
            done = await restoring.restore(backup, players, folder, nats_nodes, progress)
    click.echo(f"Restored. Unfinished tables, which go on and earn no rewards: {done.unfinished}.")
    click.echo(
        f"Accounts erased again: {done.erased}. Lists of erased accounts read: {len(erasures.sources) or 1}."
    )
    for unread in erasures.unread:
        click.echo(f"Could not read the list of erased accounts in {unread}.", err=True)
    if erasures.unread or (not store.backup_url and (file == PIPE or len(erasures.sources) <= 1)):
        click.echo(
            "An account that was erased after this backup may be back. "
            "Before the site starts, give any later backup to `kahvehane apply-erasures`."
        )
    made_at = datetime.fromtimestamp(backup.manifest.made_at / 1000, UTC)
    click.echo(
        f"All else since {made_at:%Y-%m-%d %H:%M} UTC is undone: later bans are lifted, "
        "and the passwords and tokens of that time work again."
    )
    if url:
        click.echo("Give it its settings again. Without backup_url and backup_key_file it sends no copies.")
    click.echo(f"Start the site with: kahvehane up --data {folder}" if folder else "Start the services.")


def _moved_aside(folder: Path) -> Path | None:
    old = Path(f"{folder.absolute()}.old")
    return old if old.is_dir() else None
