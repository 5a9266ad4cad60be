"""Okey takes milliseconds of plain Python, so a thread is enough to keep it off the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from kahvehane.api.frames import View
from kahvehane.plugins.bot import Strategy
from kahvehane.table.commands import Command
from kahvehane_okey.bot import turn
from kahvehane_okey.bot.yuzbir import turn as yuzbir_turn


class OkeyStrategy(Strategy):
    """The okey computer."""

    choose = staticmethod(turn.next_command)

    async def start(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def stop(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def next_command(self, view: View) -> Command:
        return await asyncio.wrap_future(self._thread.submit(self.choose, view))


class YuzbirStrategy(OkeyStrategy):
    """The computer for 101."""

    choose = staticmethod(yuzbir_turn.next_command)
