"""Taking a backup while people play. There is no common instant, so the order of the copies matters."""

import glob
import os
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from click import ClickException
from msgspec import json
from psycopg import sql
from psycopg.errors import UndefinedTable

from kahvehane.config import installed
from kahvehane.log.commit import FORMAT
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.log.pull import scan
from kahvehane.log.shards import shards_of, stream_names
from kahvehane.log.streams import CHAT_STREAM, RESULT_STREAM, TOURNAMENT_STREAM, stream_of
from kahvehane.log.tables import TableLog
from kahvehane.runtime.database import connect_directly
from kahvehane_archive.reader import ArchiveReader
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.backups.erasures import ERASED_PLAYERS
from kahvehane_ops.backups.history import lost_since
from kahvehane_ops.backups.layout import (
    ARCHIVE,
    BACKUP_FORMAT,
    ERASED,
    MANIFEST,
    Manifest,
    SavedSchema,
    SavedTable,
    key_entry,
    stream_entry,
    table_entry,
)
from kahvehane_ops.backups.room import Sizes, watching_room
from kahvehane_ops.instance import Instance
from kahvehane_ops.local_servers.folder import sync_folder
from kahvehane_ops.parts.comparing import compare_parts
from kahvehane_ops.parts.in_database import SiteConnection, connected
from kahvehane_ops.parts.keys import key_files
from kahvehane_ops.parts.marking import try_checkpoint
from kahvehane_ops.parts.problems import refuse
from kahvehane_projections.rebuild import Progress

_ABANDONED_AFTER_SECONDS = 12 * 3600
_PASSING = ["migrations", "outbox", "seeks", "guesses", "answers", "addresses", "socket_events", "gateways"]
_PASSING += ["result_entries"]  # a restore reads them from their files
_SUBJECTS = {TOURNAMENT_STREAM: "tournament.>", RESULT_STREAM: "result.>", CHAT_STREAM: "chat.>"}
_SCHEMAS = ("archive", "bots", "lobby", "notify")
_ROW_BYTES = """
    SELECT coalesce(sum(pg_table_size(c.oid)), 0) FROM pg_class AS c
    JOIN pg_namespace AS n ON n.oid = relnamespace WHERE relkind = 'r' AND nspname = ANY(%s)
"""
_ARCHIVE_BYTES = "SELECT max(start + length) FROM archive.tables GROUP BY file"
_TABLES = """
    SELECT relname AS name, ARRAY(
        SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum
    ) AS columns FROM pg_class AS c
    WHERE relnamespace = %s::regnamespace AND relkind = 'r' AND relname <> ALL(%s) ORDER BY c.oid
"""


async def require_whole_site(instance: Instance, folder: Path | None) -> str | None:
    """Returns its id, unless it is of an earlier release and has not been started since."""
    settings, bus = instance
    found = await compare_parts(settings, bus, folder)
    refuse(found.problems)
    if found.is_new:
        raise ClickException("there is no site to back up: the servers are empty")
    if not found.is_marked:
        return None
    await try_checkpoint(settings.database_url, bus)
    return found.site


async def sizes_of(instance: Instance) -> Sizes:
    settings, bus = instance
    states = [(await bus.jetstream.stream_info(name)).state for name in await stream_names(bus)]
    async with connected(settings.database_url) as connection:
        [rows] = await connection.column(_ROW_BYTES, [*_SCHEMAS, *installed.coach_names()])
        files = await connection.column(_ARCHIVE_BYTES)
    return Sizes(sum(each.bytes for each in states), int(rows), sum(files))


async def back_up(instance: Instance, site: str | None, file: Path, progress: Progress) -> Manifest:
    """The file appears only when it is whole and on disk, and only its owner can read it.

    It never replaces a backup that holds history which it lacks.
    """
    _remove_abandoned_drafts(file)
    with ExitStack() as stack:
        # As it is now, since a backup that begins after this one may replace it first.
        earlier = stack.enter_context(file.open("rb")) if file.is_file() else None  # noqa: ASYNC240
        # A name of its own, so that two backups to one file each replace it with a whole one.
        descriptor, name = tempfile.mkstemp(".part", f"{file.name}.", file.parent)
        draft = Path(name)
        stack.callback(draft.unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as raw:
            manifest = await write_backup(
                instance, site, raw, watching_room(file.parent, "the backup", progress)
            )
            raw.flush()
            os.fsync(raw.fileno())
        lost = lost_since(earlier, draft) if earlier else ""
        saved_as = file.with_stem(f"{file.stem}-less-history") if lost else file
        draft.replace(saved_as)  # noqa: ASYNC240
    sync_folder(file.parent)
    if lost:
        raise ClickException(
            f"{file} was kept, because the site now lacks {lost}. The new backup is {saved_as}. "
            f"If that loss is expected, move {file.name} away; if not, restore it."
        )
    return manifest


async def write_backup(
    instance: Instance, site: str | None, output: IO[bytes], progress: Progress
) -> Manifest:
    """`output` may be a pipe. The manifest goes last, so `restore` refuses a backup that was cut short."""
    async with archive_of(instance.settings) as archived:
        with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            return await _fill(archive, instance, site, archived, progress)


def _remove_abandoned_drafts(file: Path) -> None:
    """A backup that was killed leaves one. One that is running keeps writing to its own."""
    for draft in file.parent.glob(f"{glob.escape(file.name)}.????????.part"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                draft.unlink()


async def _fill(
    archive: ZipFile, instance: Instance, site: str | None, archived: ArchiveReader, progress: Progress
) -> Manifest:
    settings, bus = instance
    for file in key_files(settings).values():
        file.keys()  # better to fail now than after the long part
    # What follows from a table is copied before the tables: so no result or notice lacks its table.
    schemas = {name: await _save_schema(archive, settings.database_url, name) for name in ("notify", "bots")}
    for name in installed.coach_names():
        with suppress(UndefinedTable):  # the first release had none
            schemas[name] = await _save_schema(archive, settings.database_url, name)
    streams = {}
    existing = await stream_names(bus)
    for stream, subject in _SUBJECTS.items():
        if stream in existing:  # the first release had no tournaments
            batches = (
                [(each.subject, each.data) for each in batch] async for batch in scan(bus, stream, subject)
            )
            streams[stream] = await _save_messages(archive, stream, batches, progress)
    beat = (await PlayTime.follow(bus)).beat
    schemas["archive"] = await _save_schema(archive, settings.database_url, "archive")
    files = await _save_archive_files(archive, archived, progress)
    log = TableLog(bus, archived)
    for shard in await shards_of(bus):
        commits = (
            [(f"table.{each.table.replace('-', '.')}", each.data) for each in batch]
            async for batch in log.of_shard(shard, read={shard: 0})  # JetStream alone, less any remnants
        )
        streams[stream_of(shard)] = await _save_messages(archive, stream_of(shard), commits, progress)
    # What a table needs is copied after them: so no table lacks its players or its key.
    schemas["lobby"] = await _save_schema(archive, settings.database_url, "lobby")
    async with connected(settings.database_url) as connection:
        archive.writestr(ERASED, "".join(f"{each}\n" for each in await connection.column(ERASED_PLAYERS)))
    for file in key_files(settings).values():
        archive.writestr(key_entry(file.name), "".join(f"{key.hex()}\n" for key in file.keys()))  # noqa: SIM118
    manifest = Manifest(
        BACKUP_FORMAT, FORMAT, wall_time(), beat.time, beat.stopped, streams, schemas, beat.lags, site, files
    )
    archive.writestr(MANIFEST, json.format(json.encode(manifest)))
    return manifest


async def _save_archive_files(archive: ZipFile, archived: ArchiveReader, progress: Progress) -> list[str]:
    """Reading one checks its checksum."""
    names = await archived.index.column("SELECT name FROM files ORDER BY name")
    for name in names:
        archive.writestr(ARCHIVE + name, await archived.store.read(name), ZIP_STORED)
        progress(0)
    return names


async def _save_messages(
    archive: ZipFile, stream: str, batches: AsyncIterator[list[tuple[str, bytes]]], progress: Progress
) -> int:
    count = 0
    with archive.open(stream_entry(stream), "w", force_zip64=True) as entry:
        async for batch in batches:
            # JSON can hold a newline only between its tokens, where a space does as well.
            entry.write(
                b"".join(
                    b"%s %s\n" % (subject.encode(), data.replace(b"\n", b" ")) for subject, data in batch
                )
            )
            count += len(batch)
            progress(len(batch))
    return count


async def _save_schema(archive: ZipFile, url: str, schema: str) -> SavedSchema:
    async with await connect_directly(url) as connection, connection.transaction():
        await connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        applied = await connection.execute(sql.SQL("TABLE {}").format(sql.Identifier(schema, "migrations")))
        tables = await SiteConnection(connection).objects(SavedTable, _TABLES, schema, _PASSING)
        for table in tables:
            with archive.open(table_entry(schema, table.name), "w", force_zip64=True) as entry:
                statement = sql.SQL("COPY {} TO STDOUT").format(sql.Identifier(schema, table.name))
                async with connection.cursor().copy(statement) as rows:
                    async for row in rows:
                        entry.write(row)
        return SavedSchema(sorted([name async for (name,) in applied]), tables)
