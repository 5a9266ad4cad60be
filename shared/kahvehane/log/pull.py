"""Batches from a JetStream pull consumer.

The client's own `fetch()` costs five times as much a message, and holds a batch back until it is full.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from msgspec import json
from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from kahvehane.bus import Bus, Unavailable

BATCH = 500
_WHAT_IS_THERE = json.encode({"batch": BATCH, "no_wait": True})
_THE_NEXT_ONE = json.encode({"batch": 1, "expires": 1_000_000_000})
_TIMEOUT = 1.5  # a server that restarts forgets the request


@asynccontextmanager
async def pulling(bus: Bus, stream: str, consumer: str) -> AsyncIterator[Callable[[], Awaitable[list[Msg]]]]:
    """Gives a function that returns the messages that are waiting, or else waits about a second for one."""
    inbox = bus.connection.new_inbox()
    arrived: list[Msg] = []
    complete = asyncio.Event()
    wanted = 0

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

    async def pull() -> list[Msg]:
        await request(_WHAT_IS_THERE, BATCH)
        if not arrived:
            await request(_THE_NEXT_ONE, 1)
        batch = arrived.copy()
        arrived.clear()
        return batch

    subscription = await bus.connection.listen(inbox, collect)
    try:
        yield pull
    finally:
        await subscription.unsubscribe()


async def scan(bus: Bus, stream: str, subject: str, after: int = 0) -> AsyncGenerator[list[Msg]]:
    """What the stream holds on `subject` now, past the sequence `after`, in order and in batches."""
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
        read = 0
        wanted = consumer.num_pending or 0
        async with pulling(bus, stream, consumer.name) as pull:
            while read < wanted:
                batch = (await pull() or await pull())[: wanted - read]
                if not batch or batch[-1].metadata.sequence.consumer != read + len(batch):
                    raise Unavailable(f"reading {subject} was interrupted")
                read += len(batch)
                yield batch
                if not batch[-1].metadata.num_pending:  # the rest has expired meanwhile
                    return
    finally:
        await bus.jetstream.delete_consumer(stream, consumer.name)
