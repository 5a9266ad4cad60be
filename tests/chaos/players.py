"""A table's people, who play match after match through the public client and keep a history."""

import asyncio
from contextlib import AsyncExitStack, suppress
from itertools import count

from kahvehane.client import Ready, Refused, Start
from kahvehane.config import installed
from kahvehane_okey.rules import Finish, Leave, finishing_discards
from kahvehane_ops.load.player_group import random_player_of
from kahvehane_tavla.rules import ResignMatch
from tests.chaos.history import Acknowledged, Seen

THINK_SECONDS = 2
# The game, how many people, and the computer's level if they play it alone.
KINDS = [
    *[("tavla", 2, None)] * 3,
    ("backgammon", 2, None),
    ("tavla", 1, "medium"),
    ("backgammon", 1, "medium"),
    ("okey", 4, None),
    ("yuzbir", 4, None),
    ("okey", 3, None),
    ("yuzbir", 3, None),
]


class Party:
    def __init__(self, kind, people, history, chance, over):
        self._game, self._against = installed.game(kind[0]), kind[2]
        self._people, self._history, self._chance, self._over = people, history, chance, over
        self._is_for_two = kind[0] in ("tavla", "backgammon")
        self.seated = asyncio.Event()

    async def play_on(self):
        for n in count():
            try:
                # First games are cut short at random, so that tables end and open all through the run.
                await self._play_table(give_up_at=None if n else self._chance.randrange(5, 80))
            except (Refused, ConnectionError) as error:
                self._history.errors.append(str(error))
                self.seated.set()
                await asyncio.sleep(1)
            if self._over.is_set():
                return

    async def _play_table(self, give_up_at):
        host, *guests = self._people
        with self._history.waiting():
            table = await host.host(
                self._game.name, random_player_of(self._game.name).options, against=self._against
            )
            known = self._history.tables[table]
            for guest in guests:
                await guest.join(table)
        async with AsyncExitStack() as sockets:
            seats = [
                await sockets.enter_async_context(each.connect(table, self._game)) for each in self._people
            ]
            if seats[0].table.phase == "waiting":
                await seats[0].send(Start())
            await _all_see(seats, 1)
            self.seated.set()
            while turn := seats[0].table.turn:
                known.seen += [Seen(each.version, each.seat, each.game) for each in seats]
                if self._over.is_set() or (self._is_for_two and turn.number >= (give_up_at or 10**9)):
                    await self._leave(seats)
                    break
                await asyncio.sleep(0 if turn.forced else THINK_SECONDS * self._chance.uniform(0.5, 1.5))
                with self._history.waiting():
                    await self._take_turn(seats, turn, known)

    async def _take_turn(self, seats, turn, known):
        mover = seats[turn.seat]
        while mover.table.turn == turn:
            command = random_player_of(self._game.name).choose(mover.game, turn)
            if isinstance(command, Finish):  # name the tile, so that the log can be held to it
                command = Finish(
                    min(finishing_discards(mover.game.felt.indicator, mover.game.rack)), turn=turn.number
                )
            try:
                await mover.send(command)
            except Refused:
                if not turn.forced:  # a forced turn may have played itself first
                    raise
                break
            known.acknowledged.append(Acknowledged(mover.seat, command))
        await _all_see(seats, turn.number + 1)

    async def _leave(self, seats):
        for seat in seats[: 1 if self._is_for_two else 4]:
            with suppress(Refused):  # a bot finished first
                await seat.send(ResignMatch() if self._is_for_two else Leave())


async def _all_see(seats, turn):
    """That turn or a later one, which is a person's, or the end."""
    await asyncio.gather(*(_see(seat, turn) for seat in seats))


async def _see(seat, turn):
    """It skips the rest between two games, which would count as a wait for the site."""

    def is_there():
        table = seat.table
        return table.outcome or (table.turns >= turn and table.turn and not table.awaits_computer)

    def may_skip_a_rest():
        return seat.table.phase == "resting" and seat.seat not in seat.table.ready

    while not is_there():
        if may_skip_a_rest():
            with suppress(Refused):  # the rest has run out
                await seat.send(Ready(seat.table.round))
        await seat.until(lambda: is_there() or may_skip_a_rest())
