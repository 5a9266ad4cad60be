"""`kahvehane accept-loss`: going on without a part that is lost for good."""

from collections.abc import Collection
from pathlib import Path

from click import ClickException

from kahvehane.log.playtime import PlayTime
from kahvehane.log.provision import copies_kept, provide_streams
from kahvehane.log.shards import consumer_positions, shards_among, shards_of, stream_names
from kahvehane.log.streams import stream_of
from kahvehane_archive.index import adopt_files
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import tables_in_jetstream
from kahvehane_archive.result_index import adopt_results
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.backups.deriving import derive, resume_tables
from kahvehane_ops.instance import Instance
from kahvehane_ops.local_servers.folder import DataFolder
from kahvehane_ops.maintenance.archiving import forget_file
from kahvehane_ops.maintenance.mending import give_up_on
from kahvehane_ops.parts.comparing import Comparison, compare_parts
from kahvehane_ops.parts.in_database import connected, identity_in_database, mark_database
from kahvehane_ops.parts.in_folder import site_of_folder
from kahvehane_ops.parts.in_streams import identity_in_streams, stream_ends
from kahvehane_ops.parts.marking import checkpoint, make_missing_keys, mark_parts, new_site_id
from kahvehane_ops.parts.problems import Part, refuse
from kahvehane_tournaments import index


async def accept_losses(instance: Instance, folder: Path | None, parts: Collection[Part]) -> None:
    """Each remedy marks its part last, so one that is killed can be run again."""
    settings, bus = instance
    copies = await copies_kept(bus) or (folder and DataFolder.nats_nodes(folder)) or 1
    found = await compare_parts(settings, bus, folder)
    refuse(each for each in found.problems if each.part not in parts)
    is_archive_short = "archive" in parts and not found.problems and await _lacks_tables(instance, found)
    if not (found.problems or is_archive_short):
        raise ClickException(f"nothing is lost of the site's {' and '.join(parts)}")
    if on_servers := _lost_parts(found) & {"streams", "database"}:
        await _go_on_with_servers(instance, folder, "streams" in on_servers, "archive" in parts, copies)
        found = await compare_parts(settings, bus, folder)
        refuse(each for each in found.problems if each.part not in parts)
    if "archive" in parts and found.archive:
        await _forget_lost_tables(instance, found.archive.missing)
    if "keys" in _lost_parts(found):
        make_missing_keys(settings, folder)
    await mark_parts(settings, bus, folder, found, copies)


def _lost_parts(found: Comparison) -> set[Part | None]:
    return {each.part for each in found.problems}


async def _lacks_tables(instance: Instance, found: Comparison) -> bool:
    if not found.archive:
        return False
    async with archive_of(instance.settings) as archive:
        return bool(found.archive.missing or await _results_without_tables(instance, archive))


async def _results_without_tables(instance: Instance, archive: ArchiveReader) -> list[str]:
    ended = set(await archive.index.column("SELECT table_id FROM projections.results"))
    return sorted(ended - {*await tables_in_jetstream(instance.bus)} - await archive.among(ended))


async def _go_on_with_servers(
    instance: Instance, folder: Path | None, lost_streams: bool, lost_archive: bool, copies: int
) -> None:
    settings, bus = instance
    url = settings.database_url
    async with connected(url) as connection:
        saved = await identity_in_database(connection)
    marked = saved or await identity_in_streams(bus)
    site = marked.id if marked else (folder and site_of_folder(folder)) or new_site_id()
    shards = shards_among([*(saved.ends if saved else ()), *await stream_names(bus)])
    await provide_streams(bus, max(settings.shards, max(shards, default=0) + 1), copies)
    await _delete_consumers_past_the_end(instance)
    async with archive_of(settings) as archive:
        if settings.archive_url:
            await adopt_results(archive, bus, accept_loss=lost_archive)
            await adopt_files(archive, bus)
        await derive(instance, archive, progress=lambda _count: None)
        if lost_streams:
            await resume_tables(instance, archive, (await PlayTime.follow(bus)).beat)
    async with instance.schema("tournaments") as store:
        await index.forget(store)
        await store.rows("UPDATE positions SET results = 0")
    await mark_database(url, site, "ready")
    await checkpoint(url, bus)


async def _delete_consumers_past_the_end(instance: Instance) -> None:
    """Each would skip the next commits. Its service makes it again."""
    bus = instance.bus
    ends = await stream_ends(bus)
    for stream in map(stream_of, await shards_of(bus, within=0)):
        for name, position in (await consumer_positions(bus, stream)).items():
            if position > ends[stream]:
                await bus.jetstream.delete_consumer(stream, name)


async def _forget_lost_tables(instance: Instance, missing_files: Collection[str]) -> None:
    async with archive_of(instance.settings, to_change=True) as archive:
        await adopt_results(archive, instance.bus, accept_loss=True)
        await adopt_files(archive, instance.bus)
        await give_up_on(instance, archive, await _results_without_tables(instance, archive), file=None)
        for name in sorted(missing_files):
            await forget_file(instance, archive, name)
