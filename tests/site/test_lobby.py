import asyncio

import aiohttp
import pytest

from kahvehane.client import Cancel, Client, Refused
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.playing import by_turn
from tests.support.pure_table import refused
from tests.support.waiting import eventually


async def listed(client):
    return {listing.table: listing for listing in await client.open_tables()}


async def test_a_guest_keeps_their_id_through_a_change_of_name(site, guest):
    client = await guest("  I\u0307smail \t Şahin ")
    assert (await client.me()).name == "İsmail Şahin"

    await client.rename("ı" * 24)

    async with Client(site.url, client.token) as again:
        assert (await again.me()).id == client.id
        assert (await again.player(client.id)).name == "ı" * 24


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("", "name_empty"),
        (" \u00a0 ", "name_empty"),
        ("\u3164", "name_unprintable"),
        ("a" * 25, "name_too_long"),
        ("a\x00b", "name_unprintable"),
        ("Ali\u202e", "name_unprintable"),
    ],
)
async def test_a_bad_name_is_refused_with_its_cause(guest, name, code):
    with refused(code):
        await guest(name)


async def test_only_listed_tables_are_on_offer_and_only_until_they_fill(players):
    host, other = players
    private = await host.host("tavla")
    table = await host.host("tavla", {"length": 3}, listed=True)

    async def offered():
        return (await listed(other)).get(table)

    listing = await eventually(offered)
    assert (listing.host.name, listing.free_seats) == ("Ayşe", 1)
    assert listing.options == {"length": 3, "clock": "standard"}
    assert private not in await listed(other)

    await other.join(table)

    async def withdrawn():
        return not await offered()

    await eventually(withdrawn)


async def test_a_repeated_open_yields_the_same_table(site, players):
    async def open_as(player):
        request = {"id": "same", "game": "tavla"}
        headers = {"Authorization": f"Bearer {player.token}"}
        async with aiohttp.request(
            "POST", f"{site.url}/api/tables", json=request, headers=headers
        ) as response:
            return (await response.json())["table"]["id"]

    tables = await asyncio.gather(*(open_as(players[0]) for _ in range(8)))

    assert len(set(tables)) == 1
    assert len(await site.history(tables[0])) == 1
    assert await open_as(players[1]) != tables[0]


async def test_five_tables_may_wait_and_closing_one_makes_room(guest):
    host = await guest()
    with refused("bad_options"):
        await host.host("tavla", {"length": 4})
    with refused("no_such_game"):
        await host.host("satranç")
    results = await asyncio.gather(*(host.host("tavla") for _ in range(8)), return_exceptions=True)
    tables = [result for result in results if isinstance(result, str)]
    assert [result.code for result in results if result not in tables] == ["too_many_tables"] * 3

    async with host.connect(tables[0], TAVLA) as seat:
        await seat.send(Cancel())

    async def opens():
        try:
            return await host.host("tavla")
        except Refused:
            return None

    assert await eventually(opens) not in tables


async def test_my_tables_say_whose_turn_it_is_and_how_it_ended(players, seats):
    mover, other = by_turn(seats)

    async def mine(seat, condition):
        return next(filter(condition, (await players[seat.seat].my_tables()).tables), None)

    waiting = await eventually(lambda: mine(mover, lambda table: table.begun and table.my_turn))
    assert (waiting.table, waiting.players) == (mover.table.id, [player.id for player in players])
    assert await mine(other, lambda table: table.begun and not table.my_turn)

    await mover.send(ResignMatch())

    ended = await eventually(lambda: mine(mover, lambda table: table.outcome))
    assert (ended.outcome, ended.my_turn) == (mover.table.outcome, False)


async def test_my_tables_come_in_pages(players):
    host, other = players
    tables = set()
    for _ in range(21):
        tables.add(table := await host.host("tavla"))
        await other.join(table)

    async def first_page():
        page = await other.my_tables()
        return page.next_offset and page

    first = await eventually(first_page)
    rest = await other.my_tables(first.next_offset)
    assert {each.table for each in first.tables + rest.tables} == tables
    assert (len(rest.tables), rest.next_offset) == (1, None)
