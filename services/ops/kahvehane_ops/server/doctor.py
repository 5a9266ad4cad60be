"""`kahvehane doctor`: measuring a running site. `findings.py` judges the measurements."""

import asyncio
import shutil
import ssl
import stat
import subprocess
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import nats.errors
from click import ClickException
from psycopg import Error, sql

from kahvehane.config import installed
from kahvehane.config.settings import BadSetting
from kahvehane.contracts import Nothing
from kahvehane.contracts.fairness import KEYS
from kahvehane.log.playtime import REACH, PlayTime, wall_time
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import stream_of
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.records.signing import public_key
from kahvehane.runtime.database import migrations_of
from kahvehane.runtime.keys import read_keys
from kahvehane_archive.files import DamagedFile
from kahvehane_archive.reader import ArchiveReader
from kahvehane_archive.remnants import find_archived_twice, find_remnants, find_unindexed_remnants
from kahvehane_dice.keyring import Keyring
from kahvehane_ops.backups.last_backup import last_backup
from kahvehane_ops.instance import Instance, instance_at
from kahvehane_ops.local_servers.folder import Addresses
from kahvehane_ops.offsite import status
from kahvehane_ops.parts.comparing import compare_parts
from kahvehane_ops.parts.in_database import SiteConnection, connected
from kahvehane_ops.parts.unmarked import keys_in_play
from kahvehane_ops.server import findings
from kahvehane_ops.server.findings import Finding, WebhookState
from kahvehane_ops.server.nightly import held_backups

_TIMEOUT = 10
_OLDEST_IN_PLAY = "SELECT table_id FROM projections.tables WHERE NOT revealed ORDER BY opened_at LIMIT 200"
_WEBHOOK = """
    SELECT failures, coalesce(extract(epoch FROM now() - failing_since), 0)::float AS seconds, cause
    FROM lobby.webhook WHERE is_set
"""
_WITH_A_SCHEMA = ("archive", "bots", "clock", "lobby", "notify", "projections", "tournaments")


async def examine(data: Path, addresses: Addresses) -> AsyncIterator[Finding]:
    yield await _services(data, addresses)
    disk = shutil.disk_usage(data)
    yield findings.about_disk(disk.free, disk.total)
    yield await check_certificate(addresses.public_url)
    if urlsplit(addresses.public_url).path.strip("/"):
        yield await _path(addresses.public_url.rstrip("/"))
    last = last_backup(data)
    yield findings.about_backup(last, wall_time())
    yield _outside_copy(data, addresses)
    held = held_backups(Path(last.nightly_folder)) if last and last.nightly_folder else {}
    yield findings.about_history(held.values())
    try:
        async with (
            instance_at(data, compare_ids=False) as instance,
            connected(instance.settings.database_url) as connection,
        ):
            yield await _or_unchecked("parts", _parts(instance, data))
            yield await _or_unchecked("keys", _keys(instance, connection))
            yield await _or_unchecked("consumers", _consumers(instance.bus))
            yield await _or_unchecked("archive", _archive(instance, connection))
            yield await _or_unchecked("clock", _clock(instance.bus, connection))
            yield await _or_unchecked("versions", _versions(instance.bus, connection, addresses.version))
            for webhook in await _webhook_states(connection):
                yield findings.about_webhook(webhook)
    except ClickException as silence:
        yield Finding("servers", silence.message, f"Read nats.log and postgres.log in {data / 'logs'}.")


async def _or_unchecked(check: str, checking: Awaitable[Finding]) -> Finding:
    try:
        return await asyncio.wait_for(checking, _TIMEOUT)
    except BadSetting as fault:
        return Finding(check, str(fault), "Put the file back from a backup, before the site is next started.")
    except (Unavailable, DamagedFile, Error, nats.errors.Error, TimeoutError) as silence:
        found = f"could not be checked: {str(silence).partition(chr(10))[0] or 'no answer'}"
        return Finding(check, found, "Put the other problems right, and run this again.")


async def _services(data: Path, addresses: Addresses) -> Finding:
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_TIMEOUT)) as http:

        async def answers(url: str) -> bool:
            with suppress(aiohttp.ClientError, TimeoutError):
                async with http.get(f"{url}/healthz") as response:
                    return response.ok
            return False

        answered = await asyncio.gather(*map(answers, addresses.metrics.values()))
    silent = [name for name, is_up in zip(addresses.metrics, answered, strict=True) if not is_up]
    return findings.about_services(silent, len(answered), str(data / "logs"))


def _outside_copy(data: Path, addresses: Addresses) -> Finding:
    url = addresses.backup_url
    is_on_the_same_disk = False
    with suppress(OSError):  # it is S3, or the last run says what is wrong with it
        is_on_the_same_disk = Path(url).stat().st_dev == data.stat().st_dev
    noted = status.read_status(data / status.FOLDER, url)
    return findings.about_outside_copy(
        noted, addresses.backup_every_seconds, is_on_the_same_disk, wall_time()
    )


async def _path(public_url: str) -> Finding:
    """It asks for the manifest, since /readyz also answers behind a proxy that strips the path."""
    path = urlsplit(public_url).path
    advice = f"Have the proxy pass {path} and everything under it to the gateway, with the path unchanged."
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_TIMEOUT)) as http,
            # The certificate has a check of its own.
            http.get(f"{public_url}/site.webmanifest", ssl=False, allow_redirects=False) as response,
        ):
            if response.ok and response.content_type == "application/manifest+json":
                return Finding("path", f"the site answers under {path}")
    except (aiohttp.ClientError, TimeoutError) as fault:
        return Finding("path", f"{public_url} cannot be reached: {str(fault) or 'no answer'}", advice)
    return Finding("path", f"what answers at {public_url} is not the site, or gets another path", advice)


async def check_certificate(public_url: str) -> Finding:
    address = urlsplit(public_url)
    if not address.hostname:
        return Finding("certificate", "not checked, because the site has no public_url")
    if address.scheme != "https":
        advice = "Passwords travel in the clear. `kahvehane server-files` sets up HTTPS."
        return Finding("certificate", f"{public_url} has none", advice)
    try:
        opening = asyncio.open_connection(
            address.hostname, address.port or 443, ssl=ssl.create_default_context()
        )
        _, writer = await asyncio.wait_for(opening, _TIMEOUT)
    except ssl.SSLCertVerificationError as fault:
        advice = "See `journalctl -u caddy`. Caddy needs ports 80 and 443 open to get a certificate."
        return Finding("certificate", f"browsers will refuse it: {fault.verify_message}", advice)
    except OSError as fault:
        advice = "Check that the domain points at this machine, and see `systemctl status caddy`."
        return Finding("certificate", f"{public_url} cannot be reached: {str(fault) or 'no answer'}", advice)
    certificate = writer.get_extra_info("peercert")
    writer.close()
    issued_at = ssl.cert_time_to_seconds(certificate["notBefore"])
    expires_at = ssl.cert_time_to_seconds(certificate["notAfter"])
    return findings.about_certificate(address.hostname, issued_at, expires_at, time.time())


async def _parts(instance: Instance, data: Path) -> Finding:
    found = await compare_parts(instance.settings, instance.bus, data)
    if found.archive_outage:
        raise Unavailable(found.archive_outage)
    return findings.about_parts(found.problems, found.archive.missing if found.archive else (), found.site)


async def _keys(instance: Instance, connection: SiteConnection) -> Finding:
    settings, bus = instance
    dice_file = Path(settings.dice_key_file)
    signing_file = Path(settings.signing_key_file)
    dice_keys = Keyring(dice_file)
    signing_keys = [public_key(each) for each in read_keys(signing_file, "signing")]
    missing = {key for key in await keys_in_play(bus, connection, _OLDEST_IN_PLAY) if key not in dice_keys}
    exposed = [str(file) for file in (dice_file, signing_file) if _is_exposed(file)]
    return findings.about_keys(exposed, missing, (await KEYS.ask(bus, Nothing())).keys == signing_keys)


def _is_exposed(file: Path) -> bool:
    return bool(file.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH))


async def _consumers(bus: Bus) -> Finding:
    behind: Counter[str] = Counter()
    retried: Counter[str] = Counter()
    for shard in await shards_of(bus):
        for name in installed.CONSUMERS:
            state = await bus.jetstream.consumer_info(stream_of(shard), name)
            behind[name] += (state.num_pending or 0) + (state.num_ack_pending or 0)
            retried[name] += state.num_redelivered or 0
    return findings.about_consumers(behind, retried)


async def _archive(instance: Instance, connection: SiteConnection) -> Finding:
    """It changes nothing, and so it runs no migration."""
    settings, bus = instance
    if await _applied_migrations(connection, "archive") != migrations_of("archive").keys():
        return Finding("archive", "not checked, because the site runs another version")
    async with instance.schema("archive") as index:
        archive = ArchiveReader(index, settings.archive_url)
        back = {*await find_remnants(bus, archive), *await find_archived_twice(archive)}
        return findings.about_archive(back, await find_unindexed_remnants(bus, archive))


async def _applied_migrations(connection: SiteConnection, schema: str) -> set[str]:
    return set(await connection.column(f"SELECT name FROM {sql.Identifier(schema).as_string()}.migrations"))


async def _clock(bus: Bus, connection: SiteConnection) -> Finding:
    playtime = PlayTime(bus)
    await playtime.catch_up()
    is_running = playtime.age < REACH and all(lag.reach for lag in playtime.beat.lags.values())
    before = wall_time()
    [theirs] = await connection.column("SELECT (1000 * extract(epoch FROM now()))::bigint")
    database_ahead = theirs - min(max(theirs, before), wall_time())
    return findings.about_clock(is_running, database_ahead, await asyncio.to_thread(_is_synchronised))


def _is_synchronised() -> bool | None:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
        return subprocess.run(command, capture_output=True, check=True, timeout=5).stdout.strip() == b"yes"
    return None


async def _webhook_states(connection: SiteConnection) -> list[WebhookState]:
    """One, if a webhook is set. The other checks tell of a database that is down, or of another version."""
    with suppress(Error, TimeoutError):
        return await asyncio.wait_for(connection.objects(WebhookState, _WEBHOOK), _TIMEOUT)
    return []


async def _versions(bus: Bus, connection: SiteConnection, running: str) -> Finding:
    unmigrated = []
    for schema in (*_WITH_A_SCHEMA, *installed.coach_names()):
        if migrations_of(schema).keys() - await _applied_migrations(connection, schema):
            unmigrated.append(schema)
    server = bus.connection.connected_server_version
    nats_version = (server.major, server.minor, server.patch)
    postgres = connection.raw.info.server_version // 10_000
    return findings.about_versions(installed.build(), running, unmigrated, nats_version, postgres)
