"""Taking a turn for a seat. Nothing is remembered: the referee asks again until the move is made."""

import asyncio
import random
from collections.abc import Mapping

from msgspec import Raw, json
from prometheus_client import Histogram
from structlog.contextvars import bind_contextvars

from kahvehane.api.frames import View
from kahvehane.contracts import Nothing
from kahvehane.contracts.computer import NO_COMPUTER
from kahvehane.contracts.referee import BotCommandRequest, referee_of
from kahvehane.contracts.reviews import NO_HINTS
from kahvehane.messaging.bus import Bus
from kahvehane.plugins.bot import Strategy
from kahvehane.table.ids import TableId
from kahvehane.telemetry.metrics import registry_of

_PACES_FOR_A_PASS = 3  # a roll that cannot be played must stay long enough to be understood
_SHARE_IN_PRACTICE = 1 / 3  # there the page adds the rest, as its one player likes

THINKING = Histogram(
    "kahvehane_bot_think_seconds",
    "From being asked until a move is chosen",
    ["game", "level"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2),
    registry=registry_of("bots"),
)


class Bot:
    """The computer player of every game that has a strategy."""

    def __init__(self, bus: Bus, strategies: Mapping[str, Strategy], pace: float) -> None:
        self._bus = bus
        self._strategies = strategies
        self._pace = pace
        self._in_progress: set[tuple[str, int]] = set()

    async def can_play(self, game: str) -> Nothing:
        if game not in self._strategies:
            raise NO_COMPUTER(f"no computer plays {game}")
        await self._strategies[game].require_available()
        return Nothing()

    async def hint(self, view: View) -> Raw:
        game = TableId.parse(view.table.id).game
        if game not in self._strategies:
            raise NO_HINTS()
        return Raw(json.encode(await self._strategies[game].hint(view)))

    async def take_turn(self, view: View) -> Nothing:
        moment = (view.table.id, view.version)
        if moment not in self._in_progress:  # else this is a reminder, and we are already at it
            self._in_progress.add(moment)
            try:
                await self._move(view)
            finally:
                self._in_progress.remove(moment)
        return Nothing()

    async def _move(self, view: View) -> None:
        assert view.seat is not None
        assert view.table.turn
        bind_contextvars(table=view.table.id)
        loop = asyncio.get_running_loop()
        game = TableId.parse(view.table.id).game
        # The pause does not depend on the thinking, so how long a bot takes says nothing of its tiles.
        passes = view.table.turn.forced and view.table.turn.seat == view.seat
        paces = _PACES_FOR_A_PASS if passes else random.uniform(0.6, 1.4)
        if view.table.setup.practice:
            paces *= _SHARE_IN_PRACTICE
        moves_at = loop.time() + paces * self._pace
        with THINKING.labels(game, view.table.setup.level).time():
            command = await self._strategies[game].next_command(view)
        await asyncio.sleep(moves_at - loop.time())
        request = BotCommandRequest(
            view.table.id, view.seat, f"bot-{view.version}", Raw(json.encode(command))
        )
        await referee_of(game).bot_command.ask(self._bus, request)
