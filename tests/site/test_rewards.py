import asyncio
import random
import secrets
from datetime import datetime

from kahvehane.config.settings import Settings
from kahvehane.log.commit import milestones
from kahvehane.log.consumer import Delivery
from kahvehane_projections.rewards.ledger import Ledger
from kahvehane_projections.rewards.queries import RewardQueries
from kahvehane_projections.rewards.result_publisher import ResultPublisher
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.people import PASSWORD, SUFFIXES, page, rewards_of
from tests.support.planting import plant
from tests.support.playing import a_play, match_between
from tests.support.positions import position
from tests.support.results import append, result


def at(moment):
    return int(1000 * datetime.fromisoformat(moment).timestamp())


async def career(client, player, game="tavla"):
    careers = (await client.request("GET", f"/api/players/{player}/profile"))["careers"]
    return next(each for each in careers if each["game"] == game)


async def test_a_mars_moves_elo_cekirdek_the_profile_and_the_board_once(site, members):
    winner, loser = members
    async with match_between(winner, loser, length=1) as seats:
        table = seats[0].table.id
        await plant(site, table, 0, dice=(2, 1), sides=position("point 1 19\nwhite 1 .\nblack . 15"))
        async with winner.connect(table, TAVLA) as seat:
            await seat.send(a_play(seat))
    await rewards_of(winner, table)

    async with site.bus() as bus:
        deliveries = [Delivery(each, milestones(each)) for each in await site.history(table)]
        await ResultPublisher(bus, Settings(reward_win=99)).follow(deliveries * 2)
    await append(site, winner, [result(friendly=True)])  # whatever came before it has now been folded

    rewards = await winner.rewards(table)
    assert [(each.rating, each.change, each.cekirdek) for each in rewards.shares] == [
        (1520, 20, 10),
        (1480, -20, 2),
    ]
    theirs = await career(loser, winner.id)
    assert theirs["standing"] == {"rating": 1520, "wins": 1, "losses": 0, "feats": 1, "cekirdek": 10}
    assert theirs["against_me"] == [1, 0]
    week = theirs["weeks"][0][0]
    assert (await loser.request("GET", f"/api/boards/tavla?week={week}"))["mine"]["cekirdek"] == 2
    assert winner.name in await page(site, f"/board/tavla?week={week}")


async def test_a_guests_match_does_not_count_even_if_they_register_while_it_is_played(site, member, guest):
    visitor = await guest()
    async with match_between(await member(), visitor) as seats:
        await seats[0].until(lambda: seats[0].time.time > seats[0].table.began + 2000)
        await visitor.register(f"Geç {next(SUFFIXES)}", PASSWORD)
        await seats[0].send(ResignMatch())

    assert (await rewards_of(visitor, seats[0].table.id)).why == "guest"
    assert (await career(visitor, visitor.id))["standing"]["rating"] == 1500


async def test_a_match_either_side_of_monday_in_istanbul_lands_in_its_own_week(site, members):
    ids = [each.id for each in members]
    sunday, monday = at("2021-03-07T20:59:59.999Z"), at("2021-03-07T21:00:00Z")

    await append(site, members[0], [result((1, 2), ids, at=sunday), result((2, 1), ids, at=monday)])

    assert (await career(members[0], ids[0]))["weeks"] == [["2021-03-01", 10], ["2021-03-08", 2]]
    board = await members[0].request("GET", "/api/boards/tavla?week=2021-03-07")
    assert (board["week"], board["later"]) == ("2021-03-01", "2021-03-08")
    assert [(place["rank"], place["player"]) for place in board["places"]] == [(1, ids[0]), (2, ids[1])]


async def test_the_sixth_match_of_a_day_does_not_count_and_history_comes_in_pages(site, members):
    ids, day = [each.id for each in members], 24 * 3600 * 1000
    results = [
        result(players=ids[:: (-1) ** n], at=at("2020-01-06T09:00Z") + n // 7 * day) for n in range(21)
    ]

    rewards = await append(site, members[0], results)

    assert [each.why for each in rewards] == ([None] * 5 + ["daily_limit"] * 2) * 3
    pages = [await members[0].request("GET", f"/api/players/{ids[0]}/matches?offset={n}") for n in (0, 20)]
    assert [each["next_offset"] for each in pages] == [20, None]
    assert [match["table"] for each in pages for match in each["matches"]] == [
        each.table for each in results[::-1]
    ]


async def test_two_replicas_folding_at_once_count_each_result_once_and_as_the_site_did(
    site, players, monkeypatch
):
    people, chance = [secrets.token_hex(10) for _ in range(6)], random.Random(1)
    results = [result(chance.choice([(1, 2), (1, 3, 3, 2)]), chance.sample(people, 4)) for _ in range(60)]
    expected = await append(site, players[0], results)
    monkeypatch.setattr("kahvehane.log.results.READ_AT_ONCE", 7)

    async with site.bus() as bus, site.fresh_schema("projections") as store:
        await asyncio.gather(Ledger(store, bus).catch_up(), Ledger(store, bus).catch_up())

        assert [await RewardQueries(store).rewards(each.table) for each in results] == expected
        [(total,)] = await store.rows("SELECT sum(cekirdek) FROM standings WHERE player = ANY(%s)", people)
        assert total == sum(share.cekirdek for each in expected for share in each.shares)
