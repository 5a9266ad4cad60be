"""A whole site, run by `kahvehane up` as an operator would run it."""

import asyncio
import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from kahvehane.log.shards import shards_of
from kahvehane.log.streams import BEAT_STREAM, BEAT_SUBJECT, Conflict, read_last, stream_of, write_after
from kahvehane.log.tables import TableLog
from kahvehane.runtime.database import database, migrations_of
from kahvehane.table.ids import TableId
from kahvehane_ops.local_servers.ports import free_port
from tests.support.patient_bus import PatientBus

KAHVEHANE = Path(sys.executable).with_name("kahvehane")


def kahvehane(*arguments, **options):
    return subprocess.run([KAHVEHANE, *map(str, arguments)], capture_output=True, timeout=120, **options)


def children_of(pid):
    return subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout.split()


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state) and not state.startswith("Z")


class Site:
    bus_type = PatientBus

    def __init__(self, data, command=(KAHVEHANE,), flags=(), separate=False, **settings):
        """With `separate`, a test can kill or freeze one service and no other."""
        self.data = data
        self._settings = settings
        self.port = int(settings.get("port") or free_port())
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*command, "up", "--port", str(self.port), "--data", data, *flags]
        self._command += ["--separate"] if separate else []
        self._command += [f"--set={key}={value}" for key, value in settings.items()]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(
            self._command, stdout=subprocess.PIPE, text=True, cwd=self.data.parent
        )
        self.greeting = self.process.stdout.readline()
        assert self._settings.get("public_url", self.url) in self.greeting, "the site did not start"
        self.addresses = json.loads((self.data / "run/instance.json").read_text())

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.communicate(timeout=60)

    def pids(self):
        return {file.stem: int(file.read_text()) for file in (self.data / "run").glob("*.pid")}

    @contextmanager
    def without(self, name):
        """`kill -9` one of the site's processes, and keep `up` from replacing it until the block ends."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            os.kill(self.pids()[name], signal.SIGKILL)
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    @asynccontextmanager
    async def replica(self, service, **changed):
        """One more process of a service, while the block runs."""
        servers = {f"KAHVEHANE_{key.upper()}": self.addresses[key] for key in ("nats_url", "database_url")}
        servers["KAHVEHANE_ADDRESS_KEY_FILE"] = str(self.data / "secrets/address-key")
        settings = {
            f"KAHVEHANE_{key.upper()}": str(value) for key, value in (self._settings | changed).items()
        }
        process = await asyncio.create_subprocess_exec(
            KAHVEHANE, "serve", service, env=os.environ | servers | settings, stderr=subprocess.PIPE
        )
        try:
            while b'"started"' not in (line := await process.stderr.readline()):
                assert line, f"the second {service} did not start"
            last_words = asyncio.create_task(process.stderr.read())
            yield
        finally:
            process.terminate()
            await process.wait()
        said = await last_words
        assert b"Traceback" not in said
        assert (process.returncode, b'"stopped"' in said) == (0, True)

    @asynccontextmanager
    async def second_gateway(self):
        """Gives its address."""
        port = free_port()
        async with self.replica("gateway", port=port):
            yield f"http://127.0.0.1:{port}"

    async def let_pass(self, seconds):
        """Move play time on, as the clock service would have."""
        async with self.bus() as bus:
            while True:
                stored = await read_last(bus, BEAT_STREAM, BEAT_SUBJECT)
                beat = json.loads(stored.data)
                later = json.dumps(beat | {"time": beat["time"] + 1000 * seconds}).encode()
                with suppress(Conflict):
                    return await write_after(bus, BEAT_SUBJECT, stored.seq, later)

    async def caught_up(self, consumer):
        async with self.bus() as bus:
            states = [await bus.jetstream.consumer_info(stream_of(n), consumer) for n in await shards_of(bus)]
        return not any(each.num_pending or each.num_ack_pending for each in states)

    def fresh_schema(self, service):
        """An empty copy of a service's tables."""
        return database(
            self.addresses["database_url"], f"test_{secrets.token_hex(4)}", migrations_of(service)
        )

    def schema(self, service):
        return database(self.addresses["database_url"], service, migrations_of(service))

    def logs(self):
        return {file.stem: file.read_text() for file in (self.data / "logs").iterdir()}

    def restarted(self):
        """The services that failed, and were started again inside their process."""
        lines = [*self.log_lines("play"), *self.log_lines("community")]
        return [line["service"] for line in lines if line["event"].startswith("the service failed")]

    def log_lines(self, process):
        return [json.loads(line) for line in self.logs()[process].splitlines()]

    @asynccontextmanager
    async def bus(self):
        bus = await self.bus_type.connect(self.addresses["nats_url"], "test")
        try:
            yield bus
        finally:
            await bus.connection.close()

    async def history(self, table):
        async with self.bus() as bus:
            return [commit async for commit in TableLog(bus).history(TableId.parse(table))]

    async def events(self, table, kind):
        """A table's stored events of one type, each with the play time of its commit."""
        stored = [
            (c.time, json.loads(bytes(each.event))) for c in await self.history(table) for each in c.events
        ]
        return [{**event, "time": time} for time, event in stored if event["type"] == kind]

    async def metric(self, service, name):
        async with aiohttp.request("GET", self.addresses["metrics"][service] + "/metrics") as response:
            families = text_string_to_metric_families(await response.text())
        return sum(sample.value for family in families for sample in family.samples if sample.name == name)

    async def metric_above(self, service, name, value):
        return await self.metric(service, name) > value

    async def is_ready(self):
        try:
            async with aiohttp.request("GET", self.url + "/readyz") as response:
                return response.ok
        except aiohttp.ClientError:
            return False
