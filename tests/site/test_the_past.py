"""Looking into the past: the slow log, the figures of each minute, and a player's tables at a time."""

import asyncio
import json
from datetime import UTC, datetime, timedelta

import aiohttp
import psutil
import pytest

from kahvehane.contracts.performance import (
    MINUTE,
    PERFORMANCE,
    REPORT_MINUTES,
    GatewayMinute,
    GatewayReport,
    Period,
    Window,
)
from kahvehane.log.playtime import REACH, wall_time
from kahvehane_clock.performance.feature import prune
from tests.support.archiving import command
from tests.support.moderation import appointed
from tests.support.people import page
from tests.support.playing import play_turn
from tests.support.site import Site
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("past") / "data", slow_seconds=0.1) as site:
        yield site


@pytest.fixture
async def players(member, guest):
    return await member("IŞIL"), await guest("İsmail")


async def figures(site, window):
    async with site.bus() as bus:
        return await PERFORMANCE.ask(bus, window)


async def lately(site):
    return await figures(site, Window(wall_time() // MINUTE - 59, 60, 1))


def logged(site, event, **facts):
    return [line for line in site.log_lines("play") if (facts | {"event": event}).items() <= line.items()]


async def test_a_slow_move_and_request_are_explained_by_the_log_and_by_inspect(site, players, seats, member):
    isil, _ = players
    table = seats[0].table.id
    nats = psutil.Process(site.pids()["nats"])
    nats.suspend()
    await eventually(lambda: nats.status() == psutil.STATUS_STOPPED)
    asyncio.get_running_loop().call_later(0.8, nats.resume)
    await asyncio.gather(play_turn(seats), page(site, f"/t/{table}?secret", isil))

    def slow_appends():
        moves = logged(site, "slow move", table=table)
        return [each for each in moves if each["spent_ms"].get("referee.tavla.command/append", 0) >= 200]

    *_, move = await eventually(slow_appends)
    [request] = await eventually(lambda: logged(site, "slow request", route="/t/{table}"))
    assert "command" not in move
    assert max(ms for part, ms in request["spent_ms"].items() if part.startswith("lobby.")) >= 200
    assert not any(text in json.dumps(request) for text in (table, "secret", isil.token, "127.0.0.1"))

    async def is_noted():
        async with site.schema("lobby") as lobby:
            noted = await lobby.column("SELECT 1 FROM socket_events WHERE delay_ms = %s", move["ms"])
        return noted and await site.caught_up("projections")

    await eventually(is_noted)
    minute = f"{datetime.now(UTC):%H:%M}Z"
    found, early, nobody = await asyncio.gather(
        command(site, "inspect", "--player", isil.name.replace("IŞIL", "ışıl"), "--at", minute, "--json"),
        command(site, "inspect", "--player", "ismail", "--at", "2020-01-01 21:03"),
        command(site, "inspect", "--player", "isil", "--at", minute),
    )
    timeline = json.loads(found.stdout)
    assert timeline["table"] == table
    assert move["ms"] in [each.get("delay_ms") for each in timeline["entries"] if each["kind"] == "command"]
    assert timeline["spent"]["server_ms"] + timeline["stopped_ms"] >= move["ms"] - 1
    shown = await page(site, f"/moderation/tables/{table}?all", await appointed(site, await member()))
    assert (shown.count('href="?all#slowest"'), shown.count('id="slowest"')) == (1, 1)
    assert "İsmail had no table at 2020-01-01 21:03 (Europe/Istanbul). The nearest:" in early.stderr
    assert table in early.stderr
    assert f"no player is called 'isil'; did you mean {isil.name!r}?" in nobody.stderr

    async def has_the_move():
        [period] = (await lately(site)).periods
        return period.players == 2 and period.slow_moves and period.slowest_ms >= move["ms"] - 1

    await eventually(has_the_move)


async def test_gateways_moves_add_up_and_their_players_do_not_and_old_minutes_go(site, member):
    when = (datetime.now(UTC) - timedelta(days=2)).replace(hour=18, minute=3, second=0, microsecond=0)
    minute = int(when.timestamp()) // 60
    too_old = minute - 13 * 1440
    async with site.bus() as bus, site.schema("clock") as clock:
        for gateway, minutes in (
            ("one", [GatewayMinute(minute, 40, 3, 900, 700, 1), GatewayMinute(too_old, 5)]),
            ("two", [GatewayMinute(minute, 41, 1, 100, 100, 1), GatewayMinute(minute + 2, 0)]),
            ("one", [GatewayMinute(minute, 40, 2, 800, 700, 1)]),
        ):
            await REPORT_MINUTES.ask(bus, GatewayReport(gateway, minutes))
        since = minute * MINUTE + 50_000
        await clock.rows("INSERT INTO outages VALUES (%s, %s, '{tavla}')", since, since + 70_000)
        await prune(clock)

    assert (await figures(site, Window(minute, 1, 3))).periods == [
        Period(minute, 41, moves=4, mean_ms=250, slowest_ms=700, slow_moves=2, outage_ms=10_000),
        Period(minute + 1, outage_ms=60_000),
        Period(minute + 2, 0, moves=0, slow_moves=0),
    ]
    assert (await figures(site, Window(too_old, 1, 1))).periods == [Period(too_old)]
    moderator = await appointed(site, await member())
    shown = await page(
        site, f"/moderation/performance?at={when:%Y-%m-%d}T23:48&zone=Asia/Kathmandu", moderator
    )
    assert "23:48</h2>" in shown
    assert '<b data-figure="slowest_ms">700 ms</b>' in shown
    for query, status in (("zone=../x", 200), ("at=0001-01-01T00:00", 200), ("minute=1", 200), ("at=x", 400)):
        cookies = {"kahvehane_session": moderator.token}
        async with aiohttp.request(
            "GET", f"{site.url}/moderation/performance?{query}", cookies=cookies
        ) as got:
            assert got.status == status, query


async def test_the_time_in_which_nothing_ran_is_an_outage_after_a_restart(site):
    async def has_saved_a_reading():
        async with site.schema("clock") as clock:
            return await clock.rows("SELECT 1 FROM stopped_time")

    await eventually(has_saved_a_reading)
    [before] = (await lately(site)).periods
    site.stop()
    down_at = wall_time()
    await eventually(lambda: wall_time() > down_at + REACH // 2)  # the clocks run on for a moment
    await asyncio.to_thread(site.start)
    up_at = wall_time()

    async def outages():
        return [each for each in (await lately(site)).outages if each.until > down_at]

    [outage] = await eventually(outages)
    assert outage.since <= down_at + 4000
    assert outage.until >= up_at - 3000
    assert (await lately(site)).periods[0].moves == before.moves
