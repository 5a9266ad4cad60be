import asyncio

import aiohttp
import pytest

from kahvehane.client import Refused
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.people import PASSWORD, page, rewards_of, until_told, visit, waiting_on
from tests.support.playing import match_between
from tests.support.pure_table import refused
from tests.support.waiting import eventually


def seek(client, game, key="a", **options):
    return client.request("PUT", "/api/me/seek", {"id": key, "game": game, "options": options})


async def test_seekers_are_paired_by_game_and_length_on_any_number_of_lobbies(site, guest):
    clients = [await guest() for _ in range(8)]
    async with site.replica("lobby"):
        tables = await asyncio.gather(
            *(each.pair("tavla", {"length": 1 + 2 * (n % 2)}) for n, each in enumerate(clients))
        )

    assert sorted(map(tables.count, tables)) == [2] * 8
    for n, (client, table) in enumerate(zip(clients, tables, strict=True)):
        view = await client.view(table)
        assert (view.seat is not None, view.table.phase) == (True, "contributing")
        assert view.table.setup.options["length"] == 1 + 2 * (n % 2)


async def test_when_nobody_comes_tavla_offers_the_computer_and_a_stopped_search_pairs_nobody(players):
    async def nobody_came():
        return (await seek(players[0], "tavla", clock="5+5"))["nobody_came"]

    assert not await nobody_came()
    await eventually(nobody_came)
    await players[0].request("DELETE", "/api/me/seek")

    assert (await seek(players[1], "tavla", clock="5+5"))["table"] is None


@pytest.mark.parametrize("people", [1, 2])
async def test_when_too_few_come_an_okey_table_is_filled_with_bots(players, people):
    [table] = set(await asyncio.gather(*(each.pair("okey", {"points": 6}) for each in players[:people])))

    seats = (await players[0].view(table)).table.seats
    assert [seat.computer for seat in seats] == [False] * people + [True] * (4 - people)


async def test_people_racing_for_the_last_seat_through_two_lobbies_get_one_seat(site, guest):
    host, *racers = [await guest() for _ in range(5)]
    async with site.replica("lobby"):
        for _ in range(4):
            table = await host.host("tavla", listed=True)

            results = await asyncio.gather(*(each.join(table) for each in racers), return_exceptions=True)

            assert sorted(each.code if isinstance(each, Refused) else "sat" for each in results) == [
                "sat",
                *["table_full"] * 3,
            ]


async def test_a_challenge_keeps_its_seat_and_clears_itself_when_it_is_taken_up(members, guest):
    host, rival = members
    with refused("no_such_player"):
        await host.host("tavla", challenge="Hiç Kimse")
    table = await host.host("tavla", challenge=rival.name.upper())
    await until_told(rival, "challenge")
    for stranger in ((await guest()).join(table), (await guest()).decline(table)):
        with refused("not_invited"):
            await stranger

    [offered] = await eventually(lambda: waiting_on(rival))
    assert (offered.table, offered.seat) == (table, None)

    await rival.join(table)

    async with rival.connect(table, TAVLA):
        await until_told(rival)
    await until_told(host, "turn")
    assert (await eventually(lambda: waiting_on(host)))[0].seat == 0


@pytest.mark.parametrize("how", ["blocked", "erased"])
async def test_a_challenge_is_withdrawn_when_its_sender_is(members, how):
    host, rival = members
    table = await host.host("tavla", {"clock": "3d"}, challenge=rival.name)
    await until_told(rival, "challenge")

    if how == "blocked":
        await rival.request("PUT", f"/api/me/blocks/{host.id}")
    else:
        await host.request("POST", "/api/me/erasure", {"password": PASSWORD})

    await until_told(rival)
    assert (await rival.view(table)).table.outcome.reason == "cancelled"


async def test_a_second_search_ends_the_first(players):
    for key in "ab":
        await seek(players[0], "tavla", key, clock="10+10")

    with refused("seek_replaced"):
        await seek(players[0], "tavla", "a", clock="10+10")


async def test_a_declined_challenge_closes_its_table_and_the_challenger_is_told(members):
    host, rival = members
    table = await host.host("tavla", challenge=rival.name)

    await rival.decline(table)

    await until_told(host, "unplayed")
    await until_told(rival)
    assert (await host.view(table)).table.outcome.reason == "declined"


async def test_the_news_socket_tells_of_a_new_open_table(site, players):
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{site.url}/api/news?open_tables") as socket:
        await socket.receive_json(timeout=30)  # one comes on connecting
        table = await players[0].host("tavla", listed=True)
        listed = []
        while table not in listed:
            assert await socket.receive_json(timeout=30) == {"type": "open_tables"}
            listed = [each.table for each in await players[1].open_tables()]


async def test_a_private_table_is_named_to_nobody_else_and_a_listed_one_can_be_watched(site, members, guest):
    stranger = await guest()
    async with match_between(*members) as seats:
        private, public = seats[0].table.id, await members[0].host("tavla", listed=True)
        await members[1].join(public)
        await asyncio.gather(*(visit(each, public) for each in members))

        async def on_show():
            return public in await page(site, "/lists", stranger)

        await eventually(on_show)
        assert private not in await page(site, "/lists", stranger)
        await seats[0].send(ResignMatch())
    await rewards_of(stranger, private)

    theirs = f"/api/players/{members[0].id}"
    for path in (
        "/",
        "/api/watch",
        "/api/tables",
        "/board",
        "/inbox",
        f"/p/{members[0].id}",
        f"{theirs}/matches",
        f"{theirs}/profile",
    ):
        assert private not in await page(site, path, stranger), path
    assert private in await page(site, f"{theirs}/matches", members[1])
