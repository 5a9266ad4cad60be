"""A site on seven hosts: three NATS nodes, PostgreSQL, both gateways, and two sets of services."""

import asyncio
import json
import os
import shutil
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import aiohttp
import psycopg

from kahvehane.config.settings import Settings, read, variable
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import connect_directly
from kahvehane_ops.local_servers import apt
from kahvehane_ops.local_servers.folder import KEY_FILES, DataFolder
from kahvehane_ops.local_servers.nats import NO_STORE_LIMIT
from kahvehane_ops.local_servers.nats_users import ADMIN, users
from kahvehane_ops.local_servers.nats_watchdog import restart_stuck_nodes
from kahvehane_ops.local_servers.postgres import start_postgres
from kahvehane_ops.local_servers.programs import NATS, provide
from kahvehane_ops.local_servers.service_processes import layout_of
from kahvehane_ops.local_servers.supervisor import ChildProcess, Supervisor, replica_name
from kahvehane_ops.parts.marking import provide_site
from tests.chaos.network import Host
from tests.support.site import KAHVEHANE, Site
from tests.support.waiting import eventually

NODES = ("nats", "nats-2", "nats-3")
SETS = ("services", "services-2")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kahvehane/libfaketime"
_PASSWORD = "chaos"


def libfaketime():
    """Call it before the network is left."""
    if not CACHE.exists():
        apt.unpack_package("libfaketime", CACHE)
    return next(CACHE.glob("**/libfaketime.so.1"))


class _MovingPostgres(Supervisor):
    """Starts the private PostgreSQL on its host, and with its wall clock."""

    def __init__(self, folder, host, wall_clock):
        super().__init__(folder)
        self._data = folder.path / "postgres/data"
        self._host = host
        self._wall_clock = wall_clock

    def supervise(self, child):
        if child.name == "postgres":
            with (self._data / "pg_hba.conf").open("a") as rules:
                rules.write("host all all 10.9.0.0/16 scram-sha-256\n")
            user = [f"--setuid={child.user['user']}", f"--setgid={child.user['group']}"] if child.user else []
            command = [*self._host.enter, *user, *self._wall_clock, *child.command]
            command += [f"--listen_addresses={self._host.address}", "--max_connections=200"]
            child = replace(child, command=command, user={})
        super().supervise(child)


class Cluster(Site):
    """It is read as any `Site` is. It is started here, because `up` knows only one host."""

    bus_type = Bus  # requests get lost here, and are made again

    def __init__(self, data, **settings):
        self.data = data
        self.hosts = {name: Host(n) for n, name in enumerate((*NODES, "postgres", "gateways", *SETS), 1)}
        self.url = f"http://{self.hosts['gateways'].address}:8000"
        self.health = {name: f"http://{self.hosts[name].address}:8222/healthz" for name in NODES}
        self._settings = settings
        self._clocks = data.parent / "clocks"

    @asynccontextmanager
    async def running(self):
        folder = await DataFolder.take(self.data)
        self._clocks.mkdir()
        self._clocks.parent.chmod(0o755)  # PostgreSQL may be another user
        shutil.copy(libfaketime(), self._clocks / "libfaketime.so")
        supervisor = _MovingPostgres(folder, self.hosts["postgres"], self._wall_clock_of("postgres"))
        try:
            self._start_nats(folder, supervisor)
            database_url = await start_postgres(folder, supervisor)
            self.addresses = {
                "nats_url": self._nats_url(ADMIN),
                "database_url": database_url.replace("127.0.0.1", self.hosts["postgres"].address),
            }
            self._shared = self._settings | self.addresses | {"archive_url": self.data / "archive"}
            self._shared |= {setting: folder.secret_file(file) for setting, file in KEY_FILES.values()}
            self._start_services(supervisor)
            bus = await Bus.connect(self.addresses["nats_url"], ADMIN, quiet=True)
            settings = read(Settings, self.environment())
            await retry_on_outage(lambda: provide_site(settings, bus, folder=None, copies=3), quietly=True)
            await bus.connection.close()
            await eventually(self.is_whole, 240)
            await self._require_clocks_to_jump()
            archiving = [KAHVEHANE, "archive", "--repeat"]
            supervisor.supervise(ChildProcess("archiver", archiving, self.environment()))
            yield self
        finally:
            await supervisor.stop(
                first=[name for name in supervisor.names() if name not in (*NODES, "postgres")]
            )

    def environment(self, **settings):
        return os.environ | {variable(key): str(value) for key, value in (self._shared | settings).items()}

    def set_wall_clock(self, host, seconds_ahead):
        draft = self._clocks / f"{host}.new"
        draft.write_text(f"{seconds_ahead:+d}")
        draft.replace(self._clocks / host)

    async def set_read_only(self, is_read_only):
        async def alter():
            with suppress(psycopg.OperationalError):
                async with await connect_directly(self.addresses["database_url"]) as connection:
                    await connection.execute(
                        f"ALTER SYSTEM SET default_transaction_read_only = {is_read_only}"
                    )
                    return await connection.execute("SELECT pg_reload_conf()")

        await eventually(alter, 120)

    async def is_whole(self):
        """Every process answers, each NATS node has caught up, and every clock runs."""
        await asyncio.sleep(0.3)  # looking costs CPU, which the site needs just now
        with suppress(aiohttp.ClientError, TimeoutError):
            async with aiohttp.ClientSession(raise_for_status=True, timeout=aiohttp.ClientTimeout(3)) as http:
                for url in (f"{self.url}/readyz", *self.health.values()):
                    async with http.get(url):
                        pass
            return True
        return False

    async def _require_clocks_to_jump(self):
        """Or that fault could do nothing, and pass."""

        async def is_ahead_by(seconds):
            async with await connect_directly(self.addresses["database_url"]) as connection:
                [(now,)] = await (await connection.execute("SELECT now()")).fetchall()
            return abs(now.timestamp() - time.time() - seconds) < 60

        for seconds in (600, 0):
            self.set_wall_clock("postgres", seconds)
            await eventually(partial(is_ahead_by, seconds))

    def nats_addresses(self, second=False):
        return [self.hosts[name].second_address if second else self.hosts[name].address for name in NODES]

    def _nats_url(self, user, second=False):
        return ",".join(f"nats://{user}:{_PASSWORD}@{each}:4222" for each in self.nats_addresses(second))

    def _wall_clock_of(self, host):
        """What goes before a command."""
        self.set_wall_clock(host, 0)
        variables = {
            "LD_PRELOAD": str(self._clocks / "libfaketime.so"),
            "FAKETIME_TIMESTAMP_FILE": str(self._clocks / host),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "NO_FAKE_STAT": "1",
        }
        return ["env", *(f"{name}={value}" for name, value in variables.items())]

    def _start_nats(self, folder, supervisor):
        program = provide(NATS)
        for name in NODES:
            config = {
                "server_name": name,
                "listen": "0.0.0.0:4222",
                "http": "0.0.0.0:8222",
                "authorization": {"users": users(lambda _user: _PASSWORD)},
                "jetstream": {
                    "store_dir": str(self.data / name),
                    "sync_interval": "always",
                    "max_file_store": NO_STORE_LIMIT,
                },
                "cluster": {
                    "name": "kahvehane",
                    "listen": f"{self.hosts[name].address}:6222",
                    "no_advertise": True,
                    "routes": [f"nats://{each}:6222" for each in self.nats_addresses()],
                },
            }
            file = self.data / f"run/{name}.conf"
            file.write_text(json.dumps(config, indent=1))
            command = [*self.hosts[name].enter, program.path, "--config", file]
            supervisor.supervise(ChildProcess(name, command, os.environ | program.environment))
        monitors = {name: f"{self.hosts[name].address}:8222" for name in NODES}
        supervisor.run_alongside(restart_stuck_nodes(monitors, supervisor.restart))

    def _start_services(self, supervisor):
        """The first set has a process for each service. The second shares two, as under `up`."""
        for n, host_name in enumerate(SETS):
            for name, services in layout_of(separate=not n).items():
                host = self.hosts["gateways" if "gateway" in services else host_name]
                own = {}
                for service in services:
                    port = 9100 + len(self.health)
                    own[f"{service}_metrics_port"] = port
                    own[f"{service}_nats_url"] = self._nats_url(service, second=name == "play")
                    self.health[replica_name(service, n)] = f"http://{host.address}:{port}/healthz"
                environment = self.environment(
                    database_is_direct=bool(n),  # so that both ways are tried
                    host="0.0.0.0",
                    shared_port=True,
                    metrics_host="0.0.0.0",
                    **own,
                )
                command = [*host.enter, *self._wall_clock_of(host_name), KAHVEHANE, "serve", *services]
                pid_files = tuple(replica_name(service, n) for service in services)
                supervisor.supervise(
                    ChildProcess(replica_name(name, n), command, environment, pid_files=pid_files)
                )
