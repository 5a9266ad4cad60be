"""Asking the site about its players, and waiting for what follows the log."""

from itertools import count

import aiohttp

from kahvehane.client import Refused
from kahvehane_tavla.rules import TAVLA
from tests.support.playing import a_play
from tests.support.waiting import eventually

PASSWORD = "şeş beş düşeş"
SUFFIXES = count(1)


async def rewards_of(client, table):
    async def counted():
        try:
            return await client.rewards(table)
        except Refused as refused:
            if refused.code != "not_counted":
                raise

    return await eventually(counted)


async def told(client):
    """Each notice's kind, or for an ending its verdict."""
    return sorted(notice.verdict or notice.kind for notice in (await client.inbox()).notices)


async def until_told(client, *expected):
    async def is_so():
        return await told(client) == sorted(expected)

    await eventually(is_so)


async def waiting_on(client):
    return [each for each in (await client.my_tables()).tables if each.my_turn]


async def visit(client, table, move=False):
    """Come to a tavla table, contribute, perhaps move, and leave. Returns the table as it was left."""
    async with client.connect(table, TAVLA) as seat:
        await seat.until(lambda: seat.table.seats[seat.seat].contribution)
        if move:
            await seat.my_turn()
            await seat.send(a_play(seat))
        return seat.table


async def by_post(host, guest, clock="3d"):
    """A correspondence match, begun with the two never there together: its id, the mover and the other."""
    table = await host.host("tavla", {"length": 1, "clock": clock})
    await visit(host, table)
    await guest.join(table)
    mover = (await visit(guest, table)).turn.seat
    return table, (host, guest)[mover], (guest, host)[mover]


async def page(site, path, client=None):
    cookies = {"kahvehane_session": client.token} if client else {}
    async with aiohttp.request("GET", site.url + path, cookies=cookies) as response:
        return await response.text()
