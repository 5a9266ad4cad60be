"""What a backup holds, and the order of its copies, which matters since people play on meanwhile."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple, Protocol

from psycopg import sql
from psycopg.errors import UndefinedTable

from kahvehane.config import installed
from kahvehane.log.commit import FORMAT
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.log.pull import scan
from kahvehane.log.purging import subjects_in, tables_in
from kahvehane.log.shards import shards_of, stream_names
from kahvehane.log.streams import CHAT_STREAM, RESULT_STREAM, TOURNAMENT_STREAM, commits_in, stream_of
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import connect_directly
from kahvehane_archive.reader import ArchiveReader
from kahvehane_ops.backups.erasures import ERASED_PLAYERS
from kahvehane_ops.backups.layout import BACKUP_FORMAT, ERASED, Manifest, SavedSchema, SavedTable, key_entry
from kahvehane_ops.instance import Instance
from kahvehane_ops.parts.in_database import SiteConnection, connected
from kahvehane_ops.parts.keys import key_files

_LEFT_OUT = [
    "migrations",
    "outbox",
    "seeks",
    "guesses",
    "answers",
    "addresses",
    "socket_events",
    "gateways",
]
_SUBJECTS = {TOURNAMENT_STREAM: "tournament.>", RESULT_STREAM: "result.>", CHAT_STREAM: "chat.>"}
_TABLES = """
    SELECT relname AS name, ARRAY(
        SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum
    ) AS columns FROM pg_class AS c
    WHERE relnamespace = %s::regnamespace AND relkind = 'r' AND relname <> ALL(%s) ORDER BY c.oid
"""


class Message(NamedTuple):
    sequence: int
    subject: str
    data: bytes

    @property
    def line(self) -> bytes:
        """JSON can hold a newline only between its tokens, where a space does as well."""
        return b"%s %s\n" % (self.subject.encode(), self.data.replace(b"\n", b" "))


class StreamSource:
    """A stream's messages, as a backup holds them."""

    def __init__(self, bus: Bus, name: str, pattern: str) -> None:
        self.bus = bus
        self.name = name
        self.pattern = pattern

    async def messages(self, after: int = 0) -> AsyncIterator[list[Message]]:
        async for batch in scan(self.bus, self.name, self.pattern, after):
            yield [Message(each.metadata.sequence.stream, each.subject, each.data) for each in batch]

    async def subjects(self) -> list[str]:
        """Those that have a message now."""
        return await subjects_in(self.bus, self.name, self.pattern)


class ShardSource(StreamSource):
    """All of a table's commits are under the subject of its checkpoints. Remnants are left out."""

    def __init__(self, bus: Bus, shard: int, archive: ArchiveReader) -> None:
        super().__init__(bus, stream_of(shard), commits_in(shard))
        self._shard = shard
        self._log = TableLog(bus, archive)

    async def messages(self, after: int = 0) -> AsyncIterator[list[Message]]:
        async for batch in self._log.of_shard(self._shard, read={self._shard: after}):
            yield [Message(each.sequence, _subject_of(each.table), each.data) for each in batch]

    async def subjects(self) -> list[str]:
        return [_subject_of(table) for table in await tables_in(self.bus, self._shard)]


def _subject_of(table: str) -> str:
    return f"table.{table.replace('-', '.')}"


class BackupWriter(Protocol):
    """Where a backup's entries go: into a zip, or into the folder that outside copies are sent from."""

    async def save_stream(self, source: StreamSource) -> int:
        """Returns how many messages it has."""

    async def save_rows(self, connection: SiteConnection, name: str, schema: SavedSchema) -> None: ...

    async def save_archive_file(self, archive: ArchiveReader, name: str) -> None: ...

    def save_text(self, entry: str, text: str) -> None: ...


async def save_site(
    writer: BackupWriter, instance: Instance, site: str | None, archive: ArchiveReader
) -> Manifest:
    """Everything but the manifest. Call it under the archive's lock."""
    settings, bus = instance
    url = settings.database_url
    for file in key_files(settings).values():
        file.keys()  # better to fail now than after the long part
    # What follows from a table is copied before the tables: so no result or notice lacks its table.
    schemas = {name: await _save_schema(writer, url, name) for name in ("notify", "bots")}
    for name in installed.coach_names():
        with suppress(UndefinedTable):  # the first release had none
            schemas[name] = await _save_schema(writer, url, name)
    streams = {}
    existing = await stream_names(bus)
    for stream, pattern in _SUBJECTS.items():
        if stream in existing:  # the first release had no tournaments
            streams[stream] = await writer.save_stream(StreamSource(bus, stream, pattern))
    beat = (await PlayTime.follow(bus)).beat
    schemas["archive"] = await _save_schema(writer, url, "archive")
    files = await archive.index.column("SELECT name FROM files ORDER BY name")
    for name in files:
        await writer.save_archive_file(archive, name)
    for shard in await shards_of(bus):
        streams[stream_of(shard)] = await writer.save_stream(ShardSource(bus, shard, archive))
    # What a table needs is copied after them: so no table lacks its players or its key.
    schemas["lobby"] = await _save_schema(writer, url, "lobby")
    async with connected(url) as connection:
        writer.save_text(ERASED, "".join(f"{each}\n" for each in await connection.column(ERASED_PLAYERS)))
    for file in key_files(settings).values():
        writer.save_text(key_entry(file.name), "".join(f"{key.hex()}\n" for key in file.keys()))  # noqa: SIM118
    return Manifest(
        BACKUP_FORMAT, FORMAT, wall_time(), beat.time, beat.stopped, streams, schemas, beat.lags, site, files
    )


async def _save_schema(writer: BackupWriter, url: str, name: str) -> SavedSchema:
    async with await connect_directly(url) as raw, raw.transaction():
        await raw.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        applied = await raw.execute(sql.SQL("TABLE {}").format(sql.Identifier(name, "migrations")))
        migrations = sorted([migration async for (migration,) in applied])
        connection = SiteConnection(raw)
        schema = SavedSchema(migrations, await connection.objects(SavedTable, _TABLES, name, _LEFT_OUT))
        await writer.save_rows(connection, name, schema)
        return schema
