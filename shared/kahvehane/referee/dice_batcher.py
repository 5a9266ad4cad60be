"""Fetches the luck of several tables from the dice service in one request."""

import asyncio

from kahvehane.contracts.dice import DRAW, Draw, Draws
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.table.game import Luck
from kahvehane.table.state import Table
from kahvehane.telemetry.stopwatch import STOPWATCH, timed

DICE_TIMEOUT = 1.0
_AT_MOST = 100  # far within the size of a message


class DiceBatcher:
    """Collects draws that are asked for in the same pass of the event loop."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        # By key, so that a key which the dice service lacks holds up only its own tables.
        self._gathering: dict[str, tuple[list[Draw], asyncio.Task[list[list[int]]]]] = {}

    async def draw(self, table: Table, luck: Luck) -> list[int]:
        if table.key not in self._gathering or len(self._gathering[table.key][0]) == _AT_MOST:
            asked = Draws(table.key, [])
            self._gathering[table.key] = asked.draws, asyncio.create_task(self._ask(asked))
        draws, answer = self._gathering[table.key]
        place = len(draws)
        draws.append(Draw(table.id, table.contributions, luck.label, luck.bounds))
        try:
            with timed("dice"):
                return (await asyncio.shield(answer))[place]
        except Refused:  # another table's draw may be to blame
            [alone] = await DRAW.ask(self._bus, Draws(table.key, [draws[place]]), DICE_TIMEOUT)
            return alone

    async def _ask(self, asked: Draws) -> list[list[int]]:
        """As a new task, it begins only after all that were ready to run."""
        STOPWATCH.set(None)  # each table times its own wait
        self._gathering.pop(asked.key, None)
        return await DRAW.ask(self._bus, asked, DICE_TIMEOUT)
