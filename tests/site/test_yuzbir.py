import asyncio
import json

import pytest

from kahvehane.client import Start
from kahvehane_audit import verify
from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.yuzbir import YUZBIR, Leave
from tests.support.okey import seated
from tests.support.people import rewards_of
from tests.support.snapshots import assert_snapshots_are_the_fold
from tests.support.waiting import eventually
from tests.support.yuzbir import play_as_orta


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
async def test_a_match_against_three_computers_leaves_a_sound_record(site, guest, level):
    person = await guest()
    table = await person.host("yuzbir", {"hands": 3, "katlamali": True}, against=level)
    async with seated([person], table, YUZBIR) as [seat]:
        await play_as_orta(seat)

    commits = await site.history(table)
    assert (seat.table.outcome.reason, len(seat.game.felt.sheet)) == ("played", 3)
    assert verify(await person.record(table)).fault is None
    assert_snapshots_are_the_fold(YUZBIR, commits)


async def test_partners_choose_places_share_a_rank_and_stay_partners_in_a_rematch(member):
    host, friend, *rivals = people = [await member() for _ in range(4)]
    table = await host.host("yuzbir", {"partners": True})
    await friend.join(table)
    async with friend.connect(table, YUZBIR) as early:
        await friend.choose_place(table, 2)
        async with seated([host, *rivals], table, YUZBIR) as others:
            await early.until(lambda: early.table.round)
            dealt = early.game.rack
            await asyncio.gather(*map(play_as_orta, [early, *others]))

    record = await friend.record(table)
    ranks = {share.player: share.rank for share in (await rewards_of(host, table)).shares}
    assert (early.seat, list(dealt)) == (2, json.loads(record)["fairness"]["deals"][0]["racks"][2])
    assert (verify(record).fault, ranks[host.id], ranks[rivals[0].id]) == (
        None,
        ranks[friend.id],
        ranks[rivals[1].id],
    )

    async def listed_seat():
        return [
            each.seat for each in (await friend.my_tables()).tables if each.table == table and each.outcome
        ]

    assert await eventually(listed_seat) == [2]
    again = [await each.rematch(table) for each in reversed(people)]
    seats = [seat.player for seat in (await host.view(again[0])).table.seats]
    assert seats == [each.id for each in (rivals[1], host, rivals[0], friend)]


@pytest.mark.parametrize("game", [OKEY, YUZBIR], ids=["okey", "yuzbir"])
async def test_two_friends_play_the_computer_as_partners_and_it_stands_in_for_them(players, game):
    host, friend = players
    table = await host.host(game.name, {"partners": True})
    await friend.choose_place(table, 2)
    async with host.connect(table, game, contribute=False) as waiting:
        await waiting.send(Start())
    async with seated(players, table, game) as seats:
        for seat in seats:
            await seat.send(Leave())
        await seat.until(lambda: seat.table.seed)

    ranks = seat.table.outcome.ranks
    assert [each.computer for each in seat.table.seats] == [False, True, False, True]
    assert (seat.table.outcome.reason, ranks[:2]) == ("played", ranks[2:])
    assert verify(await host.record(table)).fault is None
