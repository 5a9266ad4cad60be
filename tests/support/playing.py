"""Playing on a real site, through the public client."""

import asyncio
import json
import secrets
from contextlib import asynccontextmanager

import aiohttp
from msgspec import to_builtins

from kahvehane.table.commands import Contribute
from kahvehane_tavla.cli.random_player import random_command, random_play
from kahvehane_tavla.rules import TAVLA
from kahvehane_tavla.rules.backgammon import CubeMatch


@asynccontextmanager
async def match_between(host, guest, game=TAVLA, **options):
    """Both seats of a match, at its first turn."""
    table = await host.host(game.name, options)
    async with host.connect(table, game, contribute=False) as white:
        await white.send(Contribute(secrets.token_hex(32)))
        await guest.join(table)
        async with guest.connect(table, game) as black:
            for seat in (white, black):
                await seat.until(lambda seat=seat: seat.table.round)
            yield white, black


def by_turn(seats):
    """The seat to move, then the other."""
    mover = seats[0].table.turn.seat
    return seats[mover], seats[1 - mover]


def a_play(seat):
    choose = random_command if isinstance(seat.game, CubeMatch) else random_play
    return choose(seat.game, seat.table.turn)


async def play_turn(seats):
    mover, other = by_turn(seats)
    await mover.send(a_play(mover))
    await other.until(lambda: other.version >= mover.version)


async def play_out(seats):
    async def play(seat):
        while await seat.my_turn():
            await seat.send(a_play(seat))
        await seat.until(lambda: seat.table.seed)

    await asyncio.gather(*map(play, seats))


class Wire:
    """A table's socket with no client in between."""

    def __init__(self, socket):
        self.socket = socket
        self.frames = []

    async def next(self, *types):
        async with asyncio.timeout(30):
            while True:
                self.frames.append(frame := json.loads(await self.socket.receive_str()))
                if frame["type"] in types:
                    return frame

    async def say(self, text):
        await self.socket.send_str(text)
        return await self.next("accepted", "refused")

    async def order(self, command, key=None):
        frame = {"type": "command", "id": key or secrets.token_hex(4), "command": to_builtins(command)}
        return await self.say(json.dumps(frame))


@asynccontextmanager
async def wire(site, table, client=None, **headers):
    if client:
        headers["Authorization"] = f"Bearer {client.token}"
    async with (
        aiohttp.ClientSession(headers=headers) as http,
        http.ws_connect(f"{site.url}/api/tables/{table}/socket") as socket,
    ):
        opened = Wire(socket)
        await opened.next("view")
        yield opened
