"""Durable consumers: how a service learns of every commit, even those made while it was down."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import structlog
from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig
from prometheus_client import Counter, Gauge

from kahvehane.bus import Bus
from kahvehane.log.commit import Commit, NewerFormat, milestones, read_commit
from kahvehane.log.pull import BATCH, pulling
from kahvehane.log.shards import LOOK_EVERY, shards_of
from kahvehane.log.streams import stream_of
from kahvehane.runtime.outage import is_outage, persistently
from kahvehane.table.events import Lifecycle

# The busier the log, the longer a batch gathers: one transaction, and one sync of the acks, then serve many.
_LINGER_EACH, _LINGER_AT_MOST = 0.05, 0.4
_REDELIVER_AFTER = 3

CONSUMED = Counter("kahvehane_consumed_total", "Commits that a consumer has handled", ["consumer"])
SET_ASIDE = Counter("kahvehane_set_aside_total", "Commits that a consumer found invalid", ["consumer"])
BEHIND = Gauge(
    "kahvehane_consumer_pending", "Commits that a consumer has yet to receive", ["consumer", "stream"]
)

log = structlog.get_logger()


class Delivery(NamedTuple):
    commit: Commit
    events: list[Lifecycle]
    """Its milestones."""


def delivery_of(data: bytes) -> Delivery:
    commit = read_commit(data)
    return Delivery(commit, milestones(commit))


def latest(commits: Iterable[Commit]) -> list[Commit]:
    """Each table's newest. They are sorted by table, so that two replicas lock rows in the same order."""
    return list({each.table: each for each in sorted(commits, key=attrgetter("table", "version"))}.values())


Handler = Callable[[Sequence[Delivery]], Awaitable[None]]


async def consume(bus: Bus, name: str, *handlers: Handler) -> None:
    """Hand every commit to each handler, in batches, for ever.

    A commit can come twice, and with several replicas in any order: a handler must not mind.
    """

    SET_ASIDE.labels(name)

    async def handler(batch: Sequence[Delivery]) -> None:
        for each in handlers:
            await each(batch)

    async with asyncio.TaskGroup() as shards:
        followed: set[int] = set()
        while True:
            for shard in set(await shards_of(bus)) - followed:
                followed.add(shard)
                shards.create_task(_consume_stream(bus, stream_of(shard), name, handler))
            await asyncio.sleep(LOOK_EVERY)


async def _consume_stream(bus: Bus, stream: str, name: str, handler: Handler) -> None:
    config = ConsumerConfig(
        durable_name=name,
        ack_policy=AckPolicy.EXPLICIT,
        ack_wait=_REDELIVER_AFTER,
        max_ack_pending=10 * BATCH,
    )
    await persistently(lambda: bus.jetstream.add_consumer(stream, config))
    async with pulling(bus, stream, name) as pull:

        async def take_batch() -> None:
            messages = await pull()
            await _settle(name, messages, await persistently(lambda: hand_over(messages, handler)))
            BEHIND.labels(name, stream).set(messages[-1].metadata.num_pending if messages else 0)
            if len(messages) < BATCH:
                await asyncio.sleep(min(_LINGER_EACH * max(1, len(messages)), _LINGER_AT_MOST))

        while True:
            await persistently(take_batch)


async def hand_over(messages: Sequence[Msg], handler: Handler) -> dict[int, Exception]:
    """Returns what is wrong with each commit that is invalid in itself, by its place in `messages`."""
    deliveries, faults = {}, {}
    for n, message in enumerate(messages):
        try:
            deliveries[n] = delivery_of(message.data)
        except Exception as fault:
            faults[n] = fault
    if len(deliveries) > 1 and not await _fault_of(handler, list(deliveries.values())):
        return faults
    alone = {n: await _fault_of(handler, [each]) for n, each in deliveries.items()}  # to find those to blame
    return faults | {n: found for n, found in alone.items() if found}


async def _fault_of(handler: Handler, batch: list[Delivery]) -> Exception | None:
    try:
        await handler(batch)
    except Exception as fault:
        if is_outage(fault):
            raise
        return fault
    return None


async def _settle(name: str, messages: list[Msg], faults: dict[int, Exception]) -> None:
    for n, message in enumerate(messages):
        if n not in faults:
            await message.ack()
        elif isinstance(fault := faults[n], NewerFormat):
            log.warning("commit left for an upgraded replica", subject=message.subject, cause=str(fault))
            await message.nak(delay=_REDELIVER_AFTER)
        else:  # it stays in the log; this consumer passes over it, so that it blocks no other table
            where = {"subject": message.subject, "sequence": message.metadata.sequence.stream}
            log.error("commit set aside", consumer=name, **where, cause=repr(fault))
            SET_ASIDE.labels(name).inc()
            await message.term()
    CONSUMED.labels(name).inc(len(messages) - len(faults))
