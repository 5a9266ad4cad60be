"""A private table's id goes only to its players, and they are shown who watches."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
import pytest
from msgspec.structs import replace

from kahvehane.api.frames import MAX_NAMED_SPECTATORS
from kahvehane.client import Client
from kahvehane.contracts.referee import OfferRematch, referee_of
from kahvehane.log.snapshot import checkpoint_of, read_snapshot
from kahvehane.log.tables import TableLog
from kahvehane.table.commands import Cancel, Start
from kahvehane.table.draft import Draft
from kahvehane.table.events import Ended, Outcome
from kahvehane.table.ids import TableId
from kahvehane.table.timing import Moment
from kahvehane_okey.rules import OKEY
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.community import befriend
from tests.support.people import page
from tests.support.playing import Wire, match_between, play_turn, wire
from tests.support.pure_table import refused
from tests.support.waiting import eventually


@asynccontextmanager
async def socket_at(url, table, client=None):
    """One that asks to be shown the spectators."""
    headers = {"Authorization": f"Bearer {client.token}"} if client else {}
    async with (
        aiohttp.ClientSession(url, headers=headers) as http,
        http.ws_connect(f"/api/tables/{table}/socket?spectators") as socket,
    ):
        opened = Wire(socket)
        await opened.next("view")
        yield opened


async def until_shown(player, names, more=0, strangers=0):
    async with asyncio.timeout(30):
        while True:
            frame = await player.next("spectators")
            shown = [each["name"] for each in frame["players"]], frame["more"], frame["strangers"]
            if shown == (names, more, strangers):
                return frame


def types_of(socket):
    return {frame["type"] for frame in socket.frames}


async def test_a_friend_sees_playing_and_no_link(site, members, guest):
    ayse, mehmet = members
    await befriend(ayse, mehmet)

    async with aiohttp.ClientSession(site.url) as http, match_between(mehmet, await guest()) as seats:
        news = Wire(
            await http.ws_connect("/api/news?friends", headers={"Authorization": f"Bearer {ayse.token}"})
        )
        async with asyncio.timeout(30):
            while not (frame := await news.next("friends"))["playing"]:
                pass
        [friend] = (await ayse.request("GET", "/api/me/friends"))["friends"]
        pages = [await page(site, path, ayse) for path in ("/", "/friends")]
        profile = await page(site, f"/p/{mehmet.id}", ayse)

    assert (frame["online"], frame["playing"]) == ({mehmet.id: None}, [mehmet.id])
    assert (friend["online"], friend["playing"], friend["table"]) == (True, True, None)
    assert all("<small>oynuyor</small>" in each for each in pages)
    assert seats[0].table.id not in "".join([*pages, profile, json.dumps(news.frames)])


@pytest.mark.parametrize("listed", [False, True], ids=["private", "listed"])
async def test_a_spectator_is_given_the_rematch_only_of_a_listed_table(site, players, guest, listed):
    ayse, mehmet = players
    spectator = await guest()
    table = await ayse.host("tavla", listed=listed)
    await mehmet.join(table)

    async with ayse.connect(table, TAVLA) as white, mehmet.connect(table, TAVLA) as black:
        await white.until(lambda: white.table.round)
        async with wire(site, table, spectator) as watching:
            await white.send(ResignMatch())
            rematch = await ayse.rematch(table)
            await black.until(lambda: black.table.rematch)
            while (await watching.next("commit"))["version"] < black.version:
                pass

    told = [
        watching.frames,
        await spectator.request("GET", f"/api/tables/{table}"),
        await spectator.request("POST", f"/api/tables/{table}/decline"),
    ]
    assert black.table.rematch.table == rematch
    assert [rematch in json.dumps(each) for each in told] == [listed] * 3
    assert rematch.encode() not in await spectator.record(table)


async def test_players_are_shown_who_watches_through_any_gateway(site, players, seats, guest):
    table = seats[0].table.id
    can, ece = await guest("Can"), await guest("Ece")

    async with socket_at(site.url, table, players[0]) as ayse, wire(site, table, players[1]) as not_asking:
        await until_shown(ayse, [])
        async with socket_at(site.url, table, ece) as watching:
            await until_shown(ayse, ["Ece"])
            async with (
                site.second_gateway() as url,
                socket_at(url, table, can),
                socket_at(url, table, ece),
                socket_at(url, table),
                socket_at(site.url, table),
                Client(url, players[1].token) as there,
            ):
                frame = await until_shown(ayse, ["Can", "Ece"], strangers=2)

                async def agrees():
                    return await there.request("GET", f"/api/tables/{table}/spectators") == frame

                await eventually(agrees)
            await until_shown(ayse, ["Ece"])
            await play_turn(seats)
            for each in (watching, not_asking):
                await each.next("commit")
                assert "spectators" not in types_of(each)
        await until_shown(ayse, [])


async def test_the_names_have_a_limit_and_the_rest_are_counted(site, players, seats, guest):
    table = seats[0].table.id
    names = [f"Seyirci {n:02}" for n in range(MAX_NAMED_SPECTATORS + 2)]

    async with socket_at(site.url, table, players[0]) as ayse, AsyncExitStack() as crowd:
        for name in reversed(names):
            await crowd.enter_async_context(wire(site, table, await guest(name)))

        await until_shown(ayse, names[:MAX_NAMED_SPECTATORS], more=2)


async def test_a_spectator_who_sits_down_is_one_no_longer(site, players):
    ayse, mehmet = players
    table = await ayse.host("okey")

    async with socket_at(site.url, table, ayse) as host, socket_at(site.url, table, mehmet) as comer:
        await until_shown(host, ["Mehmet"])
        await mehmet.join(table)
        await comer.socket.send_json({"type": "sync"})

        await until_shown(host, [])
        await until_shown(comer, [])


async def test_only_a_private_tables_players_may_ask(players):
    ayse, mehmet = players
    private, listed = await ayse.host("tavla"), await ayse.host("tavla", listed=True)

    with refused("not_seated"):
        await mehmet.request("GET", f"/api/tables/{private}/spectators")
    with refused("not_found"):
        await ayse.request("GET", f"/api/tables/{listed}/spectators")


async def test_the_spectators_of_a_gateway_that_falls_silent_are_dropped(site, players, seats):
    table = seats[0].table.id

    async with socket_at(site.url, table, players[0]) as ayse, site.bus() as bus:
        await bus.publish("spectators", json.dumps(["its last report", [[table, [], [], 3]]]).encode())

        await until_shown(ayse, [], strangers=3)
        await until_shown(ayse, [])


async def test_a_later_rematch_is_not_offered_to_one_whom_it_leaves_out(site, guest):
    host, friend, left_out, fourth = [await guest() for _ in range(4)]

    async def as_host(table, *commands):
        async with host.connect(table, OKEY, contribute=False) as seat:
            for command in commands:
                await seat.send(command)

    first = await host.host("okey")
    for each in (friend, left_out, fourth):
        await each.join(first)
    await as_host(first, Cancel())
    second = await host.rematch(first)
    await friend.join(second)
    await as_host(second, Start(), Cancel())
    third = await host.rematch(second)

    with refused("not_invited"):
        await left_out.rematch(first)

    assert await friend.rematch(first) == third
    assert (await left_out.view(first)).table.rematch.table == second


async def test_an_offer_waits_for_the_reveal_and_so_stays_out_of_the_record(site, players):
    table = await players[0].host("tavla")
    async with site.bus() as bus:
        log = TableLog(bus)
        sequence, last = await log.head(TableId.parse(table))
        snapshot = read_snapshot(TAVLA, last)
        ending = Draft(TAVLA, snapshot.table, snapshot.state, Moment(last.time))
        ending.add([Ended(Outcome("cancelled"))])
        unrevealed = replace(checkpoint_of(ending, last.version + 1, last.at, {}), wake=None)
        await log.append(TableId.parse(table), unrevealed, after=sequence)

        await referee_of("tavla").offer_rematch.ask(bus, OfferRematch(table, players[0].id, "the next table"))

    assert (await players[0].view(table)).table.rematch.table == "the next table"
    assert b"the next table" not in await players[1].record(table)
