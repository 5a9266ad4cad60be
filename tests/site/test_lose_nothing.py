"""Faults that are not kills, on a site of this module's own. None may lose a result or hang for good."""

import asyncio
import json
import os
import signal
from contextlib import contextmanager, suppress
from functools import partial
from zipfile import ZipFile

import psycopg
import pytest

from kahvehane.log.results import RESULT_FORMAT, ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import stream_of, write_after
from kahvehane_tavla.rules import ResignMatch
from tests.support.okey import seated
from tests.support.people import rewards_of, until_told
from tests.support.playing import match_between, play_turn
from tests.support.site import Site, is_alive, kahvehane
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(
        tmp_path_factory.mktemp("troubled") / "data", separate=True, bot_pace_seconds=0, log_megabytes=1
    ) as site:
        yield site


def run_sql(site, *statements):
    with psycopg.connect(site.addresses["database_url"], autocommit=True) as connection:
        connection.execute("SET default_transaction_read_only = off")
        for statement in statements:
            cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


async def operate(site, *arguments):
    return await asyncio.to_thread(kahvehane, *arguments, "--data", site.data, text=True)


async def resigned(members):
    async with match_between(*members) as seats:
        await seats[0].send(ResignMatch())
    return seats[0].table.id


async def assert_counted(members, table):
    assert [share.rating for share in (await rewards_of(members[0], table)).shares] == [1480, 1520]
    await until_told(members[1], "won")


@contextmanager
def read_only(site):
    """As a standby is. Sessions that were opened meanwhile stay so, as those to a former primary would."""
    others = "pg_stat_activity WHERE pid <> pg_backend_pid() AND backend_type = 'client backend'"
    run_sql(site, "ALTER DATABASE postgres SET default_transaction_read_only = on")
    run_sql(site, f"SELECT pg_terminate_backend(pid) FROM {others}")
    try:
        yield
    finally:
        run_sql(site, "ALTER DATABASE postgres RESET default_transaction_read_only")


async def test_a_match_that_ends_while_postgresql_only_reads_gets_its_elo(site, members):
    pids = site.pids()
    async with match_between(*members) as seats:
        await eventually(lambda: site.caught_up("projections"))
        with read_only(site):
            await seats[0].send(ResignMatch())
            await eventually(lambda: "INSERT INTO tables" in site.logs()["postgres"])

    await assert_counted(members, seats[0].table.id)
    assert site.pids() == pids


async def test_a_commit_that_a_handler_fails_on_is_retried_and_holds_up_no_other_table(site, member):
    unlucky, others = [await member(), await member()], [await member(), await member()]
    async with match_between(*unlucky) as seats:
        table = seats[0].table.id
        run_sql(
            site, f"ALTER TABLE projections.tables ADD CONSTRAINT bug CHECK (table_id <> '{table}') NOT VALID"
        )
        await seats[0].send(ResignMatch())
    await eventually(lambda: site.metric_above("projections", "kahvehane_retried_total", 0))
    await assert_counted(others, await resigned(others))

    run_sql(site, "ALTER TABLE projections.tables DROP CONSTRAINT bug")

    await assert_counted(unlucky, table)
    assert await site.metric("projections", "kahvehane_set_aside_total") == 0


async def test_a_result_is_announced_though_it_ended_before_projections_first_started(site, members):
    async with site.bus() as bus:
        with site.without("projections"):
            for shard in await shards_of(bus):
                await bus.jetstream.delete_consumer(stream_of(shard), "projections")
            table = await resigned(members)

    await assert_counted(members, table)


async def test_a_result_is_announced_though_it_ended_while_the_lobby_was_down(site, members):
    async with match_between(*members) as seats:
        with site.without("lobby"):
            await seats[0].send(ResignMatch())
            await eventually(lambda: "lobby.registered_at did not answer" in site.logs()["projections"])

    await assert_counted(members, seats[0].table.id)


@contextmanager
def dropping_writes(site, *tables):
    """Inserts and updates do nothing and report no error, so a consumer moves on without them."""
    run_sql(
        site,
        "CREATE OR REPLACE FUNCTION drop_it() RETURNS trigger AS 'BEGIN RETURN NULL; END' LANGUAGE plpgsql",
    )
    for table, change in tables:
        run_sql(
            site, f"CREATE TRIGGER lossy BEFORE {change} ON {table} FOR EACH ROW EXECUTE FUNCTION drop_it()"
        )
    try:
        yield
    finally:
        run_sql(site, *(f"DROP TRIGGER lossy ON {table}" for table, _ in tables))


async def pass_over(site, consumer):
    """Take a stopped consumer's commits and drop them, as release 1 did after an error."""
    async with site.bus() as bus:
        for shard in await shards_of(bus):
            pulled = await bus.jetstream.pull_subscribe_bind(consumer, stream_of(shard))
            while (state := await pulled.consumer_info()).num_pending or state.num_ack_pending:
                with suppress(TimeoutError):
                    for message in await pulled.fetch(100, timeout=0.5):
                        await message.term()


async def test_one_command_makes_every_consumer_catch_up_on_what_it_missed(site, members):
    lossy = [("lobby.table_states", "INSERT"), ("clock.wakeups", "INSERT"), ("notify.topics", "INSERT")]
    with dropping_writes(site, *lossy), site.without("projections"):
        table, waiting = await resigned(members), await members[0].host("tavla", listed=True)
        await eventually(lambda: site.events(table, "revealed"))
        await pass_over(site, "projections")
        for consumer in ("lobby", "clock", "notify"):
            await eventually(partial(site.caught_up, consumer))

    async def what_is_known():
        async with site.bus() as bus:
            return [
                waiting in [each.table for each in await members[1].open_tables()],
                bool(run_sql(site, f"SELECT 1 FROM clock.wakeups WHERE table_id = '{waiting}'")),
                bool((await members[1].inbox()).notices),
                bool((await members[1].my_tables()).tables),
                bool(await ResultLog(bus).of(table)),
            ]

    assert not any(await what_is_known())
    assert (await operate(site, "catch-up", "clock", "--since", "2999-01-01")).stdout.startswith(
        "Sent 0 commits"
    )

    for _ in range(2):
        done = await operate(site, "catch-up")
        assert (done.returncode, done.stdout.endswith("Failed: none.\n")) == (0, True), (
            done.stdout + done.stderr
        )

    assert all(await what_is_known())
    await assert_counted(members, table)
    assert (await operate(site, "audit")).stdout.endswith("Findings: none.\n")


async def test_a_service_that_nats_shuts_out_says_so_and_is_restarted(site, members):
    file, pid = site.data / "run/nats.conf", site.pids()["notify"]
    config = file.read_text()
    [user] = [each for each in json.loads(config)["authorization"]["users"] if each["user"] == "notify"]

    def reload(text):
        file.write_text(text)
        os.kill(site.pids()["nats"], signal.SIGHUP)

    reload(config.replace(user["password"], "another"))
    try:
        await eventually(lambda: not is_alive(pid))
    finally:
        reload(config)

    assert "nats closed the connection" in site.logs()["notify"]
    await assert_counted(members, await resigned(members))


async def test_a_dead_referee_stops_only_the_clocks_of_its_own_game(site, guest, players, seats):
    person = await guest()
    async with seated([person], await person.host("okey", against="easy")) as [okey]:
        await okey.my_turn()
        await seats[0].until(lambda: seats[0].time.running)
        with site.without("tavla"):
            await seats[0].until(lambda: not seats[0].time.running)
            stood_at = seats[0].time.time
            heard = okey.time
            await okey.until(lambda: okey.time is not heard)
            since = okey.time
            await okey.until(lambda: okey.time.time > since.time + 2000)

            assert (okey.time.running, seats[0].time.running, seats[0].time.time) == (True, False, stood_at)
        await seats[0].until(lambda: seats[0].time.running)
    await play_turn(seats)

    [charged] = await site.events(seats[0].table.id, "time_charged")
    assert charged["stopped"] >= 2000


async def test_two_backups_to_one_file_leave_a_whole_one(site, tmp_path):
    file = tmp_path / "nightly.zip"
    file.write_text("last night's")
    with psycopg.connect(site.addresses["database_url"]) as connection:
        connection.execute("LOCK notify.vapid_key")
        backups = asyncio.gather(operate(site, "backup", file), operate(site, "backup", file))
        await eventually(
            lambda: run_sql(site, "SELECT count(*) FROM pg_locks WHERE NOT granted") == [(2,)], 60
        )
        assert file.read_text() == "last night's"

    assert [(done.returncode, done.stderr) for done in await backups] == [(0, ""), (0, "")]
    assert list(tmp_path.iterdir()) == [file]
    with ZipFile(file) as archive:
        assert (archive.testzip(), "manifest.json" in archive.namelist()) == (None, True)


async def test_up_rotates_a_log_that_has_grown_past_its_limit(site):
    log = site.data / "logs/dice.log"
    with log.open("a") as file:
        file.write("a long story\n" * 100_000)

    await eventually(lambda: log.stat().st_size < 1_000_000)

    assert log.with_name("dice.log.1").stat().st_size > 1_000_000


async def test_the_ledger_leaves_a_later_result_to_an_upgraded_replica_and_then_goes_on(site, members):
    """It comes last, since the audit would now ask for that later release."""
    pid = site.pids()["projections"]
    await rewards_of(members[0], await resigned(members))
    async with site.bus() as bus:
        later = await write_after(bus, "result.later", 0, json.dumps({"format": RESULT_FORMAT + 1}).encode())
    await eventually(lambda: "left for an upgraded replica" in site.logs()["projections"])

    run_sql(site, f"UPDATE projections.position SET sequence = {later}")  # as that replica would

    assert (await rewards_of(members[0], await resigned(members))).shares
    assert site.pids()["projections"] == pid
