"""Putting right, at a start, what an earlier release or a crash has left."""

import asyncio

import click
import nats.errors

from kahvehane.config import installed
from kahvehane.config.settings import Settings
from kahvehane.contracts.health import probe_of
from kahvehane.log.provision import update_shard
from kahvehane.log.remaking import make_purgeable, needs_remaking
from kahvehane.log.results import EVERY_RESULT
from kahvehane.log.shards import shards_among, stream_names
from kahvehane.log.streams import RESULT_STREAM, checkpoints_in, stream_of
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import find_archived_twice, find_remnants
from kahvehane_ops.archive_access import archive_lock, archive_of
from kahvehane_ops.instance import Instance


async def finish_streams(bus: Bus, settings: Settings) -> list[str]:
    """Bring an earlier release's streams up to date. Returns those that had to be made again."""
    shards = sorted(shards_among(await stream_names(bus)))
    subjects = {stream_of(shard): checkpoints_in(shard) for shard in shards} | {RESULT_STREAM: EVERY_RESULT}
    old = [stream for stream in subjects if await needs_remaking(bus, stream)]
    if old:
        await _require_no_referee_to_mislead(bus)
        async with archive_lock(settings.database_url, to_change=True):
            for stream in old:
                await make_purgeable(bus, stream, subjects[stream])
    for shard in shards:
        await update_shard(bus, shard)
    return old


async def _require_no_referee_to_mislead(bus: Bus) -> None:
    """NATS answers reads from a stream that is half restored."""
    probes = (bus.request(probe_of(game).subject, b"{}") for game in installed.game_names())
    if any(isinstance(answer, bytes) for answer in await asyncio.gather(*probes, return_exceptions=True)):
        raise click.ClickException(
            "the streams of an earlier release must be made again, and good moves would be "
            "refused meanwhile; stop the referees, and run this again"
        )


async def mend_archived_tables(instance: Instance) -> None:
    """Those that a crash of NATS has brought back. The archiver does it too, but only after its pause."""
    settings, bus = instance
    try:
        async with instance.schema("archive") as index:
            archive = ArchiveReader(index, settings.archive_url)
            if not settings.archive_url or await archive.is_empty():
                return
            if not (await find_remnants(bus, archive) or await find_archived_twice(archive)):
                return
        from kahvehane_ops.maintenance.mending import mend  # it loads the projections, and is seldom needed

        async with archive_of(settings, to_change=True) as archive:
            await mend(instance, archive)
    except (Unavailable, nats.errors.Error) as outage:  # people can play without the store
        click.echo(f"Archived tables were left for the archiver to check: {outage}", err=True)
