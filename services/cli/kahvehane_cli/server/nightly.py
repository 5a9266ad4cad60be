"""`kahvehane nightly-backup`."""

import asyncio
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import click
from click import ClickException

from kahvehane.runtime.settings import variable
from kahvehane_cli.backups.last_backup import LastBackup, note_backup
from kahvehane_cli.backups.saving import back_up
from kahvehane_cli.instance import instance_at
from kahvehane_cli.local_servers.folder import command_lock

_CHECKED = "kahvehane-????-??-??-??????.zip"
_OF_THE_REAL_SITE = ("nats_", "archive_", "database_url", "dice_key_file", "signing_key_file")


async def run_nightly_backup(data: Path, folder: Path, keep: int) -> None:
    """A backup gets its dated name only once it has been restored, so a bad one displaces no good one."""
    unchecked = folder / "unchecked.zip"
    checked = folder / f"kahvehane-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip"
    async with command_lock(folder / ".lock"):
        async with instance_at(data) as instance:
            manifest = await back_up(instance, unchecked, progress=lambda _count: None)
        await asyncio.to_thread(_restore_to_check, unchecked, folder / "restored")
        unchecked.replace(checked)
        note_backup(data, LastBackup(manifest.made_at, was_restored=True))
        deleted = delete_oldest(folder, keep)
    click.echo(f"Saved {checked}, and restored it to check it. Deleted {len(deleted)} older.")


def delete_oldest(folder: Path, keep: int) -> list[Path]:
    oldest = sorted(folder.glob(_CHECKED))[:-keep]
    for file in oldest:
        file.unlink()
    return oldest


def _restore_to_check(file: Path, scratch: Path) -> None:
    """In a process of its own, which knows nothing of the real site's servers and keys."""
    hidden = tuple(map(variable, _OF_THE_REAL_SITE))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    command = [sys.executable, sys.argv[0], "restore", str(file), "--data", str(scratch)]
    shutil.rmtree(scratch, ignore_errors=True)  # a run that was killed left it
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise ClickException(f"{file} could not be restored, so no older backup was deleted: {cause}")
