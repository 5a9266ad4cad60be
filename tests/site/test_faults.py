"""`kill -9` in mid-turn, on a site of this module's own."""

import asyncio
import json

import aiohttp
import pytest

from kahvehane.client import Refused
from kahvehane.log.playtime import PlayTime
from kahvehane.table.ids import TableId
from kahvehane_dice.rules import draw
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.okey import play_plainly, seated
from tests.support.playing import a_play, by_turn, play_turn
from tests.support.site import KAHVEHANE, Site, children_of, is_alive
from tests.support.tournaments import act, organised, players_of, resign_to, until
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fragile")
    command = ("env", f"PYTHONPATH={folder}", KAHVEHANE)  # so that a test can plant a broken module
    with Site(folder / "data", command, separate=True, bot_pace_seconds=0.2) as site:
        yield site


async def assert_log_holds(site, players, seats, turns):
    """Exactly the acknowledged moves are in the log, and every roll is the derived one."""
    await seats[0].send(ResignMatch())
    table = seats[0].table.id
    fairness = json.loads(await players[0].record(table))["fairness"]
    seed, rolls = bytes.fromhex(fairness["seed"]), range(len(fairness["rolls"]))
    assert fairness["rolls"] == [
        [n + 1 for n in draw(seed, table, fairness["contributions"], f"roll:{k}", (6, 6))] for k in rolls
    ]
    assert len(await site.events(table, "played")) == turns
    await eventually(site.is_ready)


@pytest.mark.parametrize("victim", ["gateway", "lobby", "tavla", "dice", "clock", "nats", "postgres"])
async def test_an_outage_loses_no_move_changes_no_roll_and_costs_at_most_three_seconds(
    site, players, seats, victim
):
    async with site.bus() as bus:
        playtime, clock = await PlayTime.follow(bus), TableId.parse(seats[0].table.id).clock
        await eventually(lambda: playtime.running)
        await play_turn(seats)
        mover, other = by_turn(seats)
        shown, began = mover.game, mover.table.turn.began
        with site.without(victim):
            thought = playtime.now(clock).time - began
            stopped = playtime.now(clock).stopped
            await eventually(lambda: playtime.age > 4000 or playtime.now(clock).stopped > stopped + 2000)
            assert not await site.is_ready()
        await eventually(lambda: playtime.running)

    view = await players[mover.seat].view(mover.table.id)
    await mover.send(a_play(mover))

    assert json.loads(bytes(view.game))["dice"] == list(shown.dice)
    charged = (await site.events(mover.table.id, "time_charged"))[-1]
    assert charged["used"] - thought <= 3000
    assert charged["stopped"] >= 2000
    await other.until(lambda: other.version == mover.version and other.time.running and other.time.stopped)
    await assert_log_holds(site, players, seats, turns=2)


@pytest.mark.parametrize("victim", ["gateway", "lobby", "tavla", "dice", "clock", "projections", "nats"])
async def test_a_move_in_flight_is_made_exactly_once(site, players, seats, victim):
    async def play():
        for _ in range(20):
            await play_turn(seats)

    playing = asyncio.create_task(play())
    await seats[0].until(lambda: seats[0].table.turns >= 5)
    killed = site.pids()[victim]
    with site.without(victim):
        pass
    await playing

    await eventually(lambda: site.pids()[victim] != killed)
    assert all(event["used"] <= 3000 for event in await site.events(seats[0].table.id, "time_charged"))
    await assert_log_holds(site, players, seats, turns=20)


async def test_open_sockets_can_move_while_postgresql_is_down_and_the_lists_catch_up(site, players, seats):
    with site.without("postgres"):
        await seats[0].until(lambda: not seats[0].time.running)
        await play_turn(seats)
        await seats[0].send(ResignMatch())

    async def listed_as_ended():
        return [table for table in (await players[0].my_tables()).tables if table.outcome]

    assert (await eventually(listed_as_ended))[0].table == seats[0].table.id
    await eventually(site.is_ready)


async def test_a_table_that_ends_while_dice_is_down_is_revealed_when_it_returns(site, seats):
    with site.without("dice"):
        await seats[0].send(ResignMatch())
        await seats[0].until(lambda: not seats[0].time.running)
        assert seats[0].table.seed is None

    await seats[0].until(lambda: seats[0].table.seed)
    await eventually(site.is_ready)


@pytest.mark.parametrize("victim", ["bots", "okey"])
async def test_bots_play_on_after_a_restart_and_never_lose_on_time(site, players, victim):
    table = await players[0].host("okey", {"points": 20}, against="easy")
    async with seated(players[:1], table) as [seat]:
        playing = asyncio.create_task(play_plainly(seat))
        await seat.until(lambda: seat.table.awaits_computer)
        with site.without(victim):
            await seat.until(lambda: seat.table.awaits_computer)
            stuck_at = seat.table.turns
        await seat.until(lambda: seat.table.turns >= stuck_at + 4)
        playing.cancel()

    assert seat.table.outcome is None
    await eventually(site.is_ready)


async def test_the_tavla_computer_plays_on_after_being_killed_in_mid_thought(site, players):
    table = await players[0].host("tavla", against="hard")
    async with players[0].connect(table, TAVLA) as seat:
        await seat.my_turn()
        asked = await site.metric("bots", "kahvehane_bot_searches_total")
        await seat.send(a_play(seat))
        await eventually(lambda: site.metric_above("bots", "kahvehane_bot_searches_total", asked))
        workers = children_of(site.pids()["bots"])
        with site.without("bots"):
            await eventually(lambda: not any(map(is_alive, workers)))
        await seat.my_turn()

    assert workers
    assert (seat.table.outcome, seat.game.last.seat) == (None, 1)
    assert {each["used"] for each in await site.events(table, "time_charged") if each["seat"] == 1} == {0}


async def test_without_its_engine_the_tavla_computer_is_away_and_says_why(site, players):
    broken = site.data.parent / "bgsage.py"
    broken.write_text("raise ImportError('no wheel for this machine')")
    with site.without("bots"):
        pass

    with pytest.raises(Refused, match=r"no_computer: .* no wheel for this machine"):
        await players[0].host("tavla", against="easy")
    async with aiohttp.request("GET", site.url) as front_page:
        assert "no wheel for this machine" in await front_page.text()
    async with seated(players[:1], await players[0].host("okey", against="easy")) as [seat]:
        assert await seat.my_turn()

    broken.unlink()
    with site.without("bots"):
        pass


@pytest.mark.parametrize("victim", ["tournaments", "tavla", "nats"])
async def test_a_tournament_goes_on_after_a_kill_with_no_table_twice_and_no_forfeit(
    site, member, guest, victim
):
    organiser = await member()
    people = {each.id: each for each in [await guest() for _ in range(4)]}
    tournament = await organised(organiser, people.values())

    async def kill():
        with site.without(victim):
            pass
        await eventually(site.is_ready)

    await act(organiser, tournament, "start")
    for count in (2, 3):
        await kill()
        view = await until(organiser, tournament, lambda view, count=count: len(view.matches) == count)
        for match in (each for each in view.matches if not each.result):
            await resign_to(*map(people.get, players_of(view, match)), match.table)
    await kill()
    view = await until(organiser, tournament, lambda view: view.seed)

    assert [match.result.how for match in view.matches] == ["played"] * 3
    champion = people[view.sides[view.standings[0].side][0]]
    assert [each.tournament for each in (await champion.my_tables()).tables] == [tournament] * 2
