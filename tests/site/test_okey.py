import asyncio
import json
import random
import re

import aiohttp
import pytest
from msgspec.structs import replace

from kahvehane.client import Return, Start
from kahvehane_dice.rules import draw
from kahvehane_okey.rules import OKEY, Discard, Draw, Finish, Leave, Show
from kahvehane_okey.rules.deal import SHUFFLE_BOUNDS, deal
from tests.support.okey import PAIRS, holding, plain_step, play_plainly, seated
from tests.support.planting import rewrite
from tests.support.playing import wire
from tests.support.snapshots import assert_snapshots_are_the_fold
from tests.support.waiting import eventually


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
async def test_a_match_against_three_computers_leaves_a_record_of_every_deal(site, guest, level):
    person = await guest()
    table = await person.host("okey", {"points": 6}, against=level)
    async with seated([person], table) as [seat]:
        await play_plainly(seat)

    fairness = json.loads(await person.record(table))["fairness"]
    terms = bytes.fromhex(fairness["seed"]), table, fairness["contributions"]
    assert (table.split("-")[2], fairness["contributions"][1:]) == ("practice", ["", "", ""])
    assert len(fairness["deals"]) == seat.table.round
    for hand, listed in enumerate(fairness["deals"]):
        first = (draw(*terms, "first", [4])[0] + hand) % 4
        indicator, racks, _ = deal(draw(*terms, f"deal:{hand}", SHUFFLE_BOUNDS), first)
        assert listed == {"first": first, "indicator": indicator, "racks": list(map(list, racks))}
    commits = await site.history(table)
    assert_snapshots_are_the_fold(OKEY, commits)
    assert (await person.view(await person.rematch(table))).table.setup == seat.table.setup


async def test_two_friends_and_two_computers_play_and_play_again(players):
    host, friend = players
    table = await host.host("okey")
    await friend.join(table)
    async with host.connect(table, OKEY, contribute=False) as waiting:
        await waiting.send(Start())
    async with seated(players, table) as seats:
        await asyncio.gather(*map(play_plainly, seats))

    again = [await player.rematch(table) for player in players]

    assert [seat.computer for seat in (await host.view(again[0])).table.seats] == [False, False, True, True]


async def test_a_bot_holds_a_seat_until_its_owner_returns(site, guest):
    people = [await guest() for _ in range(4)]
    table = await people[0].host("okey")
    unfinished = f"{PAIRS} k7".replace("r5 r5", "r7 b2")
    async with seated(people, table):
        await rewrite(site, table, lambda state: holding(state, unfinished), seat=0)

    async with people[0].connect(table, OKEY) as absent:
        await absent.send(Leave())
        await absent.until(lambda: absent.game.felt.discards[0])
        assert absent.table.seats[0].absent

        await absent.send(Return())
        assert not absent.table.seats[0].absent


def reshuffled(state, watcher, chance):
    """Every tile that the watcher cannot see changes places."""
    hidden = [tile for seat, rack in enumerate(state.racks) if seat != watcher for tile in rack] + list(
        state.pile
    )
    chance.shuffle(hidden)
    racks = [
        rack if seat == watcher else tuple(hidden.pop() for _ in rack)
        for seat, rack in enumerate(state.racks)
    ]
    return replace(state, racks=tuple(racks), pile=tuple(hidden))


async def all_that_can_be_asked(site, table, client, turn):
    answers = []
    async with wire(site, table, client) as socket:
        answers.append(socket.frames[-1])
        for command in (
            Draw(turn=turn, step=1),
            Discard("r0", turn=turn),
            Finish("r0", turn=turn),
            Show(round=1),
        ):
            answers.append(await socket.order(command, key="same"))
    paths = ["GET /t/{}", "GET /api/tables/{}", "GET /api/tables/{}/record", "POST /api/tables/{}/seat"]
    for line in [*paths, "POST /api/tables/{}/rematch", "GET /api/me/tables", "GET /lists"]:
        method, path = line.format(table).split()
        headers = {"Authorization": f"Bearer {client.token}"}
        async with aiohttp.request(method, site.url + path, headers=headers) as response:
            text = (await response.text()).rpartition('id="my-tables"')[2]  # not other tests' open tables
            answers.append((response.status, re.sub(r"\d+ \w+ önce", "", text)))
    return answers


@pytest.mark.parametrize("watcher", [0, 2, None])
async def test_no_route_view_or_refusal_depends_on_hidden_tiles(site, guest, watcher):
    people, chance = [await guest() for _ in range(5)], random.Random(watcher or 0)
    table = await people[0].host("okey")
    async with seated(people[:4], table) as seats:
        while (turn := seats[0].table.turn).number < 5 or turn.seat != 0:
            mover = seats[turn.seat]
            await mover.send(plain_step(mover.game, turn))
            for seat in seats:
                await seat.until(lambda seat=seat, mover=mover: seat.version == mover.version)
    client = people[4 if watcher is None else watcher]

    await eventually(lambda: site.caught_up("projections"))
    before = await all_that_can_be_asked(site, table, client, turn.number)
    neighbour = await people[1].view(table)

    await rewrite(site, table, lambda state: reshuffled(state, watcher, chance))

    assert await people[1].view(table) != neighbour
    assert await all_that_can_be_asked(site, table, client, turn.number) == before
