"""A waiting table outlives an erased guest, for its sockets, its listing, the lists and the inboxes."""

import asyncio
import random

from kahvehane.contracts.referee import SeatRequest, referee_of
from kahvehane.log.commit import milestones
from kahvehane.log.consumer import Delivery
from kahvehane_audit import verify
from kahvehane_lobby.tables.states import TableStates
from kahvehane_okey.rules import OKEY, Leave
from kahvehane_projections.my_tables import TablesByPlayer
from tests.support.people import PASSWORD, until_told
from tests.support.waiting import eventually
from tests.support.waiting_table import WaitingTable


async def test_the_table_waits_on_and_is_played_by_whoever_takes_the_seat(guest):
    host, gone, stays, *newcomers = [await guest() for _ in range(5)]
    table = await host.host("okey", listed=True)
    await gone.join(table)
    await stays.join(table)

    async def lists(free, *people):
        offered = [each.free_seats for each in await host.open_tables() if each.table == table]
        mine = [each.players for each in (await host.my_tables()).tables]
        return (offered, mine) == ([free], [[each.id for each in people]])

    await eventually(lambda: lists(1, host, gone, stays))
    async with host.connect(table, OKEY) as first, stays.connect(table, OKEY) as moved:
        await gone.request("POST", "/api/me/erasure", {})

        await moved.until(lambda: moved.seat == 1)
        await eventually(lambda: lists(2, host, stays))
        for each in newcomers:
            await each.join(table)
        async with newcomers[0].connect(table, OKEY) as third, newcomers[1].connect(table, OKEY) as fourth:
            seats = [first, moved, third, fourth]
            await asyncio.gather(*(seat.until(lambda seat=seat: seat.table.round) for seat in seats))
            assert [seat.game.seat for seat in seats] == [0, 1, 2, 3]
            for seat in seats:
                await seat.send(Leave())
            await first.until(lambda: first.table.seed)

    assert verify(await host.record(table)).fault is None


async def test_the_others_who_were_challenged_play_without_an_erased_one(member):
    host, gone, stays = [await member() for _ in range(3)]
    table = await host.host("okey", invite=[gone.name, stays.name])
    await until_told(stays, "challenge")

    await gone.request("POST", "/api/me/erasure", {"password": PASSWORD})

    async def challenged():
        return [each.challenged for each in (await host.my_tables()).tables] == [[stays.id]]

    await eventually(challenged)
    await stays.join(table)
    seats = (await host.view(table)).table.seats
    assert [seat.player for seat in seats] == [host.id, stays.id, "computer-2", "computer-3"]


async def test_a_withdrawn_invitation_leaves_the_inbox(site, member):
    host, gone, stays = [await member() for _ in range(3)]
    table = await host.host("okey", invite=[gone.name, stays.name])
    await until_told(gone, "challenge")

    async with site.bus() as bus:
        await referee_of("okey").withdraw.ask(bus, SeatRequest(table, gone.id))

    await until_told(gone)
    await until_told(stays, "challenge")


def jumbled(commits, seed):
    """Each commit twice, in batches of any size."""
    chance = random.Random(seed)
    deliveries = [Delivery(each, milestones(each)) for each in chance.sample(commits * 2, 2 * len(commits))]
    size = chance.randint(1, 3)
    return [deliveries[start : start + size] for start in range(0, len(deliveries), size)]


async def test_neither_order_nor_repeats_change_who_is_listed_at_a_table(site):
    at = WaitingTable("ali", "veli", invited=("host", "ali", "veli", "can"))
    at.withdraw("ali")
    waiting = list(at.commits)
    at.sit("can")
    at.contribute("host", "veli", "can")
    closed = WaitingTable("ali", "veli", invited=("host", "ali", "veli", "can"))
    closed.withdraw("ali")
    closed.withdraw("host")
    stages = [
        (waiting, {"host": 0, "veli": 1, "can": None}),
        (at.commits, {"host": 0, "veli": 1, "can": 2, "computer-3": 3}),
        (closed.commits, {"host": 0, "veli": 1, "can": None}),
    ]

    async with site.fresh_schema("projections") as store:
        for commits, seats in stages:
            for seed in range(12):
                await store.rows("TRUNCATE tables, seats")
                for batch in jumbled(commits, seed):
                    await TablesByPlayer(store).follow(batch)

                assert dict(await store.rows("SELECT player, seat FROM seats")) == seats


async def test_neither_order_nor_repeats_change_the_count_of_free_seats(site):
    at = WaitingTable("ali", "veli")
    at.withdraw("ali")
    at.withdraw("veli")
    at.sit("can")

    async with site.fresh_schema("lobby") as store:
        for seed in range(12):
            await store.rows("DELETE FROM table_states")
            for batch in jumbled(at.commits, seed):
                await TableStates(store).follow(batch)

            assert await store.rows("SELECT free_seats FROM table_states") == [(2,)]
