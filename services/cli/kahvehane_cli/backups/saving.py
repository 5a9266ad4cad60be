"""Taking a backup while people play. There is no common instant, so the order of the copies matters."""

import glob
import os
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec import json
from psycopg import sql
from psycopg.errors import UndefinedTable

from kahvehane import installed
from kahvehane.bus import Bus
from kahvehane.log.commit import FORMAT
from kahvehane.log.pull import scan
from kahvehane.log.shards import shards_of, stream_names
from kahvehane.log.streams import CHAT_STREAM, RESULT_STREAM, TOURNAMENT_STREAM, stream_of
from kahvehane.log.tables import TableLog
from kahvehane.playtime import PlayTime, wall_time
from kahvehane.runtime.database import connect_directly
from kahvehane.runtime.keys import read_keys
from kahvehane_cli.archive_access import archive_of
from kahvehane_cli.backups.layout import (
    BACKUP_FORMAT,
    MANIFEST,
    Manifest,
    SavedSchema,
    SavedTable,
    key_entry,
    stream_entry,
    table_entry,
)
from kahvehane_cli.instance import Instance
from kahvehane_cli.local_servers.folder import KEY_FILES

_ABANDONED_AFTER_SECONDS = 12 * 3600
_PASSING = ["migrations", "outbox", "seeks", "guesses", "answers", "addresses", "socket_events", "gateways"]
_TABLES = """
    SELECT relname, ARRAY(
        SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum
    ) FROM pg_class AS c
    WHERE relnamespace = %s::regnamespace AND relkind = 'r' AND relname <> ALL(%s) ORDER BY c.oid
"""


async def back_up(instance: Instance, file: Path, progress: Callable[[int], object]) -> Manifest:
    """The file appears only when it is whole and on disk, and only its owner can read it."""
    _remove_abandoned_drafts(file)
    # A name of its own, so that two backups to one file each replace it with a whole one.
    descriptor, name = tempfile.mkstemp(".part", f"{file.name}.", file.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as raw:
            manifest = await write_backup(instance, raw, progress)
            raw.flush()
            os.fsync(raw.fileno())
        draft.replace(file)  # noqa: ASYNC240
    finally:
        draft.unlink(missing_ok=True)  # noqa: ASYNC240
    _sync_folder(file.parent)
    return manifest


async def write_backup(instance: Instance, output: IO[bytes], progress: Callable[[int], object]) -> Manifest:
    """`output` may be a pipe. The manifest goes last, so `restore` refuses a backup that was cut short."""
    async with archive_of(instance.settings) as archived:
        with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            return await _fill(archive, instance, TableLog(instance.bus, archived), progress)


def _remove_abandoned_drafts(file: Path) -> None:
    """A backup that was killed leaves one. One that is running keeps writing to its own."""
    for draft in file.parent.glob(f"{glob.escape(file.name)}.????????.part"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                draft.unlink()


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


async def _fill(
    archive: ZipFile, instance: Instance, log: TableLog, progress: Callable[[int], object]
) -> Manifest:
    settings, bus = instance
    keys = {file: Path(getattr(settings, setting)) for setting, file in KEY_FILES.values()}
    for file, path in keys.items():
        read_keys(path, file.removesuffix("-keys"))  # better to fail now than after the long part
    # What follows from a table is copied before the tables: so no result or notice lacks its table.
    schemas = {name: await _save_schema(archive, settings.database_url, name) for name in ("notify", "bots")}
    for name in installed.coach_names():
        with suppress(UndefinedTable):  # the first release had none
            schemas[name] = await _save_schema(archive, settings.database_url, name)
    streams = {}
    if TOURNAMENT_STREAM in await stream_names(bus):  # the first release had none
        streams[TOURNAMENT_STREAM] = await _save_stream(
            archive, bus, TOURNAMENT_STREAM, "tournament.>", progress
        )
    streams[RESULT_STREAM] = await _save_stream(archive, bus, RESULT_STREAM, "result.>", progress)
    streams[CHAT_STREAM] = await _save_stream(archive, bus, CHAT_STREAM, "chat.>", progress)
    beat = (await PlayTime.follow(bus)).beat
    for shard in await shards_of(bus):
        commits = (
            [(f"table.{each.table.replace('-', '.')}", each.data) for each in batch]
            async for batch in log.of_shard(shard, read={})
        )
        streams[stream_of(shard)] = await _save_messages(archive, stream_of(shard), commits, progress)
    # What a table needs is copied after them: so no table lacks its players or its key.
    schemas["lobby"] = await _save_schema(archive, settings.database_url, "lobby")
    for file, path in keys.items():
        archive.writestr(
            key_entry(file), "".join(f"{key.hex()}\n" for key in read_keys(path, file.removesuffix("-keys")))
        )
    manifest = Manifest(
        BACKUP_FORMAT, FORMAT, wall_time(), beat.time, beat.stopped, streams, schemas, beat.lags
    )
    archive.writestr(MANIFEST, json.format(json.encode(manifest)))
    return manifest


async def _save_stream(
    archive: ZipFile, bus: Bus, stream: str, subject: str, progress: Callable[[int], object]
) -> int:
    batches = ([(each.subject, each.data) for each in batch] async for batch in scan(bus, stream, subject))
    return await _save_messages(archive, stream, batches, progress)


async def _save_messages(
    archive: ZipFile,
    stream: str,
    batches: AsyncIterator[list[tuple[str, bytes]]],
    progress: Callable[[int], object],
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
        tables = [SavedTable(*row) async for row in await connection.execute(_TABLES, [schema, _PASSING])]
        for table in tables:
            with archive.open(table_entry(schema, table.name), "w", force_zip64=True) as entry:
                statement = sql.SQL("COPY {} TO STDOUT").format(sql.Identifier(schema, table.name))
                async with connection.cursor().copy(statement) as rows:
                    async for row in rows:
                        entry.write(row)
        return SavedSchema(sorted([name async for (name,) in applied]), tables)
