"""Making a site from a backup, in an empty folder or on empty servers.

The folder and the database are marked as being restored before all else, and the streams get the site's id
after all else. So a restore that is killed never opens as a site.
"""

import asyncio
import os
import secrets
import shutil
from collections.abc import Collection
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from click import ClickException
from msgspec import DecodeError, json
from psycopg import sql

from kahvehane.config.settings import Settings, read
from kahvehane.log.commit import NewerFormat, read_commit
from kahvehane.log.playtime import Heartbeat, wall_time
from kahvehane.log.provision import SITE_STREAM, provide_streams
from kahvehane.log.shards import stream_names
from kahvehane.log.streams import CHAT_KEPT_SECONDS, CHAT_STREAM, delta_subject_of, probe_write, table_at
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.refusal import Refused
from kahvehane.runtime.database import database, migrations_of
from kahvehane.table.ids import TableId
from kahvehane_archive.files import NAME
from kahvehane_archive.store import Store
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.backups.deriving import derive, resume_tables
from kahvehane_ops.backups.erasures import apply_erasures
from kahvehane_ops.backups.layout import ARCHIVE, SavedSchema, key_entry, table_entry
from kahvehane_ops.backups.reading import Backup
from kahvehane_ops.backups.room import Sizes, require_room, watching_room
from kahvehane_ops.instance import Instance, instance_at
from kahvehane_ops.local_servers.folder import (
    KEY_FILES,
    UNFINISHED,
    require_no_unfinished_restore,
    sync_folder,
    write_private,
)
from kahvehane_ops.parts.in_archive import mark_archive, sites_of
from kahvehane_ops.parts.in_database import (
    connected,
    has_lobby,
    identity_in_database,
    identity_lock,
    mark_database,
)
from kahvehane_ops.parts.in_folder import mark_folder
from kahvehane_ops.parts.in_streams import stream_ends
from kahvehane_ops.parts.keys import key_files, note_keys
from kahvehane_ops.parts.marking import checkpoint, new_site_id
from kahvehane_ops.parts.problems import cut_short_restore, refuse
from kahvehane_projections.rebuild import Progress

_AT_ONCE = 200
_LEADER_WITHIN = 60
_ADOPT_KEYS = "deploy/adopt-keys puts that right"
_REFERENCES = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I ', conrelid::regclass, conname)
            || pg_get_constraintdef(oid)
    FROM pg_constraint WHERE contype = 'f' AND connamespace = %s::regnamespace
"""
_COUNTERS = """
    SELECT table_name, column_name FROM information_schema.columns
    WHERE table_schema = %s AND is_identity = 'YES'
"""


class Restored(NamedTuple):
    unfinished: int
    """Tables that go on."""
    erased: int
    """Accounts that the backup held, and that were erased again."""


def needs_a_folder(settings: Settings) -> bool:
    """Not in a container, where the settings name both servers and both key files."""
    key_files = [getattr(settings, setting) for setting, _ in KEY_FILES.values()]
    return not all([settings.nats_url, settings.database_url, *key_files])


def require_empty_folder(data: Path) -> None:
    require_no_unfinished_restore(data)
    if data.exists() and any(data.iterdir()):
        raise ClickException(f"{data} holds data; restore into an empty folder")


async def restore(
    backup: Backup, erased: Collection[str], data: Path | None, copies: int, progress: Progress
) -> Restored:
    """`data` is None for servers and keys that the settings name. `progress` hears of each commit twice."""
    _require_room(Sizes.of(backup), read(Settings), data, copies)
    if not data:
        async with instance_at(None, compare_ids=False) as instance:
            return await _fill(backup, erased, instance, await _begin(backup, instance), copies, progress)
    _claim_folder(data)
    site = None
    try:
        async with instance_at(data, new=copies) as instance:
            site = await _begin(backup, instance)
            done = await _fill(
                backup, erased, instance, site, copies, watching_room(data, "the restore", progress)
            )
    except (ClickException, OSError):
        if not site or not (read(Settings).nats_url or read(Settings).database_url):
            _empty_folder(data)  # all that was written is there
        raise
    mark_folder(data, site)
    os.sync()  # NATS was writing lazily
    (data / UNFINISHED).unlink()
    sync_folder(data)
    return done


def _require_room(sizes: Sizes, settings: Settings, data: Path | None, copies: int) -> None:
    """The disks of outside servers cannot be seen from here."""
    if settings.archive_url and "://" not in settings.archive_url and sizes.archive:
        require_room(Path(settings.archive_url), sizes.archive, "the archive")
    if data:
        needed = 0 if settings.archive_url else sizes.archive
        needed += 0 if settings.nats_url else sizes.in_streams(copies)
        needed += 0 if settings.database_url else sizes.in_database
        require_room(data, needed, "the restore")


def _claim_folder(data: Path) -> None:
    """Of two restores into one folder, only one gets past this."""
    require_empty_folder(data)
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    (data / UNFINISHED).touch(exist_ok=False)
    sync_folder(data)


def _empty_folder(data: Path) -> None:
    for part in filter(Path.is_dir, list(data.iterdir())):
        shutil.rmtree(part)
    (data / UNFINISHED).unlink()


async def _begin(backup: Backup, instance: Instance) -> str:
    """Refuse before anything is written, or else take the servers. Returns the new site's id."""
    settings, bus = instance
    url = settings.database_url
    async with identity_lock(url):
        provisioned = await _require_empty(instance)
        await _require_a_store(backup, settings.archive_url, provisioned)
        missing = _key_files_to_write(backup.file, instance)
        site = new_site_id()
        await mark_database(url, site, "restoring")
        if SITE_STREAM in await stream_names(bus):
            await bus.jetstream.delete_stream(SITE_STREAM)
    for path, keys in missing.items():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(path, keys)
    return site


async def _require_empty(instance: Instance) -> str | None:
    """`provision` may have made a site there that no service has run. Returns its id."""
    async with connected(instance.settings.database_url) as connection:
        saved = await identity_in_database(connection)
        if saved and saved.state == "restoring":
            refuse([cut_short_restore()])
        ends = await stream_ends(instance.bus)
        if await has_lobby(connection) or any(end for stream, end in ends.items() if stream != SITE_STREAM):
            raise ClickException("the servers that the environment names hold data; restore needs empty ones")
    return saved.id if saved else None


async def _require_a_store(backup: Backup, url: str, provisioned: str | None) -> None:
    """An empty one, or that of the site which the backup is of."""
    manifest = backup.manifest
    if strange := [name for name in manifest.archive_files if not NAME.fullmatch(name)]:
        raise ClickException(f"the backup is damaged: {strange[0]} is not the name of an archive file")
    if not url:
        if manifest.archive_files:
            raise ClickException("the backup holds archive files, and KAHVEHANE_ARCHIVE_URL is not set")
        return
    sites = await sites_of(Store(url))
    if sites and manifest.site and not {manifest.site, provisioned} & set(sites):
        raise ClickException(f"the archive at {url} is another site's; restore needs an empty one")


async def _fill(
    backup: Backup, erased: Collection[str], instance: Instance, site: str, copies: int, progress: Progress
) -> Restored:
    settings, bus = instance
    url = settings.database_url
    manifest = backup.manifest
    shards = sum(name.startswith("TABLES_") for name in manifest.streams)
    await retry_on_outage(lambda: provide_streams(bus, shards, copies))
    if settings.archive_url:
        await _restore_archive(backup, Store(settings.archive_url), site, progress)
    for stream in manifest.streams:
        await _restore_stream(backup, bus, stream, progress)
    for schema, saved in manifest.schemas.items():
        await _restore_schema(backup.file, url, schema, saved)
        progress(0)
    erased_again = await apply_erasures(instance, erased)
    async with archive_of(settings) as archive:
        await derive(instance, archive, progress)  # consumers are not restored: each starts afresh
        beat = Heartbeat(manifest.play_time, manifest.stopped, wall_time(), manifest.lags)
        unfinished = await resume_tables(instance, archive, beat)
    for file in key_files(settings).values():
        await note_keys(bus, file)
    await checkpoint(url, bus)
    await mark_database(url, site, "ready")
    return Restored(unfinished, erased_again)


async def _restore_archive(backup: Backup, store: Store, site: str, progress: Progress) -> None:
    for name in backup.manifest.archive_files:
        await store.write(name, backup.file.read(ARCHIVE + name))
        progress(0)
    await mark_archive(store, site)


def _key_files_to_write(archive: ZipFile, instance: Instance) -> dict[Path, bytes]:
    """A key file that exists is never changed, so it must hold the backup's keys already.

    New tables get a new dice key: the old ones have been in a file that was carried about.
    """
    missing = {}
    for file in key_files(instance.settings).values():
        path = file.path
        saved = archive.read(key_entry(file.name))
        is_dice = file.kind == "dice"
        if not path.exists():
            missing[path] = saved + (f"{secrets.token_hex(32)}\n".encode() if is_dice else b"")
            continue
        held = [key.hex().encode() for key in file.keys()]  # noqa: SIM118
        if not set(saved.split()) <= set(held):
            raise ClickException(f"the key file {path} lacks keys of the backup; {_ADOPT_KEYS}")
        if is_dice and held[-1] in saved.split():
            raise ClickException(f"the key file {path} must end with a key that is new; {_ADOPT_KEYS}")
    return missing


async def _restore_stream(backup: Backup, bus: Bus, stream: str, progress: Progress) -> None:
    oldest_chat = wall_time() - 1000 * CHAT_KEPT_SECONDS
    with closing(backup.messages(stream)) as messages:
        while lines := list(islice(messages, _AT_ONCE)):
            kept = [
                each for each in lines if stream != CHAT_STREAM or json.decode(each[1])["at"] > oldest_chat
            ]
            if kept:
                await _until_it_takes_writes(bus, kept[0][0].decode())
            # They are sent in this order on one connection, so they are stored in it.
            await asyncio.gather(
                *(
                    bus.jetstream.publish(_subject_for(subject, data), data, timeout=60)
                    for subject, data in kept
                )
            )
            progress(len(lines))


async def _until_it_takes_writes(bus: Bus, subject: str) -> None:
    """A cluster's new stream has no leader for a moment, and a batch cannot be sent twice."""
    async with asyncio.timeout(_LEADER_WITHIN):
        await retry_on_outage(lambda: probe_write(bus, subject), quietly=True)


def _subject_for(saved: bytes, data: bytes) -> str:
    """A backup has all of a table's commits under the subject of its checkpoints."""
    subject = saved.decode()
    with suppress(DecodeError, NewerFormat, Refused):  # it stays where it is, for `audit` to name
        if subject.startswith("table.") and read_commit(data).is_delta:
            return delta_subject_of(TableId.parse(table_at(subject)))
    return subject


async def _restore_schema(archive: ZipFile, url: str, schema: str, saved: SavedSchema) -> None:
    """Into the tables as they were then. Any later migration runs when the schema is next opened.

    The references are checked at the end, since the tables come in any order.
    """
    then = {name: script for name, script in migrations_of(schema).items() if name in saved.migrations}
    async with database(url, schema, then) as store, store.transaction() as transaction:
        references = await transaction.rows(_REFERENCES, schema)
        for drop, _ in references:
            await transaction.connection.execute(drop)
        for table in saved.tables:
            columns = sql.SQL(", ").join(map(sql.Identifier, table.columns))
            statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table.name), columns)
            with archive.open(table_entry(schema, table.name)) as entry:
                async with transaction.connection.cursor().copy(statement) as rows:
                    while chunk := entry.read(1 << 20):
                        await rows.write(chunk)
        for _, add in references:
            await transaction.connection.execute(add)
        for name, column in await transaction.rows(_COUNTERS, schema):
            statement = sql.SQL("SELECT setval(pg_get_serial_sequence({}, {}), max({})) FROM {}").format(
                name, column, sql.Identifier(column), sql.Identifier(name)
            )
            await transaction.connection.execute(statement)
