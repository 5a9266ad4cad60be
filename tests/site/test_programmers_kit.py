"""Bot accounts, the stream of challenges, downloads of records, and the example bot."""

import asyncio
import json
import os
import sys
from contextlib import aclosing
from pathlib import Path

import aiohttp

from kahvehane.log.playtime import wall_time
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.community import found_club
from tests.support.people import page, rewards_of, visit
from tests.support.playing import match_between, play_out
from tests.support.pure_table import refused
from tests.support.results import append, result
from tests.support.site import kahvehane
from tests.support.tournaments import organised
from tests.support.waiting import eventually

EXAMPLE = Path(__file__).parents[2] / "examples/bot.py"


async def test_the_example_bot_takes_a_challenge_plays_it_out_and_declines_okey(site, members):
    person, bot = members
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        EXAMPLE,
        site.url,
        env=os.environ | {"KAHVEHANE_TOKEN": bot.token},
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert b"is waiting" in await process.stdout.readline()
        found = (await person.find_players(bot.name.lower()))[0]
        assert (found.id, found.bot) == (bot.id, True)

        table = await person.host("tavla", {"length": 1}, challenge=found.name)
        async with person.connect(table, TAVLA) as seat:
            await play_out([seat])

        assert (seat.table.outcome.reason, await process.stdout.readline()) == (
            "played",
            f"finished {table}\n".encode(),
        )
        assert (await rewards_of(person, table)).why == "computer"
        rematch = await person.rematch(table)
        async with person.connect(rematch, TAVLA) as seat:
            await seat.until(lambda: seat.table.round)
        okey = await person.host("okey", challenge=found.name)

        async def outcome():
            return (await person.view(okey)).table.outcome

        assert (await eventually(outcome)).reason == "declined"
    finally:
        process.kill()
        await process.wait()


async def test_one_stream_tells_of_each_challenge_and_each_start_once(members):
    host, guest = members
    earlier = await host.host("tavla", {"clock": "3d"}, challenge=guest.name)

    async with aclosing(guest.table_news()) as stream:

        async def next_news():
            kind, table = await anext(stream)
            return kind, table.table

        assert await next_news() == ("challenge", earlier)
        live = await host.host("okey", challenge=guest.name)
        assert await next_news() == ("challenge", live)
        await guest.join(earlier)
        assert await next_news() == ("start", earlier)
        await visit(guest, earlier)
        await guest.join(live)
        assert await next_news() == ("start", live)


async def test_a_bot_is_labelled_and_leaves_the_boards(site, members, guest):
    bot, person = members
    club = await found_club(person, members=[bot])
    await append(site, person, [result(players=[bot.id, person.id], at=wall_time())])
    waiting = await bot.host("tavla", listed=True)
    await eventually(lambda: _lists(bot, waiting))
    with refused("has_tables"):
        await bot.become_bot()
    with refused("not_registered"):
        await (await guest()).become_bot()
    await person.join(waiting)
    async with bot.connect(waiting, TAVLA) as seat, person.connect(waiting, TAVLA):
        await seat.until(lambda: seat.table.round)
        await seat.send(ResignMatch())
    assert (await rewards_of(person, waiting)).why == "early_resignation"

    assert (await bot.become_bot()).bot

    board = await person.request("GET", f"/api/boards/tavla?club={club}")
    assert [place["player"] for place in board["places"]] == [person.id]
    for path in (
        f"/p/{bot.id}",
        f"/p/{person.id}",
        f"/c/{club}",
        f"/t/{waiting}/replay",
        f"/friends?q={bot.name}",
    ):
        assert f"BOT {bot.name}" in await page(site, path, person), path
    assert "BOT_" in await person.mat(waiting)


async def _lists(client, table):
    return table in [each.table for each in (await client.my_tables()).tables]


async def test_a_bot_plays_only_with_those_who_ask_for_it(members):
    bot, person = members
    await bot.become_bot()
    options = {"length": 9, "clock": "10+10"}

    with refused("no_bots"):
        await bot.join(await person.host("okey", listed=True))
    with refused("no_bots"):
        await bot.enter_tournament(await organised(person, [], listed=False))
    await bot.join(await person.host("okey"))
    await person.join(await bot.host("okey", listed=True))
    for _ in range(3):
        for seeker in (bot, person):
            seek = {"id": "unasked", "game": "tavla", "options": options}
            assert (await seeker.request("PUT", "/api/me/seek", seek))["table"] is None
    await person.request("DELETE", "/api/me/seek")
    tables = await asyncio.gather(bot.pair("tavla", options), person.pair("tavla", options, with_bots=True))
    assert tables[0] == tables[1]


async def test_a_players_records_come_in_one_download_and_private_ones_only_to_their_players(
    site, members, guest, tmp_path
):
    one, other = members
    tables = []
    for listed in (False, True, False):
        tables.append(table := await one.host("tavla", listed=listed))
        await other.join(table)
        async with one.connect(table, TAVLA) as seat, other.connect(table, TAVLA):
            await seat.until(lambda seat=seat: seat.table.round)
            await seat.send(ResignMatch())
        await rewards_of(one, table)

    async with match_between(one, other):
        lines = [line async for line in other.records(one.id)]

    assert lines == [await one.record(table) for table in tables]
    assert [line async for line in (await guest()).records(one.id)] == [lines[1]]
    url = f"{site.url}/api/players/{one.id}/records?offset=2"
    async with aiohttp.request("GET", url, cookies={"kahvehane_session": one.token}) as response:
        assert (response.headers["Transfer-Encoding"], await response.read()) == ("chunked", lines[2] + b"\n")

    forged = json.dumps(json.loads(lines[0]) | {"outcome": None}).encode()
    (tmp_path / "all.jsonl").write_bytes(b"\r\n".join([*lines, b"", forged]))
    done = await asyncio.to_thread(kahvehane, "verify", "all.jsonl", cwd=tmp_path, text=True)
    verdicts = [line.split(": ")[:2] for line in done.stdout.splitlines()]
    assert verdicts == [*([f"all.jsonl:{n}", "sound"] for n in (1, 2, 3)), ["all.jsonl:5", "NOT SOUND"]]
    assert done.returncode == 1
