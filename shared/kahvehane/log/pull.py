"""Batches from a JetStream pull consumer.

The client's own `fetch()` costs five times as much a message, and holds a batch back until it is full.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from msgspec import json
from nats.aio.msg import Msg

from kahvehane.bus import Bus

BATCH = 500
_WHAT_IS_THERE = json.encode({"batch": BATCH, "no_wait": True})
_THE_NEXT_ONE = json.encode({"batch": 1, "expires": 1_000_000_000})
_PATIENCE = 1.5  # a server that restarts forgets the request


@asynccontextmanager
async def pulling(bus: Bus, stream: str, consumer: str) -> AsyncIterator[Callable[[], Awaitable[list[Msg]]]]:
    """Gives a function that returns the messages that are waiting, or else waits about a second for one."""
    inbox = bus.connection.new_inbox()
    arrived: list[Msg] = []
    complete = asyncio.Event()
    wanted = 0

    async def collect(message: Msg) -> None:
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
            async with asyncio.timeout(_PATIENCE):
                await complete.wait()

    async def pull() -> list[Msg]:
        await request(_WHAT_IS_THERE, BATCH)
        if not arrived:
            await request(_THE_NEXT_ONE, 1)
        batch = arrived.copy()
        arrived.clear()
        return batch

    subscription = await bus.connection.subscribe(inbox, cb=collect)
    try:
        yield pull
    finally:
        await subscription.unsubscribe()
