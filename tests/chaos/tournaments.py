"""Tournaments that are played, one after another, while the faults come."""

import asyncio
from itertools import cycle

from kahvehane_ops.load.tournament import TournamentRun

THINK_SECONDS = 0.3


class _PacedTournament(TournamentRun):
    """Its players think until the faults are over. At full speed they would take a whole core."""

    def __init__(self, url, game, over):
        super().__init__(url, game, {})
        self._over = over

    async def _play_table(self, seat):
        send = seat.send

        async def send_after_thinking(command):
            await asyncio.sleep(0 if self._over.is_set() else THINK_SECONDS)
            await send(command)

        seat.send = send_after_thinking
        await super()._play_table(seat)


async def keep_holding(url, over):
    """Returns what went wrong. A forfeit counts as an error."""
    errors = []
    formats = cycle(("swiss", "consolation", "lives", "knockout", "groups", "round_robin"))
    while not over.is_set():
        report = await _PacedTournament(url, "tavla", over).play(next(formats), 5, None)
        if report.errors or not report.finished:
            errors.append(f"a tournament went wrong: {report}")
    return errors
