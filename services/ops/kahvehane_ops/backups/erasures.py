"""The lists of erased accounts, which a restore applies so that it brings nobody back."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from click import ClickException
from psycopg import Error

from kahvehane.messaging.bus import Unavailable
from kahvehane_lobby.erasure import erase_again
from kahvehane_ops.backups.last_backup import last_backup
from kahvehane_ops.backups.layout import ERASED, MANIFEST, table_entry
from kahvehane_ops.backups.reading import NOT_A_BACKUP, Backup, reading
from kahvehane_ops.backups.sources import PIPE
from kahvehane_ops.instance import Instance, database_in_folder
from kahvehane_ops.parts.in_database import connected, has_lobby

ERASED_PLAYERS = "SELECT id FROM lobby.players WHERE name = '' ORDER BY id"
_ZIP = b"PK\x03\x04"
# An id that this site never had gets an empty row too, so that its backups go on listing it.
_KEEP_LISTED = """
    INSERT INTO players (id, name, erasure_finished) SELECT unnest(%s::text[]), '', true
    ON CONFLICT DO NOTHING
"""


class Erasures(NamedTuple):
    players: set[str]
    sources: list[str]
    unread: list[str]
    """What may hold a list and could not be read, each with the cause."""


def erased_in(backup: Backup) -> set[str]:
    if backup.manifest.format == 1:
        return {player.decode() for player, name in backup.rows("lobby", "players", "id", "name") if not name}
    return set(backup.file.read(ERASED).decode().split())


async def find_erasures(file: Path | None, replaced: Path | None) -> Erasures:
    """In the backups near this one, whatever their names, and in the data folder of the replaced site."""
    found = Erasures(set(), [], [])
    for folder in _folders_of_backups(file, replaced):
        _add_backups(found, folder)
    if replaced:
        try:
            async with database_in_folder(replaced) as url, connected(url) as connection:
                found.players.update(await connection.column(ERASED_PLAYERS))
                if not await has_lobby(connection):
                    raise ClickException("its database is empty")
            found.sources.append(str(replaced))
        except (ClickException, Error, OSError, Unavailable) as fault:  # its loss may be why one restores
            found.unread.append(f"{replaced}: {str(fault).splitlines()[0]}")
    return found


def _folders_of_backups(file: Path | None, replaced: Path | None) -> set[Path]:
    """The file's own, and those that the replaced site last backed up to."""
    folders = set() if not file or file == PIPE else {file.parent.resolve(), file.resolve().parent}
    with suppress(OSError):
        if last := replaced and last_backup(replaced):
            folders |= {
                Path(each) for each in (last.folder, last.nightly_folder) if each and Path(each).exists()
            }
    return folders


def _add_backups(found: Erasures, folder: Path) -> None:
    try:
        paths = sorted(filter(Path.is_file, folder.iterdir()))
    except OSError as fault:
        found.unread.append(f"{folder}: {fault.strerror}")
        return
    for path in paths:
        try:
            if (players := _erased_in_file(path)) is None:
                continue
            if _may_be_a_strangers(path):
                found.unread.append(f"{path}: it is another user's, in a folder that anyone can write to")
                continue
            found.players.update(players)
            found.sources.append(str(path))
        except (ClickException, OSError, *NOT_A_BACKUP) as fault:
            if path.suffix == ".zip":
                found.unread.append(f"{path}: {getattr(fault, 'strerror', None) or 'it is damaged'}")


def _may_be_a_strangers(path: Path) -> bool:
    """Erasing cannot be undone, so a file that anyone could have left in /tmp must not ask for it."""
    return bool(path.parent.stat().st_mode & stat.S_IWOTH) and path.stat().st_uid not in (0, os.geteuid())


def _erased_in_file(path: Path) -> set[str] | None:
    """None if it is no backup. A later release's list is read too."""
    with path.open("rb") as source:
        if source.read(len(_ZIP)) != _ZIP:
            return None
        with ZipFile(source) as file:
            if MANIFEST not in file.namelist():
                return None
            if ERASED in file.namelist():
                return set(file.read(ERASED).decode().split())
            if table_entry("lobby", "players") not in file.namelist():
                return None
        with reading(source, str(path)) as backup:
            return erased_in(backup)


async def apply_erasures(instance: Instance, players: Collection[str]) -> int:
    """Returns how many of them had an account here."""
    async with instance.schema("lobby") as lobby:
        count = await erase_again(lobby, players)
        await lobby.rows(_KEEP_LISTED, list(players))
    return count
