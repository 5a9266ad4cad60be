"""Batches from a JetStream pull consumer.

The client's own `fetch()` costs five times as much a message, and holds a batch back until it is full.
"""

import asyncio
from bisect import bisect_right
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from msgspec import json
from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from kahvehane.log.streams import read_last, read_next
from kahvehane.messaging.bus import Bus, Unavailable

BATCH = 500
_WHAT_IS_THERE = json.encode({"batch": BATCH, "no_wait": True})
_THE_NEXT_ONE = json.encode({"batch": 1, "expires": 1_000_000_000})
_TIMEOUT = 1.5  # a server that restarts forgets the request


class Batch(NamedTuple):
    messages: list[Msg]
    were_waiting: bool


@asynccontextmanager
async def pulling(bus: Bus, stream: str, consumer: str) -> AsyncIterator[Callable[[], Awaitable[Batch]]]:
    """Gives a function that returns the messages that are waiting, or else waits about a second for one."""
    inbox = bus.connection.new_inbox()
    arrived: list[Msg] = []
    complete = asyncio.Event()
    wanted = 0
    is_idle = False

    def collect(message: Msg) -> None:
        if message.reply:
            arrived.append(message)
        if not message.reply or len(arrived) >= wanted:  # a status has no reply subject, and ends a request
            complete.set()

    async def request(body: bytes, count: int) -> None:
        nonlocal wanted
        wanted = count
        complete.clear()
        await bus.publish(f"$JS.API.CONSUMER.MSG.NEXT.{stream}.{consumer}", body, reply=inbox)
        with suppress(TimeoutError):
            async with asyncio.timeout(_TIMEOUT):
                await complete.wait()

    async def pull() -> Batch:
        nonlocal is_idle
        if not is_idle:
            await request(_WHAT_IS_THERE, BATCH)
        were_waiting = bool(arrived)
        if not were_waiting:
            await request(_THE_NEXT_ONE, 1)
        is_idle = not arrived
        batch = Batch(arrived.copy(), were_waiting)
        arrived.clear()
        return batch

    subscription = await bus.connection.listen(inbox, collect)
    try:
        yield pull
    finally:
        await subscription.unsubscribe()


async def scan(bus: Bus, stream: str, subject: str, after: int = 0) -> AsyncGenerator[list[Msg]]:
    """What the stream holds on `subject` now, past the sequence `after`, in order and in batches.

    In a cluster it may be read from a follower that is behind. So the leader says where it ends.
    """
    last = await read_last(bus, stream, subject)
    if not last or last.seq <= after:
        return
    config = ConsumerConfig(
        filter_subject=subject,
        deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
        opt_start_seq=after + 1,
        ack_policy=AckPolicy.NONE,
        mem_storage=True,
        num_replicas=1,
        inactive_threshold=120,
    )
    consumer = await bus.jetstream.add_consumer(stream, config)
    try:
        received = 0
        reached = after
        async with pulling(bus, stream, consumer.name) as pull:
            while reached < last.seq:
                batch = (await pull()).messages or (await pull()).messages
                if not batch and not await _holds_any(bus, stream, subject, reached, last.seq):
                    return  # the rest has expired, or been archived, meanwhile
                received += len(batch)
                if not batch or batch[-1].metadata.sequence.consumer != received:
                    raise Unavailable(f"reading {subject} was interrupted")
                reached = _sequence_of(batch[-1])
                if wanted := batch[: bisect_right(batch, last.seq, key=_sequence_of)]:
                    yield wanted
    finally:
        await bus.jetstream.delete_consumer(stream, consumer.name)


async def _holds_any(bus: Bus, stream: str, subject: str, after: int, up_to: int) -> bool:
    following = await read_next(bus, stream, subject, after)
    return following is not None and following.seq <= up_to


def _sequence_of(message: Msg) -> int:
    return message.metadata.sequence.stream
