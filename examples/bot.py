"""A bot that accepts every challenge to tavla: KAHVEHANE_TOKEN=… python bot.py https://example.org"""

import asyncio
import os
import sys
from contextlib import suppress

from kahvehane.client import Client, Refused
from kahvehane_tavla.rules import TAVLA, Board, Play, plays

BAR = 24


def worth(board: Board) -> int:
    """It likes to hit and to hold points, and dislikes lone checkers."""
    points = board.mover[:BAR]
    return 3 * board.opponent[BAR] + sum(count >= 2 for count in points) - 2 * points.count(1)


async def play(client: Client, table: str) -> None:
    async with client.connect(table, TAVLA) as seat:
        while turn := await seat.my_turn():
            assert seat.game.dice
            choices = plays(seat.game.board(turn.seat), seat.game.dice)
            moves = choices[max(choices, key=worth)] if choices else ()
            with suppress(Refused):  # the opponent has just resigned, or the clock has run out
                await seat.send(Play(moves, turn=turn.number))
    print("finished", table, flush=True)


async def main(url: str, token: str) -> None:
    async with Client(url, token) as client, asyncio.TaskGroup() as matches:
        me = await client.become_bot()
        print(me.name, "is waiting for challenges", flush=True)
        async for kind, table in client.table_news():
            with suppress(Refused):  # the challenger has changed their mind
                if kind == "challenge" and table.game == TAVLA.name:
                    await client.join(table.table)
                elif kind == "challenge":
                    await client.decline(table.table)
                elif table.game == TAVLA.name:
                    matches.create_task(play(client, table.table))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], os.environ["KAHVEHANE_TOKEN"]))
