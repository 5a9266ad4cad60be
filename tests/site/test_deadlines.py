"""Deadlines on a site whose clocks are short. Lateness is read from the log, in play time."""

import signal

import pytest

from kahvehane.contracts.referee import Tick, referee_of
from kahvehane.log.playtime import PlayTime
from kahvehane.table.commands import Contribute, Start
from kahvehane.table.ids import TableId, clock_of
from kahvehane.telemetry.metrics import registry_of
from kahvehane_clock.wakeups import Wakeups
from kahvehane_okey.rules import OKEY
from kahvehane_tavla.rules import TAVLA, ResignGame
from tests.support.archiving import rows
from tests.support.people import by_post, until_told
from tests.support.playing import match_between, play_turn
from tests.support.site import Site
from tests.support.tournaments import act, organised, players_of, resign_to, until
from tests.support.waiting import eventually

HOUR = 3600


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    short = {
        "tavla_turn_seconds": 4,
        "tavla_reserve_seconds": 2,
        "tavla_rest_seconds": 1,
        "open_table_seconds": 4,
    }
    with Site(
        tmp_path_factory.mktemp("hasty") / "data",
        separate=True,
        okey_turn_seconds=3,
        okey_reserve_seconds=0.1,
        bot_pace_seconds=0,
        **short,
    ) as site:
        yield site


async def ending(site, table):
    await eventually(lambda: site.events(table, "revealed"))
    [ended] = await site.events(table, "ended")
    return ended


@pytest.mark.parametrize("upset", ["nothing", "clock", "tavla", "everything"])
async def test_a_flag_falls_once_and_on_time_with_nobody_connected(site, players, upset):
    async with match_between(*players) as seats:
        await play_turn(seats)
    table = seats[0].table
    if upset == "everything":
        site.stop(signal.SIGKILL)
        site.start()
    elif upset != "nothing":
        with site.without(upset):
            pass

    ended = await ending(site, table.id)

    assert (ended["outcome"]["reason"], ended["outcome"]["ranks"][table.turn.seat]) == ("timeout", 2)
    assert 0 <= ended["time"] - table.deadline <= 1000


async def test_a_table_is_aborted_for_a_no_show_and_expires_if_nobody_joins(site, players):
    lonely, deserted = [await players[0].host("tavla", listed=True) for _ in range(2)]
    await players[1].join(deserted)
    async with players[1].connect(deserted, TAVLA) as seat:
        await seat.until(lambda: seat.table.outcome)

    assert (await ending(site, deserted))["outcome"] == {
        "reason": "no_show",
        "ranks": [],
        "scores": [],
        "feats": [],
    }
    assert (await ending(site, lonely))["outcome"]["reason"] == "expired"


async def test_the_next_game_begins_by_itself_after_the_rest(seats):
    await seats[0].send(ResignGame(round=1))

    await seats[1].until(lambda: seats[1].table.round == 2)

    assert seats[1].game.score == (0, 2)


async def test_an_okey_table_that_everybody_has_left_is_played_to_its_end(site, players):
    table = await players[0].host("okey")
    await players[1].join(table)
    async with players[0].connect(table, OKEY, contribute=False) as host, players[1].connect(table, OKEY):
        await host.send(Contribute("a" * 64))
        await host.send(Start())
        await host.until(lambda: host.table.round)

    assert (await ending(site, table))["outcome"]["reason"] == "played"
    assert any(event["automatic"] for event in await site.events(table, "discarded"))


async def test_three_days_pass_across_a_restart_and_each_is_told_once(site, players):
    table, mover, other = await by_post(*players, clock="3d")
    await until_told(mover, "turn")

    await site.let_pass(53 * HOUR)
    site.stop(signal.SIGKILL)
    site.start()
    assert await site.events(table, "reminded") == []
    await site.let_pass(HOUR)
    await until_told(mover, "turn", "reminder")
    await site.let_pass(18 * HOUR)

    assert (await ending(site, table))["outcome"]["reason"] == "timeout"
    await until_told(mover, "lost")
    await until_told(other, "won")
    assert len(await site.events(table, "reminded")) == 1


async def test_an_open_correspondence_table_waits_seven_days(site, players):
    table = await players[0].host("tavla", {"clock": "1d"})
    [opened] = await site.events(table, "opened")

    await site.let_pass(7 * 24 * HOUR)

    await until_told(players[0], "unplayed")
    assert opened["deadline"] - opened["time"] == 7 * 24 * HOUR * 1000


async def test_the_last_early_tick_is_enough_for_the_flag_to_fall(site, players):
    async with match_between(*players) as seats, site.bus() as bus:
        table = seats[0].table
        playtime = await PlayTime.follow(bus)
        await eventually(lambda: site.caught_up("clock"))
        await rows(site, "clock", "UPDATE wakeups SET due = NULL WHERE table_id = %s", table.id)
        clock = TableId.parse(table.id).clock
        await eventually(lambda: playtime.now(clock).time > table.deadline - 1000)

        await referee_of("tavla").tick.ask(bus, Tick(table.id, table.deadline - 1000))

        await seats[0].until(lambda: seats[0].table.outcome)
    assert seats[0].table.outcome.reason == "timeout"


async def test_a_leagues_match_opens_when_both_are_ready_and_the_clock_service_ends_its_round(site, member):
    organiser, *players = [await member() for _ in range(5)]
    by_id = {each.id: each for each in players}
    tournament = await organised(organiser, players, format="round_robin", round_days=7)
    await act(organiser, tournament, "start")
    view = await until(organiser, tournament, lambda view: view.round_deadlines)
    (one, other), (came, absent) = [
        [by_id[each] for each in players_of(view, match)] for match in view.matches
    ]
    assert ([each.table for each in view.matches], len(view.fixtures)) == ([None, None], 4)

    for player, place in ((one, 0), (other, 0), (came, 1)):
        await player.request("PUT", f"/api/tournaments/{tournament}/waiting", {"round": 1, "place": place})
    await until_told(absent, "league_match", "opponent_waits")
    await resign_to(one, other, (await organiser.tournament(tournament)).matches[0].table)
    await until(organiser, tournament, lambda view: view.matches[0].result)
    async with site.schema("clock") as clock:
        query = "SELECT 1 FROM tournament_wakeups WHERE tournament = %s AND clock IS NOT NULL"
        await eventually(lambda: clock.rows(query, tournament))
    await site.let_pass(9 * 24 * HOUR)

    view = await until(organiser, tournament, lambda view: 2 in view.round_deadlines)
    assert view.matches[1].result.ranks == (1, None)
    await act(organiser, tournament, "cancellation")


@pytest.mark.parametrize(("late", "is_overdue"), [(35_000, False), (90_000, True)])
async def test_a_table_is_not_called_overdue_for_the_early_wakeup_of_its_checkpoint(site, late, is_overdue):
    async with site.bus() as bus, site.schema("clock") as clock, clock.transaction() as unseen:
        playtime = await PlayTime.follow(bus)
        due = playtime.now(clock_of(0, "tavla")).time - late
        await unseen.rows(
            "INSERT INTO wakeups (table_id, version, due) VALUES ('0-tavla-live-a', 1, %s)", due
        )

        await Wakeups(unseen, bus, playtime).count_overdue()

        await unseen.rows("DELETE FROM wakeups WHERE table_id = '0-tavla-live-a'")
    assert registry_of("clock").get_sample_value("kahvehane_overdue_tables") == is_overdue
