"""The nightly backup, which is restored to check it before any older one is deleted."""

import asyncio
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from click import ClickException

from kahvehane.config.settings import variable
from kahvehane_ops.backups.history import lost_since, results_without_tables
from kahvehane_ops.backups.last_backup import note_backup
from kahvehane_ops.backups.room import require_room
from kahvehane_ops.backups.saving import back_up, require_whole_site, sizes_of
from kahvehane_ops.instance import folder_in_use, instance_at
from kahvehane_ops.local_servers.folder import command_lock, sync_folder, write_private
from kahvehane_ops.server.findings import ABOUT_A_HOLD

_CHECKED = "kahvehane-????-??-??-??????.zip"
_HOLD = ".hold"
_OF_THE_REAL_SITE = ("nats_", "archive_", "backup_", "database_url", "dice_key_file", "signing_key_file")


async def run_nightly_backup(data: Path, folder: Path, keep: int) -> tuple[Path, list[Path]]:
    """Returns the new backup, and those that were deleted.

    A backup gets its dated name only once it has been restored, so a bad one displaces no good one.
    """
    unchecked = folder / "unchecked.zip"
    scratch = folder / "restored"
    async with command_lock(folder / ".lock"):
        shutil.rmtree(scratch, ignore_errors=True)  # a run that was killed left it
        async with instance_at(data) as instance:
            site = await require_whole_site(instance, folder_in_use(data))
            sizes = await sizes_of(instance)
            require_room(folder, sizes.as_backup + sizes.as_site(copies=1), "a backup, with its check,")
            manifest = await back_up(instance, site, unchecked, progress=lambda _count: None)
        await asyncio.to_thread(_restore_to_check, unchecked, scratch)
        loss = _hold_the_last_if_fuller(folder, unchecked)
        checked = unchecked.replace(folder / f"kahvehane-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip")
        sync_folder(folder)
        note_backup(data, manifest.made_at, was_restored=True, folder=folder)
        if loss:
            raise ClickException(f"saved {checked}, but {loss}. {ABOUT_A_HOLD}")
        if gone := results_without_tables(checked):
            raise ClickException(
                f"saved {checked}, but deleted no older one: {len(gone)} ended tables are gone, such as "
                f"{gone[0]}. `kahvehane rebuild` looks for them in the archive. If they are lost for good, "
                "stop the site and run `kahvehane accept-loss archive`."
            )
        return checked, delete_oldest(folder, keep)


def held_backups(folder: Path) -> dict[Path, str]:
    """Those that hold history which the next one lacked, each with what that was."""
    notes = {file: file.with_suffix(_HOLD) for file in sorted(folder.glob(_CHECKED))}
    return {file: note.read_text().strip() for file, note in notes.items() if note.exists()}


def delete_oldest(folder: Path, keep: int) -> list[Path]:
    oldest = sorted({*folder.glob(_CHECKED)} - held_backups(folder).keys())[:-keep]
    for file in oldest:
        file.unlink()
    return oldest


def _hold_the_last_if_fuller(folder: Path, later: Path) -> str | None:
    """Returns what has been lost since the last backup that can be read."""
    for earlier in sorted(folder.glob(_CHECKED), reverse=True):
        with earlier.open("rb") as source:
            lost = lost_since(source, later)
        if lost:
            loss = f"the site has lost history since {earlier}: {lost}"
            write_private(earlier.with_suffix(_HOLD), f"{loss}\n".encode())
            return loss
        if lost is not None:
            break
    return None


def _restore_to_check(file: Path, scratch: Path) -> None:
    """In a process of its own, which knows nothing of the real site's servers and keys."""
    hidden = tuple(map(variable, _OF_THE_REAL_SITE))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    command = [sys.executable, sys.argv[0], "restore", str(file), "--data", str(scratch)]
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
        raise ClickException(f"{file} could not be restored, so no older backup was deleted: {cause}")
