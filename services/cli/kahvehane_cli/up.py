"""`kahvehane up`: the whole site on one machine."""

import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

import aiohttp
import click
from click import ClickException
from msgspec import structs

from kahvehane import installed
from kahvehane.log.provision import provide_streams
from kahvehane.runtime.nats_login import connect
from kahvehane.runtime.outage import retry_on_outage
from kahvehane.runtime.settings import BadSetting, Settings, game_settings, read, variable
from kahvehane_cli.local_servers.folder import (
    KEY_FILES,
    Addresses,
    DataFolder,
    command_lock,
    require_no_unfinished_restore,
)
from kahvehane_cli.local_servers.log_files import keep_rotating
from kahvehane_cli.local_servers.nats import start_nats
from kahvehane_cli.local_servers.nats_users import ADMIN
from kahvehane_cli.local_servers.ports import free_port, require_free
from kahvehane_cli.local_servers.postgres import start_postgres
from kahvehane_cli.local_servers.programs import ProgramSettings
from kahvehane_cli.local_servers.supervisor import ChildProcess, Supervisor, replica_name
from kahvehane_cli.provisioning import finish_streams

START_TIMEOUT = 120


async def run_site(data: Path, overrides: Sequence[str], replicas: int, nats_nodes: int | None) -> None:
    settings = apply_overrides(overrides)
    async with command_lock(data):
        folder = await DataFolder.take(data)
    require_no_unfinished_restore(folder.path)
    require_free(settings.host, settings.port)
    supervisor = Supervisor(folder)
    supervisor.run_alongside(keep_rotating(folder.path / "logs", settings.log_megabytes))
    work = asyncio.create_task(_start_and_serve(settings, folder, supervisor, replicas, nats_nodes))
    for signum in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(signum, work.cancel)
    try:
        with suppress(asyncio.CancelledError):
            await work
    finally:
        await supervisor.stop(
            first=[
                "archiver",
                *(replica_name(*each) for each in product(installed.service_names(), range(replicas))),
            ]
        )


def apply_overrides(overrides: Sequence[str]) -> Settings:
    """Put `--set` values into the environment, which children inherit, and check every setting now."""
    games = [installed.game(name) for name in installed.game_names()]
    known = [field.name for kind in (Settings, ProgramSettings) for field in structs.fields(kind)]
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
    settings: Settings, folder: DataFolder, supervisor: Supervisor, replicas: int, nats_nodes: int | None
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
    metrics = {}
    for service, n in product(installed.service_names(), range(replicas)):
        own = {
            "database_url": database_url,
            "database_is_direct": str(is_direct).lower(),
            "archive_url": settings.archive_url,
            "metrics_port": str(free_port()),
            "shared_port": str(replicas > 1).lower(),
        }
        if cluster:
            own["nats_url"] = cluster.url_for(service)
        if service == "lobby" and not settings.address_key:
            own["address_key_file"] = str(folder.secret_file("address-key"))
        if service in KEY_FILES:
            setting, file = KEY_FILES[service]
            own[setting] = getattr(settings, setting) or str(folder.secret_file(file))
        environment = os.environ | {variable(key): value for key, value in own.items()}
        name = replica_name(service, n)
        supervisor.supervise(ChildProcess(name, [sys.executable, sys.argv[0], "serve", service], environment))
        metrics[name] = _url(settings.metrics_host, int(own["metrics_port"]))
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
        )
    )

    provisioning = asyncio.create_task(
        _provision(settings, len(cluster.ports) if cluster else nats_nodes or 1)
    )
    try:
        await _wait_until_ready(
            [*(f"{each}/healthz" for each in metrics.values()), f"{url}/readyz"],
            folder,
            supervisor,
            provisioning,
        )
    finally:
        provisioning.cancel()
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


async def _provision(settings: Settings, copies: int) -> None:
    bus = await connect(settings, ADMIN, quiet=True)
    try:
        await retry_on_outage(lambda: provide_streams(bus, settings.shards, copies), quietly=True)
        await retry_on_outage(lambda: finish_streams(bus, settings), quietly=True)
    finally:
        await bus.connection.close()


async def _wait_until_ready(
    checks: list[str], folder: DataFolder, supervisor: Supervisor, provisioning: asyncio.Task[None]
) -> None:
    give_up = asyncio.get_running_loop().time() + START_TIMEOUT
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=2)) as http:
        while checks:
            if provisioning.done():
                provisioning.result()
            if supervisor.failing.done():
                log = folder.log(name := supervisor.failing.result())
                last_words = (
                    log.read_text(errors="replace").strip().rpartition("\n")[2].removeprefix("Error: ")
                )
                raise ClickException(f"{name} will not start: {last_words} (see {log})")
            if asyncio.get_running_loop().time() > give_up:
                raise ClickException(
                    f"not ready after {START_TIMEOUT} s; the logs are in {folder.path / 'logs'}"
                )
            with suppress(aiohttp.ClientError, TimeoutError):
                async with http.get(checks[0]) as response:
                    if response.ok and provisioning.done():
                        checks.pop(0)
                        continue
            await asyncio.sleep(0.1)


def _url(host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
