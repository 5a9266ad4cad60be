"""Under load the gateway batches commands, so each process on their path wakes once for several."""

import asyncio

from kahvehane.telemetry.stopwatch import timed

MAX_DELAY = 0.007
MAX_BATCH_SIZE = 13


class CommandBatcher:
    """A context manager that holds a command back until its batch is sent."""

    def __init__(self) -> None:
        self._in_flight = 0
        self._batch_size = 0
        self._batch: asyncio.Event | None = None

    async def __aenter__(self) -> None:
        """With no command in flight, it goes at once. Otherwise it waits for a full batch or `MAX_DELAY`."""
        if self._in_flight and not self._batch:
            self._batch = asyncio.Event()
            self._batch_size = 0
            asyncio.get_running_loop().call_later(MAX_DELAY, self._release, self._batch)
        if batch := self._batch:
            self._batch_size += 1
            if self._batch_size == MAX_BATCH_SIZE:
                asyncio.get_running_loop().call_soon(self._release, batch)
            with timed("queue"):
                await batch.wait()
        self._in_flight += 1

    async def __aexit__(self, *_error: object) -> None:
        self._in_flight -= 1

    def _release(self, batch: asyncio.Event) -> None:
        batch.set()
        if batch is self._batch:
            self._batch = None
