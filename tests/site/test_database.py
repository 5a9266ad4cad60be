"""PostgreSQL when it goes silent, and behind a pooler."""

import asyncio
import os
import secrets
import subprocess
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from kahvehane.client import Client
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import database
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.local_servers.programs import RequiredProgram, provide
from tests.support import apt
from tests.support.people import PASSWORD, rewards_of, until_told
from tests.support.playing import match_between, play_out
from tests.support.site import Site, kahvehane

PGBOUNCER = RequiredProgram(
    "PgBouncer", "pgbouncer", (1, 18), "pgbouncer", partial(apt.unpack_with_libraries, "pgbouncer")
)
# Each transaction gets another server connection, and whatever was left on it is discarded.
POOLER = """
[databases]
pooled = host={host} port={port} user={user} password={password} dbname={dbname}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {listen_port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
server_reset_query_always = 1
"""


class Line:
    """A network between a client and PostgreSQL. Cut, it drops every byte and tells neither end."""

    def __init__(self, server):
        self._server = server
        self._cuts = 0
        self._is_cut = False
        self._writers = []

    def cut(self):
        self._cuts += 1
        self._is_cut = True

    def mend(self):
        """For new connections. The old ones stay silent, as after a failover."""
        self._is_cut = False

    @asynccontextmanager
    async def url(self):
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        try:
            yield make_conninfo(
                **self._server | {"host": "127.0.0.1", "port": server.sockets[0].getsockname()[1]}
            )
        finally:
            server.close()
            for writer in self._writers:
                writer.close()

    async def _connect(self, reader, writer):
        self._writers.append(writer)
        if not self._is_cut:
            far_reader, far_writer = await asyncio.open_connection(self._server["host"], self._server["port"])
            self._writers.append(far_writer)
            await asyncio.gather(self._deliver(reader, far_writer), self._deliver(far_reader, writer))

    async def _deliver(self, reader, writer):
        cuts = self._cuts
        with suppress(ConnectionError):
            while (data := await reader.read(65536)) and cuts == self._cuts:
                writer.write(data)


async def test_a_silent_postgresql_hangs_no_query_and_leaves_no_lock_behind(site):
    line = Line(conninfo_to_dict(site.addresses["database_url"]))
    tables = {"001.sql": b"CREATE TABLE cups (n integer); INSERT INTO cups VALUES (0);"}

    async def pour(store, then=lambda: None):
        async with store.transaction() as transaction:
            await transaction.rows("UPDATE cups SET n = n + 1")
            then()

    async with line.url() as url, database(url, f"test_{secrets.token_hex(4)}", tables, deadline=1) as store:
        await asyncio.gather(*(store.rows("SELECT pg_sleep(0.1)") for _ in range(8)))  # fills the pool
        with pytest.raises(Unavailable):
            await pour(store, then=line.cut)
        silence = await asyncio.gather(*(store.probe() for _ in range(8)), return_exceptions=True)
        assert {type(each) for each in silence} == {Unavailable}

        line.mend()

        await retry_on_outage(lambda: pour(store))
        assert await retry_on_outage(lambda: store.rows("TABLE cups")) == [(1,)]


@contextmanager
def pooled(url, folder):
    """A new database on that server, behind PgBouncer."""
    name, port, program = f"test_{secrets.token_hex(4)}", free_port(), provide(PGBOUNCER)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    (folder / "pooler.ini").write_text(
        POOLER.format(**conninfo_to_dict(url) | {"dbname": name}, listen_port=port)
    )
    command = [
        program.path,
        "--quiet",
        *(["--user=nobody"] if os.geteuid() == 0 else []),
        folder / "pooler.ini",
    ]
    with subprocess.Popen(command, env=os.environ | program.environment) as process:
        try:
            yield f"postgresql://anyone@127.0.0.1:{port}/pooled"
        finally:
            process.kill()


async def test_the_site_and_its_commands_work_behind_pgbouncer_in_transaction_mode(site, tmp_path):
    data = tmp_path / "data"
    with pooled(site.addresses["database_url"], tmp_path) as url, Site(data, database_url=url) as behind:
        async with Client(behind.url) as ayse, Client(behind.url) as mehmet:
            await ayse.register("Ayşe", PASSWORD)
            await mehmet.register("Mehmet", PASSWORD)
            async with match_between(ayse, mehmet, length=1) as seats:
                await play_out(seats)
            rewards = await rewards_of(ayse, seats[0].table.id)
            await until_told(ayse, "won" if rewards.shares[0].won else "lost")
            for command in (["rebuild"], ["audit"], ["backup", tmp_path / "backup.zip"]):
                done = kahvehane(*command, "--data", data, text=True)
                assert (done.returncode, done.stderr) == (0, ""), done.stdout
            assert await ayse.rewards(seats[0].table.id) == rewards
        assert [name for name, text in behind.logs().items() if '"level": "error"' in text] == []
