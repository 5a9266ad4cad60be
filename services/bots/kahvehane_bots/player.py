"""Taking a turn for a seat. Nothing is remembered: the referee asks again until the move is made."""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import Executor

from msgspec import Raw, json
from prometheus_client import Histogram
from structlog.contextvars import bind_contextvars

from kahvehane.api import View
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.messages import BotOrder, Nothing, referee_of
from kahvehane.table.commands import Command
from kahvehane_bots.okey import turn

MINDS: dict[str, Callable[[View], Command]] = {"okey": turn.next_command}

THINKING = Histogram(
    "kahvehane_bot_think_seconds",
    "From being asked until a move is chosen",
    ["game", "level"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2),
)


class Bot:
    def __init__(self, bus: Bus, thinker: Executor, pace: float) -> None:
        self._bus = bus
        self._thinker = thinker
        self._pace = pace
        self._in_hand: set[tuple[str, int]] = set()

    async def take_turn(self, view: View) -> Nothing:
        moment = (view.table.id, view.version)
        if moment not in self._in_hand:  # else this is a reminder, and we are already at it
            self._in_hand.add(moment)
            try:
                await self._move(view)
            finally:
                self._in_hand.remove(moment)
        return Nothing()

    async def _move(self, view: View) -> None:
        assert view.seat is not None
        bind_contextvars(table=view.table.id)
        loop, game = asyncio.get_running_loop(), TableId.parse(view.table.id).game
        # The pause does not depend on the thinking, so how long a bot takes says nothing of its tiles.
        moves_at = loop.time() + self._pace * random.uniform(0.6, 1.4)
        with THINKING.labels(game, view.table.setup.level).time():
            command = await loop.run_in_executor(self._thinker, MINDS[game], view)
        await asyncio.sleep(moves_at - loop.time())
        order = BotOrder(view.table.id, view.seat, f"bot-{view.version}", Raw(json.encode(command)))
        await referee_of(game).bot_order.ask(self._bus, order)
