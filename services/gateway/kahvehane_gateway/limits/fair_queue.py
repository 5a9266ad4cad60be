"""A bounded queue in which whoever asks for much waits behind whoever asks for little."""

import asyncio
import heapq
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import NamedTuple

from kahvehane.messaging.bus import Unavailable
from kahvehane.telemetry.stopwatch import timed


class Busy(Unavailable):
    """A queue was too long, so the work was not begun."""


class Caller(NamedTuple):
    token: str
    """Not yet checked, and empty for a stranger."""
    address: str


class _Waiter(NamedTuple):
    """Sorted by these fields. A flood of invented tokens still comes from few addresses."""

    ahead_from_caller: int
    ahead_from_address: int
    arrival: int
    turn: asyncio.Future[None]


class FairQueue:
    """Lets `at_once` in. Raises `Busy` after `max_seconds`, or at once if an address has `max_waiting`."""

    def __init__(self, at_once: int, max_waiting: int, max_seconds: float) -> None:
        self._free = at_once
        self._max_waiting = max_waiting
        self._max_seconds = max_seconds
        self._waiters: list[_Waiter] = []
        self._waiting: Counter[Caller | str] = Counter()
        self._arrivals = count()

    @asynccontextmanager
    async def turn(self, caller: Caller) -> AsyncIterator[None]:
        if self._free:
            self._free -= 1
        else:
            with timed("queue"):
                await self._wait(caller)
        try:
            yield
        finally:
            self._pass_turn()

    async def _wait(self, caller: Caller) -> None:
        if self._waiting[caller.address] >= self._max_waiting:
            raise Busy("too many requests from this address are waiting")
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        waiter = _Waiter(self._waiting[caller], self._waiting[caller.address], next(self._arrivals), turn)
        heapq.heappush(self._waiters, waiter)
        self._count(caller, +1)
        try:
            async with asyncio.timeout(self._max_seconds):
                await turn
        except BaseException as error:
            self._leave(turn)
            if isinstance(error, TimeoutError):
                raise Busy("the request's turn did not come in time") from None
            raise
        finally:
            self._count(caller, -1)

    def _count(self, caller: Caller, change: int) -> None:
        for key in (caller, caller.address):
            self._waiting[key] += change
            if not self._waiting[key]:
                del self._waiting[key]

    def _leave(self, turn: asyncio.Future[None]) -> None:
        if not turn.cancelled():  # it came just as the wait ended
            self._pass_turn()
        elif len(self._waiters) > 2 * self._waiting.total():
            self._waiters = sorted(each for each in self._waiters if not each.turn.cancelled())

    def _pass_turn(self) -> None:
        while self._waiters:
            turn = heapq.heappop(self._waiters).turn
            if not turn.cancelled():
                turn.set_result(None)
                return
        self._free += 1
