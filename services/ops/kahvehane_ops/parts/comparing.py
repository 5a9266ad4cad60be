"""Comparing all the parts of a site with each other. It changes nothing."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from kahvehane.config.settings import Settings
from kahvehane.log.provision import SITE_STREAM
from kahvehane.log.shards import consumer_positions, shards_among, stream_names
from kahvehane.log.streams import BEAT_STREAM, CHAT_STREAM, RESULT_STREAM, SNAPSHOT_PREFIX, stream_of
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.outage import retry_on_outage
from kahvehane_ops.parts import unmarked
from kahvehane_ops.parts.in_archive import ArchiveState, archive_state
from kahvehane_ops.parts.in_database import (
    DatabaseIdentity,
    Position,
    SiteConnection,
    connected,
    has_accounts,
    has_lobby,
    identity_in_database,
    identity_problems,
    saved_positions,
)
from kahvehane_ops.parts.in_folder import is_new, site_of_folder
from kahvehane_ops.parts.in_streams import identity_in_streams, stream_ends
from kahvehane_ops.parts.keys import KeyFile, foreign_keys, key_files, key_problems
from kahvehane_ops.parts.problems import Problem, behind, foreign, lost

_OF_EVERY_RELEASE = (stream_of(0), RESULT_STREAM, CHAT_STREAM, BEAT_STREAM)
_CLUSTER_SETTLES_WITHIN = 5
_ELECTIONS_END_WITHIN = 60


@dataclass
class Comparison:
    site: str | None = None
    """None for a new site, and for one of an earlier release."""
    is_marked: bool = False
    """Whether both servers have the id."""
    is_new: bool = False
    archive: ArchiveState | None = None
    """None if there is no store, or it does not answer."""
    archive_outage: str = ""
    problems: list[Problem] = field(default_factory=list)


def keys_at_hand(settings: Settings, folder: Path | None) -> list[KeyFile]:
    """Outside a data folder a command may run without the keys. The services check their own."""
    return [file for file in key_files(settings).values() if folder or file.path.is_file()]


async def compare_parts(settings: Settings, bus: Bus, folder: Path | None) -> Comparison:
    """`folder` is the data folder, if the site has one."""
    found = await compare_servers(settings.database_url, bus, folder)
    if found.problems:
        return found  # the other parts are judged by these two
    async with connected(settings.database_url) as connection:
        if settings.archive_url:
            await _compare_archive(settings.archive_url, connection, found)
        if not found.is_new:
            for file in keys_at_hand(settings, folder):
                found.problems += await _compare_keys(bus, connection, file, found.is_marked)
    return found


async def compare_servers(url: str, bus: Bus, folder: Path | None) -> Comparison:
    """A cluster that is starting can answer before it has applied all it holds, so it is asked again."""
    is_cluster = len(bus.connection.servers) > 1
    async with connected(url) as connection:
        if not is_cluster:
            return await _compare_once(bus, connection, folder)
        for _ in range(_CLUSTER_SETTLES_WITHIN):
            found = await _compare_after_elections(bus, connection, folder)
            if not any(each.part == "streams" for each in found.problems):
                break
            await asyncio.sleep(1)
    return found


async def _compare_after_elections(bus: Bus, connection: SiteConnection, folder: Path | None) -> Comparison:
    try:
        async with asyncio.timeout(_ELECTIONS_END_WITHIN):
            return await retry_on_outage(lambda: _compare_once(bus, connection, folder), quietly=True)
    except TimeoutError:
        raise Unavailable("a stream or a consumer in NATS has no leader") from None


async def _compare_once(bus: Bus, connection: SiteConnection, folder: Path | None) -> Comparison:
    streams = await identity_in_streams(bus)
    saved = await identity_in_database(connection)
    found = Comparison(saved.id if saved else None, is_marked=bool(streams and saved))
    found.problems = await identity_problems(connection, streams, saved)
    if found.problems:
        return found
    positions = await _positions(bus, connection, saved, found.is_marked)  # before the ends, which only grow
    ends = await stream_ends(bus)
    has_history = any(end for stream, end in ends.items() if stream not in (BEAT_STREAM, SITE_STREAM))
    has_held_a_site = folder is not None and not is_new(folder)
    found.is_new = not (found.is_marked or has_history or has_held_a_site or await has_accounts(connection))
    if found.is_new:
        return found
    if not ends:
        found.problems.append(lost("streams", "the streams in NATS are missing"))
    else:
        found.problems += _beyond_the_ends(positions, ends)
    has_tables = any(ends.get(stream_of(shard)) for shard in shards_among(list(ends)))
    if (has_tables or not found.is_marked) and not await has_lobby(connection):
        found.problems.append(lost("database", "the database in PostgreSQL is empty"))
    elif not (found.is_marked or found.problems or await unmarked.knows_first_players(bus, connection)):
        found.problems.append(lost("database", "the database in PostgreSQL lacks the players in the streams"))
    if folder and not found.problems and site_of_folder(folder) not in (None, found.site):
        found.problems.append(foreign(f"the servers hold another site than that of {folder / 'secrets'}"))
    return found


async def _positions(
    bus: Bus, connection: SiteConnection, saved: DatabaseIdentity | None, is_marked: bool
) -> list[Position]:
    positions = [Position("every site", stream, 0) for stream in _OF_EVERY_RELEASE]
    positions += await saved_positions(connection)
    if saved:
        positions += [Position("the database", stream, end) for stream, end in saved.ends.items()]
    if not is_marked:
        positions += await unmarked.commits_seen(connection)
    names = await stream_names(bus)
    for stream in map(stream_of, shards_among(names)):
        if SNAPSHOT_PREFIX + stream not in names:
            consumers = await consumer_positions(bus, stream)
            positions += [Position(name, stream, sequence) for name, sequence in consumers.items()]
    return positions


def _beyond_the_ends(positions: list[Position], ends: dict[str, int]) -> list[Problem]:
    """Only the first, since all have one way out."""
    return [
        behind(stream, ends.get(stream), reader, sequence)
        for reader, stream, sequence in positions
        if sequence > ends.get(stream, -1) and SNAPSHOT_PREFIX + stream not in ends
    ][:1]


async def _compare_archive(url: str, connection: SiteConnection, found: Comparison) -> None:
    try:
        found.archive = archive = await archive_state(url, connection)
    except Unavailable as outage:  # people can play without it
        found.archive_outage = str(outage)
        return
    if found.is_new and found.site not in archive.sites and (archive.sites or archive.stored):
        advice = "Put back its streams and database, or restore a backup. A new site needs an empty archive."
        found.problems.append(
            Problem(None, f"the servers are empty, but the archive at {url} is not", advice)
        )
    else:
        found.problems += archive.problems(found.site)


async def _compare_keys(
    bus: Bus, connection: SiteConnection, file: KeyFile, is_marked: bool
) -> list[Problem]:
    if problems := await key_problems(bus, file):
        return problems
    return [] if is_marked or await unmarked.fits_stored_data(bus, connection, file) else [foreign_keys(file)]
