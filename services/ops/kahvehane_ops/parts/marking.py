"""Giving the parts of a site their id.

The database is marked first and the streams last. So the next run finishes one that was killed, and no
service starts before all is in place.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from psycopg import Error

from kahvehane.config.settings import Settings
from kahvehane.log.provision import SITE_STREAM, provide_streams
from kahvehane.log.streams import BEAT_STREAM, CHAT_STREAM, SNAPSHOT_PREFIX
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane_archive.store import Store
from kahvehane_ops.local_servers.folder import make_secret
from kahvehane_ops.parts.comparing import Comparison, compare_parts, keys_at_hand
from kahvehane_ops.parts.in_archive import mark_archive
from kahvehane_ops.parts.in_database import connected, identity_lock, mark_database, save_ends
from kahvehane_ops.parts.in_folder import mark_folder
from kahvehane_ops.parts.in_streams import mark_streams, stream_ends
from kahvehane_ops.parts.keys import note_keys
from kahvehane_ops.parts.problems import refuse

_WITHOUT_HISTORY = (BEAT_STREAM, CHAT_STREAM, SITE_STREAM)


def new_site_id() -> str:
    return secrets.token_hex(8)


async def provide_site(settings: Settings, bus: Bus, folder: Path | None, copies: int) -> list[str]:
    """Make a new site, adopt one of an earlier release, or check one. Returns the streams that were made."""
    async with identity_lock(settings.database_url):
        found = await compare_parts(settings, bus, folder)
        refuse(found.problems)
        if found.is_new:
            make_missing_keys(settings, folder)
        return await mark_parts(settings, bus, folder, found, copies)


def make_missing_keys(settings: Settings, folder: Path | None) -> None:
    """Only those of the data folder. One that a setting names is the operator's to make."""
    for file in keys_at_hand(settings, folder):
        if folder and file.path.parent == folder / "secrets":
            make_secret(file.path)
        file.keys()


async def mark_parts(
    settings: Settings, bus: Bus, folder: Path | None, found: Comparison, copies: int
) -> list[str]:
    url = settings.database_url
    site = found.site or new_site_id()
    if not found.site:
        await mark_database(url, site, "creating")
    made = await provide_streams(bus, settings.shards, copies)
    for file in keys_at_hand(settings, folder):
        await note_keys(bus, file)
    if found.archive:
        with suppress(Unavailable, OSError):  # the archiver marks it before it writes
            await mark_archive(Store(settings.archive_url), site)
    await (try_checkpoint if found.is_marked else checkpoint)(url, bus)
    await mark_database(url, site, "ready")
    if folder:
        mark_folder(folder, site)
    return made


async def checkpoint(url: str, bus: Bus) -> None:
    """Let the database and the streams each note how far the other has come."""
    ends = {
        stream.removeprefix(SNAPSHOT_PREFIX): 0 if _has_no_history(stream) else end
        for stream, end in (await stream_ends(bus)).items()
    }
    async with connected(url) as connection:
        identity = await save_ends(connection, ends)
    await mark_streams(bus, identity)


async def try_checkpoint(url: str, bus: Bus) -> None:
    """A full disk must keep no site from starting, and no backup from being taken."""
    with suppress(Unavailable, Error):
        await checkpoint(url, bus)


def _has_no_history(stream: str) -> bool:
    return stream in _WITHOUT_HISTORY or stream.startswith(SNAPSHOT_PREFIX)
