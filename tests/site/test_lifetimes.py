"""Each kind of row is kept for its stated lifetime, and no longer."""

import asyncio
import os
from datetime import timedelta
from functools import partial

import pytest
from msgspec.structs import replace

from kahvehane.client import Refused
from kahvehane.config.settings import Settings
from kahvehane.log.commit import milestones
from kahvehane.log.consumer import Delivery
from kahvehane_bots.coaches import Coaches
from kahvehane_bots.reviews import MAX_TRIES, ReviewQueue, ReviewWorkers
from kahvehane_clock.wakeups import Wakeups
from kahvehane_lobby.pruning import prune
from kahvehane_notify.notice_writer import NoticeWriter
from kahvehane_tavla.bot.strategy import TavlaStrategy
from kahvehane_tavla.rules import ResignMatch
from tests.support.playing import play_turn
from tests.support.waiting import eventually

DAY = 24 * 3600 * 1000


@pytest.fixture
async def lobby(site):
    async with site.schema("lobby") as store:
        yield store


async def stay_away(lobby, player, days):
    away = timedelta(days=days)
    await lobby.rows("UPDATE players SET created_at = created_at - %s WHERE id = %s", away, player.id)
    await lobby.rows("UPDATE sessions SET used_at = used_at - %s WHERE player = %s", away, player.id)


async def prune_lobby(site, lobby):
    async with site.bus() as bus:
        await prune(lobby, bus, Settings())


async def test_a_session_ends_a_year_after_its_last_use_and_an_api_token_never(site, lobby, member):
    gone, almost, regular = await member(), await member(), await member()
    token = (await gone.request("POST", "/api/me/tokens", {"label": "betik"}))["token"]
    await stay_away(lobby, gone, 366)
    await stay_away(lobby, almost, 364)
    await stay_away(lobby, regular, 300)
    await regular.me()
    await stay_away(lobby, regular, 300)

    await prune_lobby(site, lobby)

    assert [(await each.me()).id for each in (almost, regular)] == [almost.id, regular.id]
    with pytest.raises(Refused, match="no_session"):
        await gone.me()
    gone.token = token
    assert (await gone.me()).id == gone.id


async def test_only_a_guest_who_never_sat_at_a_table_goes_after_thirty_days(
    site, lobby, guest, players, seats
):
    idle, recent, reported = await guest(), await guest(), await guest()
    await players[0].request("PUT", f"/api/me/blocks/{idle.id}")
    await players[0].request("POST", "/api/reports", {"player": reported.id, "reason": "kaba"})
    await idle.request("PUT", "/api/me/notifications", {"turn": False})
    await eventually(lambda: site.caught_up("projections"))
    for player in (idle, reported, players[1]):
        await stay_away(lobby, player, 31)
    await stay_away(lobby, recent, 29)

    await prune_lobby(site, lobby)

    everyone = [each.id for each in (idle, recent, reported, players[1])]
    kept = await lobby.rows("SELECT id FROM players WHERE id = ANY(%s)", everyone)
    assert {player for (player,) in kept} == set(everyone[1:])
    async with site.schema("notify") as notify:
        assert await notify.rows("SELECT 1 FROM unwanted WHERE player = %s", idle.id) == []


async def test_spent_requests_go_and_a_waiting_table_stays(site, lobby, players, seats):
    host = players[0]
    waiting = await host.host("tavla", listed=True)
    await host.request("PUT", "/api/me/seek", {"id": "a", "game": "tavla", "options": {"clock": "5+5"}})
    await eventually(lambda: site.caught_up("lobby"))
    await lobby.rows(
        "UPDATE table_requests SET created_at = now() - interval '31 days' WHERE host = %s", host.id
    )
    await lobby.rows("UPDATE seeks SET seen_at = now() - interval '25 hours' WHERE player = %s", host.id)
    await lobby.rows(
        "INSERT INTO guesses (name_key, address, at) VALUES ('', %s, now() - interval '16 min')", host.id
    )

    await prune_lobby(site, lobby)

    assert await lobby.rows("SELECT table_id FROM table_requests WHERE host = %s", host.id) == [(waiting,)]
    assert await lobby.rows("SELECT 1 FROM seeks WHERE player = %s", host.id) == []
    assert await lobby.rows("SELECT 1 FROM guesses WHERE address = %s", host.id) == []


@pytest.fixture
async def ended(site, players, seats):
    """The commits of a table that has ended."""
    await play_turn(seats)
    await seats[0].send(ResignMatch())
    await seats[0].until(lambda: seats[0].table.seed)
    return [Delivery(each, milestones(each)) for each in await site.history(seats[0].table.id)]


async def test_a_notice_goes_after_ninety_days_and_a_catch_up_does_not_bring_it_back(site, ended):
    async with site.bus() as bus, site.fresh_schema("notify") as store:
        writer = NoticeWriter(store, bus)

        async def kept_after(days):
            for table in ("notices", "topics"):
                await store.rows(f"UPDATE {table} SET at = at - %s", days * DAY)
            await writer.prune()
            return await store.rows("SELECT (SELECT count(*) FROM notices), (SELECT count(*) FROM topics)")

        await writer.follow(ended)
        assert (await kept_after(89), await kept_after(2)) == ([(2, 1)], [(0, 0)])

        await writer.follow(
            [Delivery(replace(commit, at=commit.at - 91 * DAY), events) for commit, events in ended]
        )
        assert await store.rows("TABLE notices") == []


async def test_an_ended_tables_wake_up_goes_after_a_week(site, ended):
    async with site.fresh_schema("clock") as store:
        wakeups = Wakeups(store, None, None)

        async def kept_after(days):
            await store.rows("UPDATE wakeups SET noted_at = noted_at - %s", timedelta(days=days))
            await wakeups.prune()
            return len(await store.rows("TABLE wakeups"))

        await wakeups.note(ended[:-2])
        assert await kept_after(100) == 1
        await wakeups.note(ended)
        assert (await kept_after(6), await kept_after(2)) == (1, 0)


async def test_a_review_that_always_fails_is_given_up_and_forgotten_after_a_day(site, ended):
    table = ended[0].commit.table
    strategies = {"tavla": TavlaStrategy(Settings())}
    strategies["tavla"].reviewer = TavlaStrategy.reviewer._replace(prepare_worker=partial(os._exit, 1))
    dying = ReviewWorkers(Settings(bot_workers=1, review_niceness=0), strategies)
    async with site.bus() as bus, site.fresh_schema("bots") as store, dying:
        queue = ReviewQueue(store, bus, strategies, Coaches(), dying)
        await store.rows("INSERT INTO reviews (table_id, turns) VALUES (%s, 1)", table)
        reviewing = asyncio.create_task(queue.keep_reviewing())
        try:
            with pytest.raises(Refused, match="review_failed"):
                await eventually(lambda: is_ready(queue, table), seconds=60)
        finally:
            reviewing.cancel()
        await queue.prune()
        assert await store.rows("SELECT tries FROM reviews") == [(MAX_TRIES,)]

        await store.rows("UPDATE reviews SET asked_at = now() - interval '25 hours'")
        await queue.prune()
        assert await store.rows("TABLE reviews") == []


async def is_ready(queue, table):
    return (await queue.ask(table)).ready
