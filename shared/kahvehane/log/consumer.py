"""Durable consumers: how a service learns of every commit, even those made while it was down."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

import structlog
from msgspec import DecodeError
from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig
from prometheus_client import Counter, Gauge

from kahvehane.bus import Bus
from kahvehane.log.commit import Commit, NewerFormat, lifecycle_events, read_commit
from kahvehane.log.pull import BATCH, pulling
from kahvehane.log.shards import LOOK_EVERY, shards_of
from kahvehane.log.streams import stream_of
from kahvehane.runtime.outage import persistently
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


def delivery_of(data: bytes) -> Delivery:
    commit = read_commit(data)
    return Delivery(commit, list(lifecycle_events(commit)))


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
            valid = [(each, delivery) for each in messages if (delivery := await _read(name, each))]
            await _handle(name, handler, valid)
            BEHIND.labels(name, stream).set(messages[-1].metadata.num_pending if messages else 0)
            if len(messages) < BATCH:
                await asyncio.sleep(min(_LINGER_EACH * max(1, len(messages)), _LINGER_AT_MOST))

        while True:
            await persistently(take_batch)


async def _read(name: str, message: Msg) -> Delivery | None:
    try:
        return delivery_of(message.data)
    except NewerFormat as newer:
        log.warning("commit left for an upgraded replica", subject=message.subject, cause=str(newer))
        await message.nak(delay=_REDELIVER_AFTER)
    except DecodeError as fault:
        await _set_aside(name, message, fault)
    return None


async def _handle(name: str, handler: Handler, batch: list[tuple[Msg, Delivery]]) -> None:
    if not batch:
        return
    try:
        await persistently(lambda: handler([delivery for _, delivery in batch]))
    except Exception as fault:
        if len(batch) == 1:
            await _set_aside(name, batch[0][0], fault)
        else:
            for each in batch:  # find the one to blame
                await _handle(name, handler, [each])
    else:
        for message, _ in batch:
            await message.ack()
        CONSUMED.labels(name).inc(len(batch))


async def _set_aside(name: str, message: Msg, fault: Exception) -> None:
    """It stays in the log; this consumer passes over it, so that it blocks no other table."""
    sequence = message.metadata.sequence.stream
    log.error(
        "commit set aside", consumer=name, subject=message.subject, sequence=sequence, cause=repr(fault)
    )
    SET_ASIDE.labels(name).inc()
    await message.term()
