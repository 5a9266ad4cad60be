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
import click
import nats.errors
from click import ClickException
from msgspec import json
from psycopg import Error, sql

from kahvehane.config import installed
from kahvehane.config.settings import BadSetting
from kahvehane.contracts import Nothing
from kahvehane.contracts.fairness import KEYS
from kahvehane.log.playtime import REACH, PlayTime, wall_time
from kahvehane.log.shards import shards_of
from kahvehane.log.snapshot import read_table
from kahvehane.log.streams import stream_of
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.records.signing import public_key
from kahvehane.runtime.database import Connection, connect_directly, migrations_of
from kahvehane.runtime.keys import read_keys
from kahvehane.table.ids import TableId
from kahvehane_archive.files import DamagedFile
from kahvehane_cli.backups.last_backup import last_backup
from kahvehane_cli.instance import Instance, instance_at
from kahvehane_cli.local_servers.folder import Addresses, published_addresses
from kahvehane_cli.maintenance.archive_check import check_archive
from kahvehane_cli.parts.comparing import compare_parts
from kahvehane_cli.server import findings
from kahvehane_cli.server.findings import Finding
from kahvehane_cli.server.nightly import held_backups
from kahvehane_dice.keyring import Keyring

_TIMEOUT = 10
_OLDEST_IN_PLAY = "SELECT table_id FROM projections.tables WHERE NOT revealed ORDER BY opened_at LIMIT 200"
_WITH_A_SCHEMA = ("archive", "bots", "clock", "lobby", "notify", "projections", "tournaments")


async def run_doctor(data: Path, as_json: bool) -> bool:
    """Returns whether all is well."""
    if not (addresses := published_addresses(data)):
        raise ClickException(f"no site is running in {data}; start it, or name its folder with --data")
    is_well = True
    async for finding in _examine(data, addresses):
        is_well &= not finding.advice
        verdict = "PROBLEM" if finding.advice else "ok"
        advice = f"\n{'':21}{finding.advice}" if finding.advice else ""
        click.echo(
            json.encode(finding) if as_json else f"{verdict:8} {finding.check:11} {finding.found}{advice}"
        )
    return is_well


async def _examine(data: Path, addresses: Addresses) -> AsyncIterator[Finding]:
    yield await _services(data, addresses)
    disk = shutil.disk_usage(data)
    yield findings.about_disk(disk.free, disk.total)
    yield await check_certificate(addresses.public_url)
    last = last_backup(data)
    yield findings.about_backup(last, wall_time())
    held = held_backups(Path(last.nightly_folder)) if last and last.nightly_folder else {}
    yield findings.about_history(held.values())
    try:
        async with (
            instance_at(data, compare_ids=False) as instance,
            await connect_directly(instance.settings.database_url) as connection,
        ):
            yield await _or_unchecked("parts", _parts(instance, data))
            yield await _or_unchecked("keys", _keys(instance, connection))
            yield await _or_unchecked("consumers", _consumers(instance.bus))
            yield await _or_unchecked("archive", check_archive(instance, connection))
            yield await _or_unchecked("clock", _clock(instance.bus, connection))
            yield await _or_unchecked("versions", _versions(instance.bus, connection, addresses.version))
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


async def _keys(instance: Instance, connection: Connection) -> Finding:
    settings, bus = instance
    dice_file = Path(settings.dice_key_file)
    signing_file = Path(settings.signing_key_file)
    dice_keys = Keyring(dice_file)
    signing_keys = [public_key(each) for each in read_keys(signing_file, "signing")]
    missing = set()
    async for (table,) in await connection.execute(_OLDEST_IN_PLAY):
        if (head := await TableLog(bus).last_checkpoint(TableId.parse(table))) and (
            key := read_table(head.commit).key
        ) not in dice_keys:
            missing.add(key)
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


async def _clock(bus: Bus, connection: Connection) -> Finding:
    playtime = PlayTime(bus)
    await playtime.catch_up()
    is_running = playtime.age < REACH and all(lag.reach for lag in playtime.beat.lags.values())
    before = wall_time()
    [(theirs,)] = await (
        await connection.execute("SELECT (1000 * extract(epoch FROM now()))::bigint")
    ).fetchall()
    database_ahead = theirs - min(max(theirs, before), wall_time())
    return findings.about_clock(is_running, database_ahead, await asyncio.to_thread(_is_synchronised))


def _is_synchronised() -> bool | None:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
        return subprocess.run(command, capture_output=True, check=True, timeout=5).stdout.strip() == b"yes"
    return None


async def _versions(bus: Bus, connection: Connection, running: str) -> Finding:
    unmigrated = []
    for schema in (*_WITH_A_SCHEMA, *installed.coach_names()):
        applied = await connection.execute(sql.SQL("TABLE {}").format(sql.Identifier(schema, "migrations")))
        if migrations_of(schema).keys() - {name async for (name,) in applied}:
            unmigrated.append(schema)
    server = bus.connection.connected_server_version
    nats_version = (server.major, server.minor, server.patch)
    postgres = connection.info.server_version // 10_000
    return findings.about_versions(installed.build(), running, unmigrated, nats_version, postgres)
