"""On a busy gateway, commands leave together. Each process on their way then wakes once for several."""

import asyncio

GATHER_FOR = 0.007
FULL = 5


class Convoy:
    def __init__(self) -> None:
        self._under_way = 0
        self._gathered = 0
        self._departure: asyncio.Event | None = None

    async def __aenter__(self) -> None:
        """With nothing under way, a command leaves at once. Otherwise it waits for company, but not long."""
        if self._under_way and not self._departure:
            self._departure, self._gathered = asyncio.Event(), 0
            asyncio.get_running_loop().call_later(GATHER_FOR, self._depart, self._departure)
        if departure := self._departure:
            self._gathered += 1
            if self._gathered == FULL:
                asyncio.get_running_loop().call_soon(self._depart, departure)
            await departure.wait()
        self._under_way += 1

    async def __aexit__(self, *_error: object) -> None:
        self._under_way -= 1

    def _depart(self, departure: asyncio.Event) -> None:
        departure.set()
        if departure is self._departure:
            self._departure = None
