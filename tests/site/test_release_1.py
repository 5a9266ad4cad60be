"""Release 1's data opens and plays on, on real servers."""

import asyncio
import json
import subprocess
from contextlib import AsyncExitStack
from copy import deepcopy
from functools import partial
from unittest.mock import ANY

import pytest

from kahvehane.client import Client, Return
from kahvehane.config import installed
from kahvehane.log.commit import FORMAT
from kahvehane.table.ids import TableId
from kahvehane_audit import verify
from kahvehane_okey.bot.turn import next_command
from kahvehane_ops.instance import instance_at
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_tavla.cli.random_player import random_play
from tests.support.people import PASSWORD, rewards_of
from tests.support.release import EXPECTED, STORED, holds, records, unpack_data_folder
from tests.support.site import KAHVEHANE, Site, kahvehane
from tests.support.waiting import eventually

KEYS = EXPECTED["answers"]["/api/keys"]["keys"]


async def restore_backup(data):
    assert kahvehane("restore", STORED / "backup.zip", "--data", data, text=True).stderr == ""


def answers_after_the_last_match():
    """Ayşe resigned to Mehmet just as the data was frozen, so today's services must count and announce it."""
    answers = deepcopy(EXPECTED["answers"])
    table = EXPECTED["live"]["tavla unrevealed"]
    ayse, mehmet = (seat["player"] for seat in EXPECTED["states"][table]["table"]["seats"])
    answers["/api/me/inbox"]["unread"] += 1
    answers["/api/me/inbox"]["notices"].insert(0, {"table": table, "verdict": "lost"})
    for player, rating, count in [(ayse, 1498, "losses"), (mehmet, 1502, "wins")]:
        answers[f"/api/players/{player}/matches"]["matches"].insert(0, {"table": table, "reason": "resigned"})
        _, tavla = answers[f"/api/players/{player}/profile"]["careers"]
        tavla["standing"] |= {"rating": rating, count: 1}
        tavla["ratings"].append([ANY, rating])
        if player == mehmet:
            tavla["against_me"][0] += 1
    return answers


async def has_unread(client, count):
    return (await client.inbox()).unread == count


async def take_seat(client, table):
    game = installed.game(TableId.parse(table).game)
    async with client.connect(table, game) as seat:
        if seat.table.seats[seat.seat].absent and not seat.table.outcome:
            await seat.send(Return())
        while turn := await seat.my_turn():
            if game.name == "okey":  # at random, a scored match would take dozens of hands
                await seat.send(next_command(await client.view(table)))
            else:
                await seat.send(random_play(seat.game, turn))
        await seat.until(lambda: seat.table.seed)


async def play_to_the_end(people, name):
    table = EXPECTED["live"][name]
    stored = EXPECTED["states"][table]["table"]
    if stored["phase"] == "waiting":
        for client in list(people.values())[: stored["setup"]["seats"]]:
            await client.join(table)
    seated = [client for client in people.values() if (await client.view(table)).seat is not None]
    await asyncio.gather(*(take_seat(client, table) for client in seated))


@pytest.mark.parametrize("opened", [unpack_data_folder, restore_backup])
async def test_what_it_stored_opens_whole_and_its_live_tables_play_on(tmp_path, opened):
    await opened(data := tmp_path / "data")
    async with AsyncExitStack() as stack:
        site = stack.enter_context(Site(data, bot_pace_seconds=0))
        people = {
            name: await stack.enter_async_context(Client(site.url, token))
            for name, token in EXPECTED["tokens"].items()
        }
        ayse, stranger = people["Ayşe"], await stack.enter_async_context(Client(site.url))
        answers = answers_after_the_last_match()
        if opened is restore_backup:  # the lobby has read the log again, and knows that their host is playing
            answers["/api/tables"] = {"tables": []}
            inbox = answers["/api/me/inbox"]  # and she is told of three tables that wait for her
            inbox["unread"] += 3
            for place, notice in [(1, {"case": "ready"}), (3, {"case": "ready"}), (9, {"kind": "rematch"})]:
                inbox["notices"].insert(place, notice)
        await eventually(partial(has_unread, ayse, answers["/api/me/inbox"]["unread"]))
        await rewards_of(ayse, EXPECTED["live"]["tavla unrevealed"])
        for path, expected in answers.items():
            assert holds(await ayse.request("GET", path), expected), path
        for name, table in EXPECTED["ended"].items():
            assert await ayse.record(table) == records()[name]

        await asyncio.gather(*(play_to_the_end(people, name) for name in EXPECTED["live"]))

        for table in EXPECTED["live"].values():
            record = await ayse.record(table)
            assert (verify(record, KEYS).fault, "lifecycle" in json.loads(record)["setup"]) == (None, False)
            formats = [commit.format for commit in await site.history(table)]
            assert (formats[0], formats[-1], sorted(formats)) == (1, FORMAT, formats)
            await rewards_of(ayse, table)
        assert await stranger.sign_in("Ayşe", PASSWORD) == await ayse.me()
        stranger.token = EXPECTED["api_token"]
        assert await stranger.me() == await ayse.me()
        recovery = {"name": "Zeynep", "recovery_code": EXPECTED["recovery_code"], "new_password": PASSWORD}
        assert (await stranger.request("POST", "/api/recovery", recovery))["player"]["name"] == "Zeynep"
        assert kahvehane("audit", "--data", data, text=True).stdout.endswith("Findings: none.\n")


async def test_on_a_stopped_site_commands_and_up_wait_for_the_one_that_runs_its_servers(tmp_path):
    await unpack_data_folder(data := tmp_path / "data")

    async def begun(*arguments):
        process = await asyncio.create_subprocess_exec(
            KAHVEHANE, *arguments, "--data", data, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        assert (await process.stderr.readline()).startswith(b"Waiting for another kahvehane command")
        return process

    async with instance_at(data):
        backup = await begun("backup", tmp_path / "backup.zip")
        up = await begun("up", "--port", str(free_port()))
    try:
        assert (await backup.communicate())[0].startswith(b"Saved")
        assert (await up.stdout.readline()).startswith(b"Kahvehane is open")
    finally:
        up.terminate()
        await up.communicate()
