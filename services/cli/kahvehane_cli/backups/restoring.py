"""Making a site from a backup, in an empty folder or on empty servers."""

import asyncio
import os
import secrets
import zlib
from collections.abc import Callable
from contextlib import AsyncExitStack
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from click import ClickException
from msgspec import DecodeError, json
from msgspec.structs import replace
from psycopg import sql

from kahvehane import installed
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.commit import FORMAT
from kahvehane.log.provision import provide_streams
from kahvehane.log.snapshot import commit_of
from kahvehane.log.streams import BEAT_SUBJECT, CHAT_KEPT_SECONDS, CHAT_STREAM, write_after
from kahvehane.log.tables import TableLog
from kahvehane.playtime import Heartbeat, PlayTime, wall_time
from kahvehane.runtime.database import connect_directly, database, migrations_of
from kahvehane.runtime.keys import read_keys
from kahvehane.runtime.outage import retry_on_outage
from kahvehane.runtime.settings import Settings
from kahvehane.table.draft import Draft
from kahvehane.table.events import Restored
from kahvehane.table.timing import Moment
from kahvehane_cli.backups.layout import (
    BACKUP_FORMAT,
    MANIFEST,
    Manifest,
    SavedSchema,
    key_entry,
    stream_entry,
    table_entry,
)
from kahvehane_cli.instance import Instance, instance_at
from kahvehane_cli.local_servers.folder import (
    KEY_FILES,
    UNFINISHED,
    require_no_unfinished_restore,
    write_private,
)
from kahvehane_clock.wakeups import Wakeups
from kahvehane_lobby.tables.listings import Listings
from kahvehane_projections.rebuild import rebuild

_AT_ONCE = 200
_ADOPT_KEYS = "deploy/adopt-keys puts that right"
_COUNTERS = """
    SELECT table_name, column_name FROM information_schema.columns
    WHERE table_schema = %s AND is_identity = 'YES'
"""
Progress = Callable[[int], object]


def opened(source: IO[bytes], file: str) -> tuple[ZipFile, Manifest]:
    """Read through once, so that a damaged file is refused before anything is written."""
    try:
        archive = ZipFile(source)
        text = archive.read(MANIFEST)
        if (found := json.decode(text)["format"]) != BACKUP_FORMAT:
            raise ClickException(
                f"{file} has backup format {found}, and this version reads format {BACKUP_FORMAT}"
            )
        manifest = json.decode(text, type=Manifest)
        if missing := manifest.entries - set(archive.namelist()):
            raise ClickException(f"{file} is not a whole Kahvehane backup: it lacks {min(missing)}")
        if damaged := archive.testzip():
            raise ClickException(f"{file} is damaged, in {damaged}")
    except (BadZipFile, KeyError, TypeError, DecodeError, zlib.error, EOFError):
        raise ClickException(f"{file} is not a whole Kahvehane backup") from None
    if manifest.log_format > FORMAT:
        raise ClickException(
            f"{file} has commits of format {manifest.log_format}, and this version reads up to {FORMAT}"
        )
    for schema, saved in manifest.schemas.items():
        if unknown := set(saved.migrations) - migrations_of(schema).keys():
            raise ClickException(f"{file} is from a later version: its {schema} has had {min(unknown)}")
    return archive, manifest


def needs_a_folder(settings: Settings) -> bool:
    """Not in a container, where the settings name both servers and both key files."""
    key_files = [getattr(settings, setting) for setting, _ in KEY_FILES.values()]
    return not all([settings.nats_url, settings.database_url, *key_files])


async def restore(
    archive: ZipFile, manifest: Manifest, data: Path | None, copies: int, progress: Progress
) -> int:
    """Returns how many unfinished tables go on. `progress` hears of each commit twice."""
    if data:
        require_no_unfinished_restore(data)
        if data.exists() and any(data.iterdir()):  # noqa: ASYNC240
            raise ClickException(f"{data} holds data; restore into an empty folder")
    async with instance_at(data or Path(), new=copies) as instance:
        await _require_empty(instance)
        key_files = _key_files_to_write(archive, instance)
        if data:
            (data / "secrets").mkdir(mode=0o700, parents=True, exist_ok=True)
            (data / UNFINISHED).touch()
        for path, keys in key_files.items():
            write_private(path, keys)
        shards = sum(name.startswith("TABLES_") for name in manifest.streams)
        await retry_on_outage(lambda: provide_streams(instance.bus, shards, copies))
        for stream in manifest.streams:
            await _restore_stream(archive, instance.bus, stream, progress)
        for schema, saved in manifest.schemas.items():
            await _restore_schema(archive, instance.settings.database_url, schema, saved)
        unfinished = await _derive(instance, manifest, progress)
    os.sync()  # NATS was writing lazily
    if data:
        (data / UNFINISHED).unlink()
    return unfinished


async def _require_empty(instance: Instance) -> None:
    async with await connect_directly(instance.settings.database_url) as connection:
        used = await connection.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'lobby'")
        if await used.fetchone() or any(
            each.state.messages for each in await instance.bus.jetstream.streams_info()
        ):
            raise ClickException("the servers that the environment names hold data; restore needs empty ones")


def _key_files_to_write(archive: ZipFile, instance: Instance) -> dict[Path, bytes]:
    """A key file that exists is never changed, so it must hold the backup's keys already.

    New tables get a new dice key: the old ones have been in a file that was carried about.
    """
    missing = {}
    for setting, file in KEY_FILES.values():
        path = Path(getattr(instance.settings, setting))
        saved = archive.read(key_entry(file))
        is_dice = setting == "dice_key_file"
        if not path.exists():
            missing[path] = saved + (f"{secrets.token_hex(32)}\n".encode() if is_dice else b"")
            continue
        held = [key.hex().encode() for key in read_keys(path, file.removesuffix("-keys"))]
        if not set(saved.split()) <= set(held):
            raise ClickException(f"the key file {path} lacks keys of the backup; {_ADOPT_KEYS}")
        if is_dice and held[-1] in saved.split():
            raise ClickException(f"the key file {path} must end with a key that is new; {_ADOPT_KEYS}")
    return missing


async def _restore_stream(archive: ZipFile, bus: Bus, stream: str, progress: Progress) -> None:
    oldest_chat = wall_time() - 1000 * CHAT_KEPT_SECONDS
    with archive.open(stream_entry(stream)) as entry:
        while lines := [line.rstrip(b"\n").split(b" ", 1) for line in islice(entry, _AT_ONCE)]:
            kept = [
                each for each in lines if stream != CHAT_STREAM or json.decode(each[1])["at"] > oldest_chat
            ]
            # They are sent in this order on one connection, so they are stored in it.
            await asyncio.gather(
                *(bus.jetstream.publish(subject.decode(), data, timeout=60) for subject, data in kept)
            )
            progress(len(lines))


async def _restore_schema(archive: ZipFile, url: str, schema: str, saved: SavedSchema) -> None:
    """Into the tables as they were then. Any later migration runs when the schema is next opened."""
    then = {name: script for name, script in migrations_of(schema).items() if name in saved.migrations}
    async with database(url, schema, then) as store, store.transaction() as transaction:
        for table in saved.tables:
            columns = sql.SQL(", ").join(map(sql.Identifier, table.columns))
            statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table.name), columns)
            with archive.open(table_entry(schema, table.name)) as entry:
                async with transaction.connection.cursor().copy(statement) as rows:
                    while chunk := entry.read(1 << 20):
                        await rows.write(chunk)
        for name, column in await transaction.rows(_COUNTERS, schema):
            statement = sql.SQL("SELECT setval(pg_get_serial_sequence({}, {}), max({})) FROM {}").format(
                name, column, sql.Identifier(column), sql.Identifier(name)
            )
            await transaction.connection.execute(statement)


async def _derive(instance: Instance, manifest: Manifest, progress: Progress) -> int:
    """Projections, timers and the list of open tables. Consumers are not restored: each starts afresh."""
    bus = instance.bus
    url = instance.settings.database_url
    async with AsyncExitStack() as stack:
        lobby, clock = [
            await stack.enter_async_context(database(url, name, migrations_of(name)))
            for name in ("lobby", "clock")
        ]
        listings = Listings(lobby, bus)
        wakeups = Wakeups(clock, bus, PlayTime(bus))
        await listings.forget()
        await rebuild(url, bus, None, progress, listings.follow, wakeups.note)
        beat = Heartbeat(manifest.play_time, manifest.stopped, wall_time(), manifest.lags)
        marked = 0
        for (name,) in await clock.rows("SELECT table_id FROM wakeups WHERE due IS NOT NULL"):
            table = TableId.parse(name)
            now = beat.moment(table.clock)
            if (last := await _mark(TableLog(bus), table, now.stopped)) is not None:
                marked += 1
                beat = replace(beat, time=beat.time + max(0, last - now.time))  # it was copied after the beat
    await write_after(bus, BEAT_SUBJECT, 0, json.encode(replace(beat, at=wall_time())))
    return marked


async def _mark(log: TableLog, table: TableId, stopped: int) -> int | None:
    """Returns the table's play time, unless it has ended."""
    head = await log.head(table)
    game = installed.game(table.game)
    assert head
    last = head.commit
    snapshot = await log.snapshot_at(game, last)
    if snapshot.table.outcome:
        return None
    draft = Draft(game, snapshot.table, snapshot.state, Moment(last.time, stopped))
    draft.add([Restored()])
    await log.append(table, commit_of(draft, last.version + 1, wall_time(), snapshot.receipts), head.sequence)
    return last.time
