"""On a busy gateway, commands leave together. Each process on their way then wakes once for several."""

import asyncio

GATHER_FOR = 0.007


class Convoy:
    def __init__(self) -> None:
        self._under_way = 0
        self._departure: asyncio.Event | None = None

    async def __aenter__(self) -> None:
        """With nothing under way, a command leaves at once."""
        if self._under_way and not self._departure:
            self._departure = asyncio.Event()
            asyncio.get_running_loop().call_later(GATHER_FOR, self._depart)
        if self._departure:
            await self._departure.wait()
        self._under_way += 1

    async def __aexit__(self, *_error: object) -> None:
        self._under_way -= 1

    def _depart(self) -> None:
        assert self._departure
        self._departure.set()
        self._departure = None
