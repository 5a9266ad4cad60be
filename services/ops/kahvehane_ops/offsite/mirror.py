"""The folder that copies are sent from, which each run brings up to date with the site.

It is only a cache: what it lacks is read from the servers again, and so is a file that has changed since the
last run. Its contents file is replaced last, and only then is anything deleted, so a run can be killed
anywhere.
"""

import gzip
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json
from msgspec.structs import replace

from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import read_next
from kahvehane_archive.files import checksum
from kahvehane_archive.reader import ArchiveReader
from kahvehane_ops.backups.contents import Message, StreamSource
from kahvehane_ops.backups.layout import ARCHIVE, Manifest, SavedSchema, table_entry
from kahvehane_ops.backups.room import require_room
from kahvehane_ops.local_servers.folder import write_private
from kahvehane_ops.offsite.layout import CONTENTS, Contents, StreamParts, subjects_file
from kahvehane_ops.offsite.row_ranges import ranges_of, rows_in
from kahvehane_ops.parts.in_database import SiteConnection

_PART_BYTES = 8_000_000
_READ_AGAIN_AFTER = 24 * 3600 * 1000
"""Then a stream's parts are made anew, without what it has dropped."""


class Mirror:
    """The `BackupWriter` of outside copies."""

    def __init__(self, folder: Path, site: str) -> None:
        self._folder = folder
        self._listed = _times_of_files(folder)
        finished_at = self._listed.get(CONTENTS, 0)
        self._present = {name for name, time in self._listed.items() if time <= finished_at}
        self._wanted: set[str] = set()
        self._earlier = _streams_saved(folder, site)
        self._site = site
        self._streams: dict[str, StreamParts] = {}
        self._rows: dict[str, list[str]] = {}

    async def save_stream(self, source: StreamSource) -> int:
        saved = self._earlier.get(source.name)
        if not saved or not await self._can_extend(saved, source):
            saved = StreamParts(read_at=wall_time())
        async for messages in _in_parts(source.messages(after=saved.last_sequence)):
            last = messages[-1]
            text = b"".join(each.line for each in messages)
            part = f"streams/{source.name}/{messages[0].sequence}-{checksum(text)[:16]}.gz"
            if part not in self._present:
                self._write(part, _compressed(text))
            count = saved.messages + len(messages)
            saved = StreamParts(
                saved.read_at, [*saved.parts, part], count, last.sequence, checksum(last.data)
            )
        self._streams[source.name] = saved
        self._wanted.update(saved.parts)
        self.save_text(
            subjects_file(source.name), "".join(f"{each}\n" for each in sorted(await source.subjects()))
        )
        return saved.messages

    async def _can_extend(self, saved: StreamParts, source: StreamSource) -> bool:
        is_recent = 0 <= wall_time() - saved.read_at < _READ_AGAIN_AFTER
        if not (is_recent and saved.parts and self._present.issuperset(saved.parts)):
            return False
        # A stream that lost its end, as in a power cut, gives the same sequences to other messages.
        stored = await read_next(source.bus, source.name, source.pattern, after=saved.last_sequence - 1)
        if not stored or stored.seq != saved.last_sequence:
            return False
        return checksum(stored.data) == saved.last_checksum

    async def save_rows(self, connection: SiteConnection, name: str, schema: SavedSchema) -> None:
        # A migration can change what a row reads as, without writing the row.
        version = checksum(json.encode([self._site, schema.migrations]))[:8]
        for table in schema.tables:
            parts = self._rows[table_entry(name, table.name)] = []
            for pages in await ranges_of(connection, name, table.name):
                part = f"postgres/{name}/{table.name}/{pages.first}-{version}-{pages.fingerprint}.gz"
                if part not in self._present:
                    self._write(part, _compressed(await rows_in(connection, name, table, pages)))
                parts.append(part)
            self._wanted.update(parts)

    async def save_archive_file(self, archive: ArchiveReader, name: str) -> None:
        if ARCHIVE + name not in self._present:
            self._write(ARCHIVE + name, await archive.store.read(name))
        self._wanted.add(ARCHIVE + name)

    def save_text(self, entry: str, text: str) -> None:
        if entry not in self._present or (self._folder / entry).read_bytes() != text.encode():
            self._write(entry, text.encode())
        self._wanted.add(entry)

    def finish(self, manifest: Manifest) -> int:
        """Returns how many files the copy has."""
        contents = Contents(
            replace(manifest, archive_files=[]), self._streams, self._rows, len(manifest.archive_files)
        )
        self._write(CONTENTS, json.encode(contents))
        self._wanted.add(CONTENTS)
        for name in self._listed.keys() - self._wanted:
            (self._folder / name).unlink(missing_ok=True)
        return len(self._wanted)

    def _write(self, name: str, data: bytes) -> None:
        require_room(self._folder, len(data), "the outside copy")
        file = self._folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        write_private(file, data)


def _times_of_files(folder: Path) -> dict[str, int]:
    """By their paths from there. pathlib would take several times as long over a large archive."""
    paths = (f"{parent}/{name}" for parent, _, names in os.walk(folder) for name in names)
    return {path.removeprefix(f"{folder}/"): os.lstat(path).st_mtime_ns for path in paths}


def _streams_saved(folder: Path, site: str) -> dict[str, StreamParts]:
    """A restored site has other sequences, and another id."""
    with suppress(FileNotFoundError, DecodeError):
        contents = json.decode((folder / CONTENTS).read_bytes(), type=Contents)
        if contents.manifest.site == site:
            return contents.streams
    return {}


async def _in_parts(batches: AsyncIterator[list[Message]]) -> AsyncIterator[list[Message]]:
    """Cut by the messages alone, so that reading a stream again gives the parts that are there."""
    part: list[Message] = []
    size = 0
    async for batch in batches:
        for message in batch:
            part.append(message)
            size += len(message.data)
            if size >= _PART_BYTES:
                yield part
                part = []
                size = 0
    if part:
        yield part


def _compressed(text: bytes) -> bytes:
    return gzip.compress(text, compresslevel=3, mtime=0)
