"""Writing a backup as a zip, to a file or a pipe."""

import glob
import os
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from click import ClickException
from msgspec import json
from psycopg import sql

from kahvehane.config import installed
from kahvehane.log.shards import stream_names
from kahvehane_archive.reader import ArchiveReader
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.backups.contents import StreamSource, save_site
from kahvehane_ops.backups.history import lost_since
from kahvehane_ops.backups.layout import ARCHIVE, MANIFEST, Manifest, SavedSchema, stream_entry, table_entry
from kahvehane_ops.backups.room import Sizes, watching_room
from kahvehane_ops.instance import Instance
from kahvehane_ops.local_servers.folder import sync_folder
from kahvehane_ops.parts.comparing import compare_parts
from kahvehane_ops.parts.in_database import SiteConnection, connected
from kahvehane_ops.parts.marking import try_checkpoint
from kahvehane_ops.parts.problems import refuse
from kahvehane_projections.rebuild import Progress

_ABANDONED_AFTER_SECONDS = 12 * 3600
_SCHEMAS = ("archive", "bots", "lobby", "notify")
_ROW_BYTES = """
    SELECT coalesce(sum(pg_table_size(c.oid)), 0) FROM pg_class AS c
    JOIN pg_namespace AS n ON n.oid = relnamespace WHERE relkind = 'r' AND nspname = ANY(%s)
"""
_ARCHIVE_BYTES = "SELECT max(start + length) FROM archive.tables GROUP BY file"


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
            manifest = await save_site(_ZipWriter(archive, progress), instance, site, archived)
            archive.writestr(MANIFEST, json.format(json.encode(manifest)))
            return manifest


def _remove_abandoned_drafts(file: Path) -> None:
    """A backup that was killed leaves one. One that is running keeps writing to its own."""
    for draft in file.parent.glob(f"{glob.escape(file.name)}.????????.part"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                draft.unlink()


class _ZipWriter:
    """The `BackupWriter` of a zip."""

    def __init__(self, file: ZipFile, progress: Progress) -> None:
        self._file = file
        self._progress = progress

    async def save_stream(self, source: StreamSource) -> int:
        count = 0
        with self._file.open(stream_entry(source.name), "w", force_zip64=True) as entry:
            async for batch in source.messages():
                entry.write(b"".join(message.line for message in batch))
                count += len(batch)
                self._progress(len(batch))
        return count

    async def save_rows(self, connection: SiteConnection, name: str, schema: SavedSchema) -> None:
        for table in schema.tables:
            statement = sql.SQL("COPY {} TO STDOUT").format(sql.Identifier(name, table.name))
            with self._file.open(table_entry(name, table.name), "w", force_zip64=True) as entry:
                async with connection.raw.cursor().copy(statement) as rows:
                    async for row in rows:
                        entry.write(row)

    async def save_archive_file(self, archive: ArchiveReader, name: str) -> None:
        """Reading it checks its checksum."""
        self._file.writestr(ARCHIVE + name, await archive.store.read(name), ZIP_STORED)
        self._progress(0)

    def save_text(self, entry: str, text: str) -> None:
        self._file.writestr(entry, text)
