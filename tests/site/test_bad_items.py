"""No single bad item stops a service, or holds up the items behind it."""

import asyncio
import secrets
from contextlib import AsyncExitStack, asynccontextmanager

from kahvehane.bus import Unavailable
from kahvehane.log.consumer import consume
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import stream_of
from kahvehane.refusal import Refused
from kahvehane.runtime.service import Service
from kahvehane.runtime.settings import Settings
from tests.support.push import push_service
from tests.support.waiting import eventually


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
        async with in_background(service._run_until(asyncio.Event())) as running:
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
    assert (site.pids()["notify"], broken.received) == (pid, [])
