"""One person cannot use up what all share: the engine, the database or a table's log."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager

import aiohttp

from kahvehane.referee.decisions import MAX_PLACE_CHANGES
from kahvehane_tavla.api.imports import MAX_IMPORTS
from kahvehane_tavla.rules.board import START
from tests.support.mat import imported
from tests.support.pure_table import refused
from tests.support.site import children_of, is_alive
from tests.support.slow_inputs import ONLY_COLONS_AND_TABS
from tests.support.waiting import eventually

OPENING = {"position": {"mover": START, "opponent": START, "dice": [3, 1]}}


async def analysed(site):
    async with aiohttp.request("POST", f"{site.url}/api/tavla/analysis", json=OPENING) as response:
        return response.ok


@asynccontextmanager
async def frozen_workers(site):
    await eventually(lambda: analysed(site), seconds=90)
    workers = children_of(site.pids()["bots"])
    for worker in workers:
        os.kill(int(worker), signal.SIGSTOP)
    try:
        yield workers
    finally:
        for worker in filter(is_alive, workers):
            os.kill(int(worker), signal.SIGCONT)


async def test_a_file_is_read_or_refused_without_the_engine(site, guest):
    player = await guest()
    async with frozen_workers(site):
        assert await imported(player)
        for text in ("", ONLY_COLONS_AND_TABS):
            with refused("bad_match_file"):
                await imported(player, text)


async def test_an_analysis_whose_client_has_left_is_ended_and_the_next_is_answered(site):
    async with frozen_workers(site) as workers, site.bus() as bus:
        questions = []
        await bus.connection.listen("bots.tavla_analyse", questions.append)
        asking = asyncio.create_task(analysed(site))
        await eventually(lambda: questions)

        asking.cancel()

        await eventually(lambda: not all(map(is_alive, workers)))
        assert len(questions) < 24, "the gateway went on asking until its own 12 s were over"
    await eventually(lambda: analysed(site), seconds=90)


async def test_sharing_an_import_again_and_again_is_refused_to_its_owner_alone(site, players):
    restless, calm = [(each, f"/api/tavla/imports/{await imported(each)}") for each in players]

    async def share(player, path, shared):
        headers = {"Authorization": f"Bearer {player.token}"}
        async with aiohttp.request(
            "PUT", site.url + path, json={"shared": shared}, headers=headers
        ) as answer:
            return answer.status

    statuses = []
    while 429 not in statuses and len(statuses) < 3 * MAX_IMPORTS:
        statuses.append(await share(*restless, len(statuses) % 2 == 0))

    assert statuses[-1] == 429
    assert await share(*calm, True) == 200


async def test_changing_places_again_and_again_is_refused_to_that_player_alone(site, guest):
    host, restless, calm = [await guest() for _ in range(3)]
    table = await host.host("okey", {"partners": True})
    await restless.choose_place(table, 1)
    for n in range(MAX_PLACE_CHANGES):
        await restless.choose_place(table, 2 - n % 2)
    stored = len(await site.history(table))

    with refused("too_many_place_changes"):
        await restless.choose_place(table, 2)

    assert len(await site.history(table)) == stored
    await calm.choose_place(table, 2)
    await calm.choose_place(table, 3)
