"""How the files beside this one were made. It runs only in a checkout of the release:

    git checkout 2d65497 && make install .venv/test.done && PYTHONPATH=. .venv/bin/python make.py FOLDER

Two things are arranged so that nothing in them ages. The services' wall clock is set 50 years ahead, and the
chat stream's age limit is lifted.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import aiohttp
from kahvehane_bots.okey.turn import next_command
from kahvehane_cli.private.programs import POSTGRES, provide
from msgspec import to_builtins

from kahvehane.client import Cancel, Client, Ready, Return, Start
from kahvehane.config import installed
from kahvehane.log.commit import read_commit, read_snapshot
from kahvehane.log.tables import TableLog
from kahvehane.table.ids import TableId
from kahvehane_okey.rules import OKEY, Leave, Show, Take
from kahvehane_tavla.rules import TAVLA, AnswerOffer, OfferResignation, ResignGame, ResignMatch
from tests.support.okey import plain_step, play_plainly, seated
from tests.support.people import PASSWORD, by_post, rewards_of
from tests.support.playing import match_between, play_out, play_turn
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

NAMES = ("Ayşe", "Mehmet", "Zeynep", "Can")
LONG = ("tavla_turn", "tavla_rest", "tavla_pass", "okey_turn", "okey_rest", "open_table")
SETTINGS = {f"{name}_seconds": 10**6 for name in LONG} | {"max_open_tables": 50, "reward_daily_matches": 50}
AHEAD = "import time\nnow = time.time_ns\ntime.time_ns = lambda: now() + 50 * 365 * 86400 * 10**9\n"


async def before_the_restore(site):
    async with Client(site.url) as ayse, Client(site.url) as mehmet:
        await ayse.register(NAMES[0], PASSWORD)
        await mehmet.register(NAMES[1], PASSWORD)
        return (await by_post(ayse, mehmet))[0]


async def ended_tavla(site, people, restored):
    ayse, mehmet, zeynep, _ = people
    await site.let_pass(55 * 3600)
    await eventually(lambda: site.events(restored, "reminded"))
    await site.let_pass(18 * 3600)
    await eventually(lambda: site.events(restored, "revealed"))
    tables = {"tavla-restored": restored}
    async with match_between(ayse, mehmet, length=3) as seats:
        await play_out(seats)
    tables["tavla-played"] = seats[0].table.id
    await ayse.say(seats[0].table.id, "Eline sağlık")
    await mehmet.request("POST", f"/api/tables/{seats[0].table.id}/chat", {"id": "a", "phrase": "tea"})
    await mehmet.rematch(seats[0].table.id)
    async with match_between(ayse, zeynep, length=5, clock="10+10") as seats:
        for number, accept in ((1, False), (2, True)):
            await seats[0].send(OfferResignation(1, number))
            await seats[1].send(AnswerOffer(1, number, accept))
        for seat in seats:
            await seat.send(Ready(1))
        await seats[1].send(ResignGame(2))
        await seats[0].send(ResignMatch())
    tables["tavla-resigned"] = seats[0].table.id
    async with ayse.connect(await ayse.host("tavla", {"length": 1}, against="easy"), TAVLA) as seat:
        await play_out([seat])
    tables["tavla-computer"] = seat.table.id
    async with ayse.connect(await ayse.host("tavla"), TAVLA) as seat:
        await seat.send(Cancel())
    tables["tavla-cancelled"] = seat.table.id
    tables["tavla-declined"] = await ayse.host("tavla", challenge=NAMES[2])
    await zeynep.decline(tables["tavla-declined"])
    return tables


async def play_well(client, seat):
    while await seat.my_turn():
        felt = seat.game.felt
        if felt.indicator in seat.game.rack and felt.shown is None and felt.may_show(seat.seat):
            await seat.send(Show(seat.table.round))
        await seat.send(next_command(await client.view(seat.table.id)))


async def ended_okey(site, people):
    tables = {}
    while not tables or not await site.events(tables["okey-match"], "showed"):
        tables["okey-match"] = await people[0].host("okey", {"points": 6})
        async with seated(people, tables["okey-match"]) as seats:
            await asyncio.gather(*map(play_well, people, seats))
    tables["okey-left-and-returned"] = await people[0].host("okey")
    async with seated(people, tables["okey-left-and-returned"]) as seats:
        mover = seats[seats[0].table.turn.seat]
        with site.without("bots"):
            for command in (Leave(), Leave(), Return(), Leave(), Return()):
                await asyncio.sleep(0.2)
                await mover.send(command)
        await mover.send(plain_step(mover.game, mover.table.turn))
        taker = seats[mover.table.turn.seat]
        await taker.until(lambda: taker.version >= mover.version)
        await taker.send(Take(turn=taker.table.turns))
        await asyncio.gather(*map(play_plainly, seats))
    tables["okey-given-up"] = await people[0].host("okey", against="easy")
    async with seated(people[:1], tables["okey-given-up"]) as [seat]:
        await seat.send(Leave())
    return tables


async def live_tables(people):
    ayse, mehmet, zeynep, _ = people
    tables = {"tavla waiting": await ayse.host("tavla", {"length": 1}, listed=True)}
    tables["tavla challenge"] = await mehmet.host("tavla", {"length": 1}, challenge=NAMES[0])
    tables["tavla contributing"] = await ayse.host("tavla", {"length": 1})
    await mehmet.join(tables["tavla contributing"])
    async with match_between(ayse, mehmet, length=1) as seats:
        for _ in range(10):
            await play_turn(seats)
    tables["tavla playing"] = seats[0].table.id
    async with match_between(ayse, mehmet, length=3) as seats:
        await seats[0].send(ResignGame(1))
    tables["tavla resting"] = seats[0].table.id
    tables["tavla correspondence"] = (await by_post(ayse, mehmet))[0]
    tables["okey waiting"] = await ayse.host("okey", listed=True)
    tables["okey contributing"] = await ayse.host("okey")
    await zeynep.join(tables["okey contributing"])
    async with ayse.connect(tables["okey contributing"], OKEY, contribute=False) as host:
        await host.send(Start())
    tables["okey playing"] = await ayse.host("okey")
    async with seated(people, tables["okey playing"]) as seats:
        await seats[seats[0].table.turn.seat - 1].send(Leave())
    tables["okey resting"] = await ayse.host("okey", {"points": 6})
    async with seated(people, tables["okey resting"]) as seats:
        while seats[0].table.phase != "resting":
            mover = seats[seats[0].table.turn.seat]
            await mover.send(plain_step(mover.game, mover.table.turn))
            for seat in seats:
                await seat.until(lambda seat=seat, mover=mover: seat.version >= mover.version)
    return tables


async def answers_for(site, people, ended):
    """What each route said to Ayşe."""
    ayse, mehmet, zeynep, can = people
    await ayse.review(ended["tavla-computer"])
    await ayse.request("PUT", "/api/me/notifications", {"reminder": False})
    await ayse.request("POST", "/api/reports", {"player": mehmet.id, "reason": "Çok yavaş"})
    await ayse.request("PUT", f"/api/me/blocks/{can.stranger}")
    await rewards_of(zeynep, ended["tavla-resigned"])
    assert kahvehane("annul", ended["tavla-resigned"], "--reason", "anlaşmalı", "--data", site.data).stdout
    await asyncio.sleep(8)
    paths = ["/api/me", "/api/me/inbox", "/api/me/notifications", "/api/me/blocks", "/api/me/tokens"]
    paths += ["/api/tables", "/api/keys", f"/api/tables/{ended['tavla-computer']}/review"]
    paths += [f"/api/players/{each.id}/{part}" for each in people for part in ("profile", "matches")]
    paths += [f"/api/tables/{table}/{part}" for table in ended.values() for part in ("rewards", "chat")]
    return {path: await ayse.request("GET", path) for path in paths}


async def fill(site, restored, folder):
    async with AsyncExitStack() as stack:
        *people, stranger = [await stack.enter_async_context(Client(site.url)) for _ in range(5)]
        people[0].id = (await people[0].sign_in(NAMES[0], PASSWORD)).id
        people[1].id = (await people[1].sign_in(NAMES[1], PASSWORD)).id
        session = await people[2].register(NAMES[2], PASSWORD)
        people[2].id = session.player.id
        people[3].id = (await people[3].enter(NAMES[3])).id
        people[3].stranger = (await stranger.enter("Yabancı")).id
        api_token = (await people[0].request("POST", "/api/me/tokens", {"label": "betik"}))["token"]
        ended = await ended_tavla(site, people, restored) | await ended_okey(site, people)
        live = await live_tables(people)
        with ZipFile(folder / "records.zip", "w", ZIP_DEFLATED) as records:
            for name, table in ended.items():
                records.writestr(f"{name}.json", await people[0].record(table))
        async with aiohttp.request("GET", f"{site.url}/verifier.html") as response:
            (folder / "verifier.html").write_bytes(await response.read())
        async with match_between(*people[:2]) as seats:
            answers = await answers_for(site, people, ended)
            with site.without("dice"):
                await seats[0].send(ResignMatch())
                live["tavla unrevealed"] = seats[0].table.id
                os.kill(site.pids()["projections"], 9)
                os.kill(site.pids()["notify"], 9)
                states = await freeze(site, folder)
    return {
        "tokens": dict(zip(NAMES, (each.token for each in people), strict=True)),
        "api_token": api_token,
        "recovery_code": session.recovery_code,
        "ended": ended,
        "live": live,
        "answers": answers,
        "states": states,
    }


async def freeze(site, folder):
    """The files of PostgreSQL open only in the major version that wrote them, so it is kept as SQL."""
    assert kahvehane("backup", folder / "backup.zip", "--data", site.data).returncode == 0
    dump = [provide(POSTGRES).path.with_name("pg_dump"), "--inserts", site.addresses["database_url"]]
    lines = subprocess.run(dump, capture_output=True, text=True, check=True).stdout.splitlines(keepends=True)
    (site.data / "postgres.sql").write_text("".join(line for line in lines if not line.startswith("\\")))
    states = {}
    async with site.bus() as bus:
        chat = (await bus.jetstream.stream_info("CHAT")).config
        await bus.jetstream.update_stream(chat, max_age=0)
        async for batch in TableLog(bus).everything({}):
            for commit in (read_commit(each.data) for each in batch):
                game = installed.game(TableId.parse(commit.table).game)
                states[commit.table] = to_builtins(read_snapshot(game, commit))
    os.kill(site.pids()["nats"], 2)
    await asyncio.sleep(3)
    with tarfile.open(folder / "data.tar.xz", "w:xz") as archive:
        for part in ("nats", "secrets", "postgres.sql"):
            archive.add(site.data / part, part)
    return states


async def main(folder):
    scratch = Path(tempfile.mkdtemp())
    (scratch / "sitecustomize.py").write_text(AHEAD)
    os.environ["PYTHONPATH"] = str(scratch)
    with Site(scratch / "first") as site:
        restored = await before_the_restore(site)
        kahvehane("backup", scratch / "first.zip", "--data", site.data)
    kahvehane("restore", scratch / "first.zip", "--data", scratch / "data")
    with Site(scratch / "data", bot_pace_seconds=0, **SETTINGS) as site:
        expected = await fill(site, restored, folder)
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
    subprocess.run([".venv/bin/uv", "build", "--wheel", "--out-dir", scratch], check=True)
    shutil.copy(next(scratch.glob("*.whl")), folder / "release.whl")


asyncio.run(main(Path(sys.argv[1]).absolute()))
