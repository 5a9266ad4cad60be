"""Send an encrypted copy of what is new to the store at backup_url. `up` does it by itself."""

import asyncio
import signal
import sys
from contextlib import suppress
from pathlib import Path

import click

from kahvehane.config.settings import Settings, read
from kahvehane_cli.options import FOLDER, SITE
from kahvehane_cli.running import command
from kahvehane_ops.instance import folder_in_use, require_started
from kahvehane_ops.local_servers.folder import published_addresses
from kahvehane_ops.offsite import status
from kahvehane_ops.offsite.sending import send_copy
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.signals import run_until_signalled


@command
@SITE
@click.option("--folder", type=FOLDER, help="Where copies are prepared.  [default: offsite/ in --data]")
@click.option("--repeat", is_flag=True, help="Go on for ever, at each backup_every_seconds.")
@click.option(
    "--force",
    is_flag=True,
    help="Make a store again that is gone, or take it over from the last site at once.",
)
async def offsite_backup(data: Path, folder: Path | None, repeat: bool, force: bool) -> None:
    if repeat and force:
        raise click.UsageError("--force is for a single run, and does not go with --repeat")
    settings = read(OffsiteSettings)
    if not settings.backup_url and (running := published_addresses(data)):
        settings = running.offsite
    folder = folder or data / status.FOLDER
    if folder_in_use(data):
        require_started(data)
    if repeat:
        await _repeat(settings, data, folder)
        return
    settings.check_store()
    summary = await send_copy(settings, data, folder, force)
    click.echo(f"Sent a copy to {settings.url}, with {summary.data_added / 1e6:.2f} MB of new data.")


async def _repeat(settings: OffsiteSettings, data: Path, folder: Path) -> None:
    from kahvehane_ops.offsite.schedule import keep_sending  # a single run saves its start

    async def send() -> int:
        once = [sys.argv[0], "offsite-backup", f"--data={data}", f"--folder={folder}"]
        process = await asyncio.create_subprocess_exec(sys.executable, *once)
        try:
            return await process.wait()
        finally:
            with suppress(ProcessLookupError):
                process.send_signal(signal.SIGINT)
            await process.wait()

    site = read(Settings)
    await run_until_signalled(keep_sending(settings, folder, (site.metrics_host, site.metrics_port), send))
