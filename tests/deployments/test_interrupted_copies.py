"""A run that is killed, or cut off from S3, at any of its writes: the last good copy always restores."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import count, product

import pytest
from msgspec import convert

from kahvehane_ops.backups.reading import opened
from kahvehane_ops.offsite.copies import choose
from kahvehane_ops.offsite.fetching import as_backup, store_to_read
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.offsite.status import read_status
from tests.support.folders import environment, succeeds
from tests.support.playing import match_between, play_out
from tests.support.s3 import BUCKET, s3_server, takes_files
from tests.support.site import KAHVEHANE, Site
from tests.support.waiting import eventually

pytestmark = pytest.mark.timeout(1800)

WRITES = (b"PUT /", b"POST /", b"DELETE /")


class Relay:
    """Passes connections on to the store. At the write number `fatal` it passes half, and then nothing."""

    def __init__(self, port, fatal):
        self.port = port
        self.fatal = fatal
        self.writes = []
        self.is_cut = asyncio.Event()

    async def connect(self, reader, writer):
        from_store, to_store = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(self._pass(reader, to_store), self._pass(from_store, writer))

    async def _pass(self, reader, writer):
        with suppress(OSError):
            while (data := await reader.read(1 << 16)) and not self.is_cut.is_set():
                if data.startswith(WRITES):
                    self.writes.append(data.split()[:2])
                    if len(self.writes) == self.fatal:
                        writer.write(data[: len(data) // 2])
                        self.is_cut.set()
                        break
                writer.write(data)
        writer.close()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("interrupted") / "data") as running:
        yield running


@pytest.fixture
async def settings(tmp_path):
    (tmp_path / "key").write_text(os.urandom(32).hex())
    with s3_server(tmp_path) as variables:
        await eventually(lambda: takes_files(variables), 90)
        reach = {f"backup_{name.lower()}": value for name, value in variables.items() if "HTTP" not in name}
        url = f"s3://{BUCKET}/{tmp_path.name}"  # the site would not make the last test's store again
        yield reach | {"backup_url": url, "backup_key_file": str(tmp_path / "key")}


@asynccontextmanager
async def run_through_a_relay(site, settings, fatal):
    relay = Relay(int(settings["backup_aws_endpoint"].rpartition(":")[2]), fatal)
    server = await asyncio.start_server(relay.connect, "127.0.0.1", 0)
    endpoint = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    process = await asyncio.create_subprocess_exec(
        *(KAHVEHANE, "offsite-backup", "--data", site.data),
        env=environment(**settings | {"backup_aws_endpoint": endpoint}),
        process_group=0,
    )
    try:
        yield relay, process
    finally:
        await eventually(lambda: _kill_group(process.pid))
        await process.wait()
        server.close()


def _kill_group(group):
    """Whether it is gone. Until then restic takes its lock for that of a living run."""
    try:
        os.killpg(group, signal.SIGKILL)
    except ProcessLookupError:
        return True


async def add_an_expired_copy(settings, site_id, folder):
    """So that the run has data to delete."""
    folder.mkdir(exist_ok=True)
    (folder / "old").write_bytes(os.urandom(1000))
    time = f"{datetime.now() - timedelta(days=20):%Y-%m-%d %H:%M:%S}"
    with store_to_read(convert(settings, OffsiteSettings)) as repository:
        await repository._write("backup", f"--host={site_id}", f"--time={time}", str(folder))


async def players_in_the_newest_copy(settings):
    with store_to_read(convert(settings, OffsiteSettings)) as repository:
        copy = choose(await repository.copies(), None, None, datetime.now(UTC))
        async with as_backup(repository, copy) as source:
            return {player.decode() for (player,) in opened(source, "it").rows("lobby", "players", "id")}


async def test_a_run_that_is_killed_at_any_write_harms_no_copy(site, settings, guest, players, tmp_path):
    async with match_between(*players, length=1) as seats:
        await play_out(seats)
    await succeeds("archive", "--older-than", 0, "--data", site.data)
    await succeeds("offsite-backup", "--data", site.data, **settings)
    site_id = (site.data / "secrets/site-id").read_text().strip()
    saved = await players_in_the_newest_copy(settings)
    interrupted = set()

    for fatal in count(1):
        newcomer = await guest()
        await add_an_expired_copy(settings, site_id, tmp_path / "expired")
        (site.data / "offsite/status.json").unlink(missing_ok=True)  # so that the daily work is due
        async with run_through_a_relay(site, settings, fatal) as (relay, process):
            await eventually(lambda: relay.is_cut.is_set() or process.returncode is not None, 120)
        before = saved
        saved = await players_in_the_newest_copy(settings)
        assert saved == before or newcomer.id in saved > before
        if not relay.is_cut.is_set():
            break
        method, path = relay.writes[-1]
        interrupted.add((method.decode(), path.decode().split("/")[3]))

    assert (process.returncode, newcomer.id in saved) == (0, True)
    assert interrupted >= set(product(("PUT", "DELETE"), ("locks", "data", "index", "snapshots")))
    with store_to_read(convert(settings, OffsiteSettings)) as repository:
        await repository.check()
        assert (await repository.copies())[0].time > datetime.now(UTC) - timedelta(days=1)
    await succeeds("restore", "--from", settings["backup_url"], "--data", tmp_path / "new", **settings)
    assert "Tables: 1." in await succeeds("audit", "--data", tmp_path / "new")
    print(f"killed at {fatal - 1} writes")


async def test_a_run_that_is_cut_off_fails_by_itself_and_the_next_succeeds(site, settings, guest):
    await succeeds("offsite-backup", "--data", site.data, **settings)
    saved = await players_in_the_newest_copy(settings)
    newcomer = await guest()

    async with run_through_a_relay(site, settings, fatal=2) as (_, process):
        assert await process.wait() == 1

    assert "restic backup failed" in read_status(site.data / "offsite", settings["backup_url"]).failure
    assert await players_in_the_newest_copy(settings) == saved
    await succeeds("offsite-backup", "--data", site.data, **settings)
    assert newcomer.id in await players_in_the_newest_copy(settings)
    assert read_status(site.data / "offsite", settings["backup_url"]).failure == ""
