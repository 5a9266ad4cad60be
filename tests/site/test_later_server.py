"""The Python client, and today's services, against what a later release might say and store."""

import asyncio
import json
import secrets
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from msgspec import Raw
from msgspec.structs import replace

from kahvehane.client import Client, Refused
from kahvehane.contracts import Nothing
from kahvehane.log.commit import NewerFormat
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Unavailable
from kahvehane.messaging.calls import Call
from kahvehane.runtime.answering import answer
from kahvehane.table.ids import TableId
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.people import rewards_of, until_told
from tests.support.playing import play_turn
from tests.support.release import plain
from tests.support.waiting import eventually


def as_a_later_release(text):
    """It has a new reason for endings, and a new event in the place of `played`."""
    return text.replace('"resigned"', '"adjudicated"').replace(
        '"events":[{"type":"played"', '"events":[{"type":"moved"'
    )


@asynccontextmanager
async def later_gateway(site):
    """The real site, behind a relay that changes what it says and adds a new type of frame."""

    async def relay(request):
        url, headers = site.url + request.path_qs, {"Authorization": request.headers["Authorization"]}
        if "Upgrade" not in request.headers:
            async with http.get(url, headers=headers) as response:
                return web.json_response(
                    text=as_a_later_release(await response.text()), status=response.status
                )
        await (near := web.WebSocketResponse()).prepare(request)
        async with http.ws_connect(url, headers=headers) as far:
            downwards = asyncio.create_task(pass_down(far, near))
            async for message in near:
                await far.send_str(message.data)
            downwards.cancel()
        return near

    async def pass_down(far, near):
        async for message in far:
            await near.send_json({"type": "applause", "version": 10**6})
            await near.send_str(as_a_later_release(message.data))

    app = web.Application()
    app.router.add_get("/{path:.*}", relay)
    async with aiohttp.ClientSession() as http, TestServer(app) as server:
        yield str(server.make_url(""))


async def test_the_client_skips_what_it_does_not_know_and_keeps_the_right_state(site, players, seats):
    table = seats[0].table.id
    async with (
        later_gateway(site) as url,
        Client(url, players[0].token) as client,
        client.connect(table, TAVLA) as seat,
    ):
        for _ in range(2):
            await play_turn(seats)
        await seat.until(lambda: seat.version == seats[0].version)
        assert (seat.table, seat.game) == (seats[0].table, seats[0].game)

        await seat.send(ResignMatch())

        assert (await seat.my_turn(), seat.table.outcome.reason) == (None, "adjudicated")
        assert (await client.view(table)).table.outcome == seat.table.outcome

        async def listed_outcome():
            return [each.outcome for each in (await client.my_tables()).tables if each.outcome]

        assert await eventually(listed_outcome) == [seat.table.outcome]


async def test_a_replica_that_is_too_old_leaves_a_call_to_an_upgraded_one(site):
    call, asked = Call(f"test.{secrets.token_hex(4)}", Nothing, str), []

    async def replicas(_):
        asked.append("old" if len(asked) < 3 else "upgraded")
        if asked[-1] == "old":
            raise NewerFormat
        return "done"

    async with site.bus() as bus:

        async def receive(message):
            await answer(call, bus, message, handler)

        await bus.connection.subscribe(call.subject, cb=receive)
        handler = replicas
        assert (await call.ask(bus, Nothing()), asked[:4]) == ("done", ["old", "old", "old", "upgraded"])

        handler = lambda _: raising(NewerFormat)  # noqa: E731
        with pytest.raises(Unavailable):
            await call.ask(bus, Nothing(), max_wait=0.5)

        handler = lambda _: raising(ZeroDivisionError)  # noqa: E731
        with pytest.raises(Refused, match="internal"):
            await call.ask(bus, Nothing())


async def raising(kind):
    raise kind


@pytest.mark.parametrize(
    "snapshot",
    [lambda _: {"cracked": True}, lambda stored: stored | {"version": [99, 99], "state": {"length": 1}}],
    ids=["damaged", "of another version"],
)
async def test_a_snapshot_that_cannot_be_read_is_folded_again(site, players, seats, snapshot):
    await play_turn(seats)
    table = seats[0].table.id
    before = await players[0].view(table)
    async with site.bus() as bus:
        log = TableLog(bus)
        sequence, last = await log.head(TableId.parse(table))
        unreadable = Raw(json.dumps(snapshot(plain(await log.snapshot_at(TAVLA, last)))))
        empty = replace(last, version=last.version + 1, events=(), cause=None, snapshot=unreadable)
        await log.append(TableId.parse(table), empty, sequence)

    assert await players[0].view(table) == replace(before, version=empty.version)
    await eventually(lambda: site.caught_up("projections"))
    await play_turn(seats)
    await seats[0].send(ResignMatch())
    await until_told(players[0], "lost")
    assert (await rewards_of(players[0], table)).why == "guest"
