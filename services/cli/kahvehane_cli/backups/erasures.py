"""The lists of erased accounts, which a restore applies so that it brings nobody back."""

import os
import stat
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from click import ClickException
from psycopg import Error

from kahvehane.messaging.bus import Unavailable
from kahvehane.runtime.database import database, migrations_of
from kahvehane_cli.backups.layout import ERASED, MANIFEST, table_entry
from kahvehane_cli.backups.reading import NOT_A_BACKUP, Backup, reading
from kahvehane_cli.instance import database_in_folder
from kahvehane_cli.parts.in_database import connected
from kahvehane_lobby.erasure import erase_again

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


async def find_erasures(folders: Collection[Path], replaced: Path | None) -> Erasures:
    """In the backups in these folders, whatever their names, and in the data folder of the replaced site."""
    found = Erasures(set(), [], [])
    for folder in folders:
        _add_backups(found, folder)
    if replaced:
        try:
            async with database_in_folder(replaced) as url, connected(url) as connection:
                found.players.update([player async for (player,) in await connection.execute(ERASED_PLAYERS)])
            found.sources.append(str(replaced))
        except (ClickException, Error, OSError, Unavailable) as fault:  # its loss may be why one restores
            found.unread.append(f"{replaced}: {str(fault).splitlines()[0]}")
    return found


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


async def apply_erasures(url: str, players: Collection[str]) -> int:
    """Returns how many of them had an account here."""
    async with database(url, "lobby", migrations_of("lobby")) as lobby:
        count = await erase_again(lobby, players)
        await lobby.rows(_KEEP_LISTED, list(players))
    return count
