"""`kahvehane up`: the whole site on one machine."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import product
from pathlib import Path

import aiohttp
import click
from click import ClickException
from msgspec import structs

from kahvehane.config import installed
from kahvehane.config.settings import BadSetting, Settings, game_settings, read, variable
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import NewerSchema
from kahvehane.runtime.nats_login import connect
from kahvehane_ops.instance import Instance, connect_to_servers, with_key_files
from kahvehane_ops.local_servers.folder import Addresses, DataFolder, command_lock, published_addresses
from kahvehane_ops.local_servers.log_files import keep_rotating
from kahvehane_ops.local_servers.nats import start_nats
from kahvehane_ops.local_servers.nats_users import ADMIN
from kahvehane_ops.local_servers.ports import free_port, require_free
from kahvehane_ops.local_servers.postgres import start_postgres
from kahvehane_ops.local_servers.programs import ProgramSettings
from kahvehane_ops.local_servers.service_processes import Layout, layout_of, secrets_for, serving
from kahvehane_ops.local_servers.supervisor import ChildProcess, Supervisor, replica_name
from kahvehane_ops.offsite import status
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.parts.comparing import compare_servers
from kahvehane_ops.parts.in_folder import require_whole_folder
from kahvehane_ops.parts.marking import checkpoint, provide_site
from kahvehane_ops.provisioning import finish_streams, mend_archived_tables
from kahvehane_ops.signals import run_until_signalled

START_TIMEOUT = 120
_CHECKPOINT_TIMEOUT = 3
_OFFSITE = "offsite"


async def run_site(
    data: Path, overrides: Sequence[str], replicas: int, nats_nodes: int | None, separate: bool
) -> None:
    settings = apply_overrides(overrides)
    offsite = read(OffsiteSettings)
    if offsite.backup_url:
        offsite.check_store()
        offsite.key()
    layout = layout_of(separate)
    async with command_lock(data):
        folder = await DataFolder.take(data)
    require_free(settings.host, settings.port)
    require_whole_folder(folder.path, settings)
    supervisor = Supervisor(folder)
    supervisor.run_alongside(keep_rotating(folder.path / "logs", settings.log_megabytes))
    try:
        await run_until_signalled(
            _start_and_serve(settings, offsite, folder, supervisor, layout, replicas, nats_nodes)
        )
    finally:
        if supervisor.is_ready:
            await _checkpoint_before_stopping(settings, folder)
        processes = [replica_name(*each) for each in product(layout, range(replicas))]
        await supervisor.stop(first=["archiver", _OFFSITE, *processes])


def apply_overrides(overrides: Sequence[str]) -> Settings:
    """Put `--set` values into the environment, which children inherit, and check every setting now."""
    games = [installed.game(name) for name in installed.game_names()]
    known = [
        field.name for kind in (Settings, ProgramSettings, OffsiteSettings) for field in structs.fields(kind)
    ]
    known += [f"{game.name}_{field.name}" for game in games for field in structs.fields(game.settings_type)]
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise BadSetting(f"--set takes KEY=VALUE, not {override!r}")
        if key.lower() not in known:
            raise BadSetting(f"there is no setting {key!r}; there are: {', '.join(sorted(known))}")
        os.environ[variable(key)] = value
    for game in games:
        game_settings(game)
    return read(Settings)


async def _start_and_serve(
    settings: Settings,
    offsite: OffsiteSettings,
    folder: DataFolder,
    supervisor: Supervisor,
    layout: Layout,
    replicas: int,
    nats_nodes: int | None,
) -> None:
    cluster = (
        None if settings.nats_url else start_nats(folder, supervisor, settings.sync_interval, nats_nodes)
    )
    is_direct = settings.database_is_direct or not settings.database_url
    database_url = settings.database_url or await start_postgres(folder, supervisor)
    settings = structs.replace(
        settings,
        nats_url=cluster.url_for() if cluster else settings.nats_url,
        database_url=database_url,
        archive_url=settings.archive_url or str(folder.path / "archive"),
    )
    with_keys = with_key_files(settings, folder.path)
    copies = len(cluster.ports) if cluster else nats_nodes or 1
    await supervisor.unless_a_child_fails(_provision(with_keys, folder, copies))
    common = {
        "database_url": database_url,
        "database_is_direct": str(is_direct).lower(),
        "archive_url": settings.archive_url,
        "shared_port": str(replicas > 1).lower(),
    }
    metrics = {}
    for (name, services), n in product(layout.items(), range(replicas)):
        own = dict(common)
        for service in services:
            port = free_port()
            metrics[replica_name(service, n)] = _url(settings.metrics_host, port)
            own[f"{service}_metrics_port"] = str(port)
            if cluster:
                own[f"{service}_nats_url"] = cluster.url_for(service)
            own |= secrets_for(service, with_keys, folder)
        supervisor.supervise(serving(name, n, services, own))
    health_checks = [f"{each}/healthz" for each in metrics.values()]
    offsite_metrics = settings.metrics_host, free_port()
    if offsite.backup_url:
        metrics[_OFFSITE] = _url(*offsite_metrics)
    url = _url(settings.host, settings.port)
    folder.publish(
        Addresses(
            url,
            settings.nats_url,
            database_url,
            metrics,
            settings.public_url,
            installed.build(),
            settings.archive_url,
            offsite.resolved(),
        )
    )

    await supervisor.unless_a_child_fails(_wait_until_ready([*health_checks, f"{url}/readyz"], folder))
    if offsite.backup_url:
        supervisor.run_alongside(_keep_sending(offsite, offsite_metrics, folder, supervisor))
    supervisor.is_ready = True
    click.echo(f"Kahvehane is open at {settings.public_url or url}")
    if settings.host == "127.0.0.1" and not settings.public_url:
        click.echo(
            "Only this machine can reach it. For friends elsewhere: --host 0.0.0.0 (make run HOST=0.0.0.0)"
        )
    click.echo(f"Logs are in {folder.path / 'logs'}. Ctrl-C stops everything.")
    await _keep_archiving(settings, folder, supervisor)
    await asyncio.Future()


async def _keep_archiving(settings: Settings, folder: DataFolder, supervisor: Supervisor) -> None:
    """In a process that lives only while it works, and so holds no memory in between."""
    command = [sys.executable, sys.argv[0], "archive", "--data", str(folder.path)]
    while settings.archive_every_seconds:
        await asyncio.sleep(settings.archive_every_seconds)
        if await supervisor.run_once(ChildProcess("archiver", command, os.environ)):
            click.echo(f"Archiving failed, and will be tried again; see {folder.log('archiver')}", err=True)


async def _keep_sending(
    settings: OffsiteSettings, metrics: tuple[str, int], folder: DataFolder, supervisor: Supervisor
) -> None:
    from kahvehane_ops.offsite.schedule import keep_sending  # a site without copies saves its memory

    command = ["nice", sys.executable, sys.argv[0], "offsite-backup", "--data", str(folder.path)]

    was_failing = False

    async def send() -> int:
        nonlocal was_failing
        failed = await supervisor.run_once(ChildProcess(_OFFSITE, command, os.environ))
        if failed and not was_failing:
            cause = folder.last_words(_OFFSITE)
            click.echo(f"The outside copy failed, and will be tried again: {cause}", err=True)
        was_failing = failed != 0
        return failed

    await keep_sending(settings, folder.path / status.FOLDER, metrics, send)


async def _provision(settings: Settings, folder: DataFolder, copies: int) -> None:
    """Before any service starts, so that a site which is refused has changed nothing."""
    bus = await connect_to_servers(settings, START_TIMEOUT)
    try:
        async with _in_time(folder):
            await retry_on_outage(lambda: provide_site(settings, bus, folder.path, copies), quietly=True)
            await retry_on_outage(lambda: finish_streams(bus, settings), quietly=True)
        await mend_archived_tables(Instance(settings, bus))
    except NewerSchema as newer:
        raise ClickException(f"a later version of Kahvehane wrote this: {newer}") from None
    finally:
        await bus.close()


async def _checkpoint_before_stopping(settings: Settings, folder: DataFolder) -> None:
    """So that a copy of a part which was taken while the site ran is known to be older."""
    with suppress(Exception):  # nothing may keep the site from stopping
        async with asyncio.timeout(_CHECKPOINT_TIMEOUT):
            addresses = published_addresses(folder.path)
            assert addresses
            bus = await connect(structs.replace(settings, nats_url=addresses.nats_url), ADMIN, quiet=True)
            try:
                if not (await compare_servers(addresses.database_url, bus, folder.path)).problems:
                    await checkpoint(addresses.database_url, bus)
            finally:
                await bus.close()


@asynccontextmanager
async def _in_time(folder: DataFolder) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(START_TIMEOUT):
            yield
    except TimeoutError:
        raise ClickException(
            f"not ready after {START_TIMEOUT} s; the logs are in {folder.path / 'logs'}"
        ) from None


async def _wait_until_ready(checks: list[str], folder: DataFolder) -> None:
    async with _in_time(folder), aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=2)) as http:
        while checks:
            with suppress(aiohttp.ClientError, TimeoutError):
                async with http.get(checks[0]) as response:
                    if response.ok:
                        checks.pop(0)
                        continue
            await asyncio.sleep(0.1)


def _url(host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
