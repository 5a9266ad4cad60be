"""Jobs in worker processes, when whoever asked for them has gone."""

import asyncio
import os
import time
from functools import partial
from pathlib import Path

import pytest

from kahvehane.messaging.bus import Unavailable
from kahvehane.runtime import workers as module
from kahvehane.runtime.workers import Workers
from kahvehane_tavla.api.imports import NewImport
from kahvehane_tavla.coach import file_reader
from kahvehane_tavla.formats.mat_games import GameReader
from tests.support.mat import TWO_GAMES
from tests.support.waiting import eventually


def run_until_it_exists(flag):
    """A job that a worker can load without loading the tests."""
    program = (
        f"import pathlib, time; flag = pathlib.Path({str(flag)!r}); flag.with_suffix('.began').touch()\n"
        "while not flag.exists(): time.sleep(0.01)"
    )
    return partial(exec, program, {})


@pytest.fixture
async def workers():
    async with Workers(1, niceness=0, prepare=time.time) as workers:
        yield workers


async def begun(workers, flag):
    running = asyncio.create_task(workers.run(run_until_it_exists(flag)))
    await eventually(flag.with_suffix(".began").exists)
    return running


async def test_a_cancelled_job_never_begins_and_one_that_runs_on_is_killed(workers, tmp_path):
    first = await workers.run(os.getpid)
    endless = await begun(workers, tmp_path / "never")
    queued = asyncio.create_task(workers.run(Path.touch, tmp_path / "queued"))
    wanted = asyncio.create_task(workers.run(os.getpid))
    await asyncio.sleep(0)

    queued.cancel()
    endless.cancel()

    assert await asyncio.wait_for(wanted, 60) != first
    assert not (tmp_path / "queued").exists()


async def test_a_cancelled_job_that_soon_ends_costs_no_new_process(workers, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "ABANDONED_JOB_SECONDS", 60)
    first = await workers.run(os.getpid)
    running = await begun(workers, tmp_path / "end")

    running.cancel()
    await asyncio.wait([running])
    (tmp_path / "end").touch()

    assert await workers.run(os.getpid) == first


async def test_a_crash_fails_only_its_own_job(workers):
    crashed, other = await asyncio.gather(
        workers.run(os._exit, 1), workers.run(abs, -3), return_exceptions=True
    )

    assert isinstance(crashed, Unavailable)
    assert other == 3


async def test_a_file_whose_uploader_has_gone_is_read_no_further(monkeypatch):
    loop = asyncio.get_running_loop()
    games_read = []
    read_game = GameReader.read

    async def leave():
        for upload in abandoned:
            upload.cancel()
        await asyncio.wait(abandoned)

    def read_and_note(reader):
        if not games_read:
            asyncio.run_coroutine_threadsafe(leave(), loop).result()
        games_read.append(reader)
        read_game(reader)

    monkeypatch.setattr(GameReader, "read", read_and_note)
    async with file_reader.FileReader() as files:
        abandoned = [asyncio.create_task(files.read(NewImport(TWO_GAMES))) for _ in range(3)]
        await asyncio.sleep(0)
        wanted = await files.read(NewImport(TWO_GAMES))

    assert (len(wanted.games), len(games_read)) == (2, 1 + 2)
