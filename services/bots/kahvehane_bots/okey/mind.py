"""Okey takes milliseconds of plain Python, so a thread is enough to keep it off the event loop."""

import asyncio
from concurrent.futures import Executor

from kahvehane.api.frames import View
from kahvehane.table.commands import Command
from kahvehane_bots.okey import turn


class OkeyMind:
    def __init__(self, thinker: Executor) -> None:
        self._thinker = thinker

    async def require(self) -> None:
        """It needs nothing that could be missing."""

    async def next_command(self, view: View) -> Command:
        return await asyncio.wrap_future(self._thinker.submit(turn.next_command, view))
