"""A program written against release 1, with its public names alone. It is run on that release's client."""

import asyncio
import random
import secrets
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import kahvehane
from kahvehane.client import Client
from kahvehane_audit import verify
from kahvehane_okey.rules import OKEY, Discard, Draw
from kahvehane_tavla.rules import TAVLA, Play, plays


async def play_tavla(client, table):
    async with client.connect(table, TAVLA) as seat:
        while turn := await seat.my_turn():
            choices = plays(seat.game.board(turn.seat), seat.game.dice)
            await seat.send(Play(random.choice([*choices.values()] or [()]), turn=turn.number))
        return seat.table.outcome


async def play_okey(client, table):
    async with client.connect(table, OKEY) as seat:
        while turn := await seat.my_turn():
            if not seat.game.felt.drawn:
                await seat.send(Draw(turn=turn.number))
                continue
            await seat.send(Discard(seat.game.rack[-1], turn=turn.number))
        return seat.table.outcome


async def main(url):
    async with AsyncExitStack() as stack:
        people = [await stack.enter_async_context(Client(url)) for _ in range(4)]
        for client in people:
            await client.enter("Eski")
        host = people[0]
        session = await host.register(f"Eski {secrets.token_hex(3)}", "eski bir parola")
        keys = (await host.request("GET", "/api/keys"))["keys"]
        print(Path(kahvehane.__file__).parents[1])
        for game, options, seats, play in (
            ("tavla", {"length": 1}, 2, play_tavla),
            ("okey", {}, 4, play_okey),
        ):
            table = await host.host(game, options, listed=True)
            await host.open_tables()
            for client in people[1:seats]:
                await client.join(table)
            outcome, *_ = await asyncio.gather(*(play(client, table) for client in people[:seats]))
            await host.say(table, "Eline sağlık")
            assert [line.text for line in await host.chat(table)] == ["Eline sağlık"]
            assert (await host.view(table)).table.outcome == outcome
            assert verify(await host.record(table), keys).fault is None
            await host.my_tables()
            await host.inbox()
            await host.rematch(table)
            print(outcome.reason)
        assert await host.player(session.player.id) == await host.me()


asyncio.run(main(sys.argv[1]))
