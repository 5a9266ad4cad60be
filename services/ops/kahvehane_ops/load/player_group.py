"""A group of players who sit down to one game after another."""

import asyncio
import random
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any

from kahvehane.client import Client, LiveTable, Ready, Refused
from kahvehane.config import installed
from kahvehane.plugins.cli import RandomPlayer, cli_parts
from kahvehane.table.state import Turn
from kahvehane_ops.load.statistics import LoadStatistics

_BETWEEN_ROUNDS = ("resting", "ended")


def random_player_of(game: str) -> RandomPlayer:
    part = cli_parts().get(game)
    if not (part and part.random_player):
        raise Refused("no_such_game", f"the package of {game} has no random player")
    return part.random_player


class PlayerGroup:
    """The clients that play at one table of a load run."""

    def __init__(
        self,
        clients: list[Client],
        game: str,
        think: float,
        statistics: LoadStatistics,
        records: Path | None,
        options: Mapping[str, Any],
    ) -> None:
        self._clients = clients
        self._game = installed.game(game)
        self._player = random_player_of(game)
        self._options = {**self._player.options, **options}
        self._think = think
        self._statistics = statistics
        self._records = records
        # First games start at a random age, so that they do not all end together.
        self._head_start = random.randrange(self._player.usual_turns)
        self.seated = asyncio.Event()
        self.warm = asyncio.Event()
        self.served = asyncio.Event()
        """Set whenever the group is not waiting for the server."""

    async def play_on(self) -> None:
        try:
            while not self._statistics.over:
                try:
                    await self._play_game()
                except (Refused, ConnectionError) as error:
                    self._statistics.errors[str(error)] += 1
                    self.seated.set()
                    await asyncio.sleep(1)
        finally:
            self.served.set()

    async def _play_game(self) -> None:
        host, *guests = self._clients
        table = await host.host(self._game.name, self._options)
        for guest in guests:
            await guest.join(table)
        async with AsyncExitStack() as sockets:
            seats = [await sockets.enter_async_context(c.connect(table, self._game)) for c in self._clients]
            await _all_see(seats, after_turn=0)
            self.seated.set()
            while turn := seats[0].table.turn:
                await self._pause()
                await self._play_turn(seats, turn)
        outcome = seats[0].table.outcome
        if not outcome or outcome.reason != "played":
            self._statistics.errors[f"a table ended by {outcome and outcome.reason}"] += 1
        elif self._statistics.measuring:
            if self._records:
                (self._records / f"{table}.json").write_bytes(await host.record(table))
            self._statistics.games_finished += 1

    async def _pause(self) -> None:
        if self._head_start and not self._statistics.begun.is_set():
            self._head_start -= 1
            return
        self.warm.set()
        self.served.set()
        await self._statistics.begun.wait()
        await asyncio.sleep(self._think * random.uniform(0.5, 1.5))
        if self._statistics.over:
            await asyncio.Future()  # until cancelled
        self.served.clear()

    async def _play_turn(self, seats: list[LiveTable[Any]], turn: Turn) -> None:
        mover = seats[turn.seat]
        sent = time.perf_counter()
        try:
            while mover.table.turn == turn:
                await mover.send(self._player.choose(mover.game, turn))
        except Refused:
            if not turn.forced:  # a forced turn may have played itself first
                raise
        await _all_see(seats, after_turn=turn.number)
        if self._statistics.measuring:
            self._statistics.latencies.append(time.perf_counter() - sent)


async def _all_see(seats: list[LiveTable[Any]], after_turn: int) -> None:
    """The next turn or the end. Nobody waits out a rest."""
    for seat in seats:
        await seat.until(lambda at=seat: at.table.turns > after_turn or at.table.phase in _BETWEEN_ROUNDS)  # type: ignore[misc]
    for seat in seats:
        if seat.table.phase == "resting":
            with suppress(Refused):  # the rest has run out
                await seat.send(Ready(seat.table.round))
    for seat in seats:
        await seat.until(lambda at=seat: at.table.turns > after_turn or at.table.outcome)  # type: ignore[misc]
