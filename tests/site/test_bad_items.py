"""No single bad item stops a service, or holds up the items behind it."""

import asyncio
import secrets
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count

import pytest
from msgspec.structs import replace

from kahvehane.config.settings import Settings
from kahvehane.log.consumer import consume
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import Annulment, ResultLog
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import stream_of
from kahvehane.messaging.bus import Unavailable
from kahvehane.referee import dice_batcher
from kahvehane.referee.dice_batcher import DiceBatcher
from kahvehane.refusal import Refused
from kahvehane.runtime.service import Service
from kahvehane.table.game import Luck
from kahvehane_archive.archiver import Archiver
from kahvehane_audit import verify
from kahvehane_tavla.rules import ResignMatch
from tests.support.archiving import findings, in_jetstream, rows, whole_log
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import PASSWORD, rewards_of
from tests.support.planting import store
from tests.support.playing import match_between, play_turn
from tests.support.push import push_service
from tests.support.site import Site
from tests.support.tournaments import organised
from tests.support.waiting import eventually

SEEDS = count(1)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its own, because these tests leave errors in its logs and its results."""
    data = tmp_path_factory.mktemp("bad-items") / "data"
    with Site(data, archive_every_seconds=0, push_services="http://127.0.0.1:*") as running:
        yield running


@asynccontextmanager
async def in_background(work):
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        while task.cancel():  # nats-py can swallow a cancellation
            await asyncio.wait([task], timeout=0.05)


async def test_a_job_that_fails_is_run_again_and_the_service_goes_on(site):
    runs = {"every": 0, "follow": 0}

    def failing(name):
        async def job():
            runs[name] += 1
            raise Refused("no_such_table", "one item is missing")

        return job

    async with site.bus() as bus:
        service = Service("test", Settings(), bus, AsyncExitStack())
        service.every(0.01, failing("every"))
        await service.follow(failing("follow"), after="nothing", at_least_every=0.01, rest=0)
        async with in_background(service._run_until(asyncio.Event().wait())) as running:
            await eventually(lambda: running.done() or min(runs.values()) > 2)

            assert not running.done()


async def test_a_table_that_always_meets_an_outage_holds_up_no_other_and_is_not_dropped(site, guest):
    name = f"test_{secrets.token_hex(4)}"
    tables = [await (await guest()).host("tavla") for _ in range(6)]
    unavailable = {tables[0]}
    handled = set()

    async def handler(batch):
        if unavailable & (named := {each.commit.table for each in batch}):
            raise Unavailable("a part of its log is missing")
        handled.update(named)

    async with site.bus() as bus:
        async with in_background(consume(bus, name, handler)):
            await eventually(lambda: handled >= set(tables[1:]))
            assert tables[0] not in handled

            unavailable.clear()

            await eventually(lambda: tables[0] in handled)
        for shard in await shards_of(bus):
            await bus.jetstream.delete_consumer(stream_of(shard), name)


async def test_a_push_that_cannot_be_made_stops_no_other(site, members):
    host, rival = members
    pid = site.pids()["notify"]
    async with push_service() as broken, push_service() as working, site.schema("notify") as store:
        for service in (broken, working):
            await rival.request("PUT", "/api/me/push", service.subscription())
        await store.rows("UPDATE subscriptions SET p256dh = 'AAAA' WHERE endpoint = %s", broken.endpoint)

        await host.host("tavla", challenge=rival.name)

        await eventually(lambda: working.received)
        await store.rows("DELETE FROM subscriptions WHERE player = %s", rival.id)
    assert (site.pids()["notify"], site.restarted(), broken.received) == (pid, [], [])


async def test_a_draw_that_the_dice_service_cannot_make_stops_no_other(site, seats, monkeypatch):
    monkeypatch.setattr(dice_batcher, "DICE_TIMEOUT", 8)
    table = seats[0].table
    good = Luck("trial", (6, 6))
    async with site.bus() as bus:
        dice = DiceBatcher(bus)

        failed, drawn = await asyncio.gather(
            dice.draw(table, Luck("trial", (1000,))), dice.draw(table, good), return_exceptions=True
        )

        assert (type(failed), drawn) == (Refused, await dice.draw(table, good))


async def test_a_commit_that_a_consumer_keeps_failing_on_keeps_only_its_own_table_from_the_archive(
    site, members
):
    unlucky, later = [OfflineTable(seed=next(SEEDS), start=FAR_AHEAD).play(2) for _ in range(2)]
    bug = f"ADD CONSTRAINT bug CHECK (table_id <> '{unlucky.table.id}') NOT VALID"
    await rows(site, "clock", f"ALTER TABLE wakeups {bug}")
    for match in (unlucky, later):
        match.send(0, ResignMatch())
        await rewards_of(members[0], await store(site, match.revealed()))
    await eventually(lambda: site.metric_above("clock", "kahvehane_retried_total", 2 * len(unlucky.commits)))

    async with whole_log(site) as (bus, archive, _):
        await (run := Archiver(bus, archive, wall_time())).run()

    assert {unlucky.table.id, later.table.id} & await in_jetstream(site) == {unlucky.table.id}
    assert "clock fails on one of its commits" in run.done.left[unlucky.table.id]
    await rows(site, "clock", "ALTER TABLE wakeups DROP CONSTRAINT bug")


async def test_an_unusable_result_holds_up_no_rating_and_the_audit_names_it(site, members):
    """It is the last test here, since nothing can be taken out of the results stream."""
    pids = site.pids()
    async with match_between(*members) as seats:
        await play_turn(seats)
        async with site.bus() as bus:
            results = ResultLog(bus)
            [first] = (await results.after(0, until=1)).values()
            await bus.jetstream.publish("result.junk", b"not json")
            await results.annul(Annulment(replace(first, table="0-tavla-live-" + "a" * 20), 0, "No result"))
        await seats[0].send(ResignMatch())

    assert (await rewards_of(members[0], seats[0].table.id)).shares
    assert verify(await members[0].record(seats[0].table.id)).fault is None
    assert [each["kind"] for each in await findings(site)] == ["result", "result"]
    assert (site.pids(), site.restarted()) == (pids, [])


async def test_an_unreadable_tournament_keeps_no_other_from_the_lists(site, member):
    organiser = await member()
    pids = site.pids()
    damaged = await organised(organiser)
    async with site.bus() as bus:
        await bus.jetstream.publish(f"tournament.{'b' * 20}", b"not json")
        await bus.jetstream.publish(f"tournament.{damaged}", f'{{"tournament": "{damaged}"}}'.encode())

    sound = await organised(organiser)

    async def is_listed():
        return sound in str(await organiser.request("GET", "/api/tournaments"))

    await eventually(is_listed)
    await organiser.request("POST", "/api/me/erasure", {"password": PASSWORD})
    assert (site.pids(), site.restarted()) == (pids, [])
