"""The archive: nothing that reads a table can tell where it is, and no fault loses one."""

import asyncio
import json
import lzma
import signal
import subprocess
import sys
from contextlib import AsyncExitStack, suppress
from itertools import count
from zipfile import ZipFile

import pytest
from nats.js.api import RePublish, StreamConfig

from kahvehane.client import Client
from kahvehane.contracts.referee import Open, referee_of
from kahvehane.log.commit import read_commit
from kahvehane.log.playtime import wall_time
from kahvehane.log.purging import purge
from kahvehane.log.remaking import make_purgeable
from kahvehane.log.shards import stream_names
from kahvehane.messaging.bus import Unavailable
from kahvehane.table.ids import TableId
from kahvehane_archive import archiver
from kahvehane_archive.files import without_snapshot
from kahvehane_archive.store import Store
from kahvehane_okey.rules import OKEY
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.archiving import (
    archive_here,
    archive_now,
    command,
    in_jetstream,
    rows,
    stored_commits,
    whole_log,
)
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import page, rewards_of
from tests.support.planting import store
from tests.support.playing import match_between, play_out, play_turn
from tests.support.s3 import BUCKET, s3_server
from tests.support.site import Site
from tests.support.waiting import eventually

SEEDS = count(1)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("archive") / "data", separate=True, archive_every_seconds=0) as running:
        yield running


async def killed_at(step, site, *arguments):
    killing = [
        sys.executable,
        "-m",
        "tests.support.killed_archiver",
        str(step),
        *arguments,
        "--data",
        site.data,
    ]
    done = await asyncio.to_thread(subprocess.run, killing, capture_output=True)
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return done.returncode != 0


async def ended_table(site, client, game=TAVLA):
    """In shard 0."""
    options = {"length": 1} if game is TAVLA else {}
    played = OfflineTable(game, next(SEEDS), None, FAR_AHEAD, **options).play().revealed()
    await rewards_of(client, await store(site, played))
    return played


async def test_a_table_reads_the_same_from_the_archive_and_one_in_play_stays(site, members, tmp_path):
    one, other = members
    async with match_between(one, other, length=1) as seats:
        await one.say(tavla := seats[0].table.id, "Rastgele")
        await play_out(seats)
    await rewards_of(one, tavla)
    okey = (await ended_table(site, one, OKEY)).table.id

    deltas = {(tavla, each.version) for each in await site.history(tavla) if each.is_delta}

    async def commits():
        """The archive gives a delta a snapshot too."""
        stored = [read_commit(data) for _, data in await stored_commits(site)]
        return [without_snapshot(each) if (each.table, each.version) in deltas else each for each in stored]

    async def answers():
        async with site.schema("projections") as projections:
            await projections.rows("DELETE FROM records")  # so that each is made again
        views = [(await one.view(table), await one.record(table)) for table in (tavla, okey)]
        timeline = await command(site, "inspect", okey, "--json")
        return views, await one.mat(tavla), await one.chat(tavla), timeline.stdout, await commits()

    async with match_between(one, other) as live:
        before = await answers()
        recent = await command(site, "archive", "--older-than", 3600)
        assert json.loads(recent.stdout)["tables"] == 1  # the okey table is years old

        moved = await archive_now(site)

        assert (moved["tables"], moved["turns"]) == (1, seats[0].table.turns)
        assert await in_jetstream(site) == {live[0].table.id}
        assert await answers() == before
        await play_turn(live)
        await live[0].send(ResignMatch())
    assert 'id="page"' in await page(site, f"/t/{tavla}/replay", one)
    assert (await one.review(tavla)).turns
    rematch = await one.rematch(tavla)
    assert rematch == await other.rematch(tavla) != tavla
    async with one.connect(rematch, TAVLA) as seat, other.connect(rematch, TAVLA):
        await seat.until(lambda: seat.table.turn)
        await seat.send(ResignMatch())  # or it would end by itself, in the middle of a later test
    files = list((site.data / "archive").rglob("*.xz"))
    assert moved["bytes"] in [file.stat().st_size for file in files]
    of_tables = (site.data / "archive/tables").rglob("*.xz")
    lines = [
        json.loads(line) for file in of_tables for line in lzma.decompress(file.read_bytes()).splitlines()
    ]
    assert {(each["table"], each["snapshot"]) for each in lines} == {(tavla, None), (okey, None)}

    await command(site, "backup", tmp_path / "site.zip")
    with ZipFile(tmp_path / "site.zip") as backup:
        saved = [line for n in (0, 1) for line in backup.read(f"streams/TABLES_{n}.txt").splitlines()]
        saved_files = [backup.read(name) for name in backup.namelist() if name.startswith("archive/")]
    assert sorted(saved_files) == sorted(file.read_bytes() for file in files)
    assert sorted(line.split(b" ", 1)[1] for line in saved) == sorted(
        data for table, data in await stored_commits(site) if table not in (tavla, okey)
    )


async def test_an_archived_table_is_never_opened_again(site, members):
    played = await ended_table(site, members[0])
    async with whole_log(site) as (bus, archive, _):
        await archive_here(bus, archive)

        view = await referee_of("tavla").open.ask(bus, Open(played.table.id, members[0].id, {}))

    assert view.table == played.table
    assert played.table.id not in await in_jetstream(site)


async def test_a_commit_that_comes_while_its_table_is_archived_is_kept(site, members, monkeypatch):
    one, other = members
    async with match_between(one, other) as seats:
        await seats[0].send(ResignMatch())
        await seats[0].until(lambda: seats[0].table.seed)
    table = seats[0].table.id
    await rewards_of(one, table)
    await eventually(lambda: _all_caught_up(site))

    async def purge_after_a_rematch(bus, last_sequences):
        if table in last_sequences:
            await one.rematch(table)
        await purge(bus, last_sequences)

    async with whole_log(site) as (bus, archive, log):
        with monkeypatch.context() as patch:
            patch.setattr(archiver, "purge", purge_after_a_rematch)
            await archive_here(bus, archive)
        assert len(await site.history(table)) == 1
        whole = [commit async for commit in log.history(TableId.parse(table))]
        assert [each.version for each in whole] == list(range(1, seats[0].version + 2))

        await archive_now(site)

        assert table not in await in_jetstream(site)
        assert [commit async for commit in log.history(TableId.parse(table))] == whole
    assert (await other.view(table)).table.rematch


async def _all_caught_up(site):
    return all([await site.caught_up(name) for name in ("clock", "lobby", "notify", "projections")])


async def test_nothing_leaves_until_every_consumer_has_passed_it(site, members):
    async with whole_log(site) as (bus, archive, _):
        with site.without("notify"):
            played = await ended_table(site, members[0])
            await archiver.Archiver(bus, archive, wall_time()).run()
            assert played.table.id in await in_jetstream(site)

        await archive_here(bus, archive)

    assert played.table.id not in await in_jetstream(site)


async def test_an_archiver_that_is_killed_at_any_step_loses_nothing(site, members):
    await archive_now(site)
    for step in count(1):
        tables = {(await ended_table(site, members[0])).table.id for _ in range(2)}
        before = await stored_commits(site)

        was_killed = await killed_at(step, site, "archive", "--older-than", "0")

        assert await stored_commits(site) == before, step
        async with whole_log(site) as (bus, archive, _):
            await archive_here(bus, archive)
        assert (await stored_commits(site), tables & await in_jetstream(site)) == (before, set()), step
        if not was_killed:
            break
    assert step == 8  # writing, reading back, indexing and two purges; writing and reading back the results


async def test_audit_names_a_damaged_and_a_missing_file_and_rebuild_finds_a_lost_index(site, members):
    async with whole_log(site) as (bus, archive, _):
        names = []
        for _ in range(2):
            played = await ended_table(site, members[0])
            await archive_here(bus, archive)
            names += await archive.index.rows("SELECT file FROM tables WHERE table_id = %s", played.table.id)
        damaged, missing = (site.data / "archive" / name for (name,) in names)
        kept = {file: file.read_bytes() for file in (damaged, missing)}
        damaged.write_bytes(kept[damaged][:50] + b"x" + kept[damaged][51:])
        missing.unlink()

        audit = await command(site, "audit", "--json")
        backup = await command(site, "backup", site.data / "site.zip")

        found = [each["detail"] for each in json.loads(audit.stdout)["findings"] if each["kind"] == "archive"]
        assert sorted((damaged.name in each, missing.name in each) for each in found) == [
            (False, True),
            (True, False),
        ]
        assert (audit.returncode, backup.returncode, "the archive file" in backup.stderr) == (1, 1, True)
        assert "Forgot 1 tables" in (await command(site, "archive", "--forget", names[1][0])).stdout
        for file, data in kept.items():
            file.write_bytes(data)
        await archive.index.rows("DELETE FROM files")

    assert "that the index lacked" in (await command(site, "rebuild")).stdout
    assert (await command(site, "audit")).stdout.endswith("Findings: none.\n")


async def test_archiving_to_another_place_than_the_sites_is_refused(site, tmp_path):
    done = await command(site, "archive", KAHVEHANE_ARCHIVE_URL=str(tmp_path))

    assert (done.returncode, "is that the site's archive_url?" in done.stderr) == (1, True)


async def test_jetstreams_folder_shrinks(tmp_path):
    """On a site of its own, because one commit of another test's table would keep a whole block."""

    def size():
        return sum(file.stat().st_size for file in tmp_path.glob("data/nats/**/TABLES_0/msgs/*"))

    with Site(tmp_path / "data", archive_every_seconds=0) as own:
        async with Client(own.url) as client, whole_log(own) as (bus, archive, _):
            await asyncio.gather(*(ended_table(own, client, OKEY) for _ in range(40)))
            before = size()

            await archive_here(bus, archive)

        await eventually(lambda: size() < before / 2)


async def test_a_stream_of_the_first_release_is_made_purgeable_whatever_step_is_killed(site):
    config = StreamConfig(
        name="TABLES_2",
        subjects=["table.2.>"],
        deny_delete=True,
        deny_purge=True,
        republish=RePublish(src="table.2.>", dest="live.table.2.>"),
    )
    async with site.bus() as bus, AsyncExitStack() as referees_away:
        await bus.jetstream.add_stream(config)
        refused = await command(site, "provision")
        assert (refused.returncode, "stop the referees" in refused.stderr) == (1, True)
        for referee in ("tavla", "okey"):
            referees_away.enter_context(site.without(referee))
        for step in count(1):
            with suppress(Exception):
                await bus.jetstream.delete_stream("TABLES_2")
            await bus.jetstream.add_stream(config)
            await bus.jetstream.add_consumer("TABLES_2", durable_name="kept")
            for n in range(3):
                await bus.jetstream.publish(f"table.2.{n}", b"%d" % n)

            was_killed = await killed_at(step, site, "provision")
            await make_purgeable(bus, "TABLES_2", "table.2.>")

            info = await bus.jetstream.stream_info("TABLES_2")
            assert (info.config.deny_purge, info.config.deny_delete, info.config.subjects[:1]) == (
                False,
                True,
                ["table.2.>"],
            )
            assert [(await bus.jetstream.get_msg("TABLES_2", n + 1)).data for n in range(3)] == [
                b"0",
                b"1",
                b"2",
            ]
            assert (await bus.jetstream.consumer_info("TABLES_2", "kept")).num_pending == 3
            assert "SNAPSHOT_TABLES_2" not in await stream_names(bus)
            if not was_killed:
                break
    assert step > 8
    await eventually(site.is_ready)


async def test_a_site_archives_by_itself_to_s3_and_serves_from_it(tmp_path, monkeypatch):
    (tmp_path / "s3").mkdir()
    with s3_server(tmp_path / "s3") as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        url = f"s3://{BUCKET}/club"

        async def takes_files():
            with suppress(Unavailable, OSError):
                await Store(url).write("probe", b"x")
                return True

        settings = {"archive_url": url, "archive_after_seconds": 0.1, "archive_every_seconds": 1}
        with Site(tmp_path / "data", **settings) as own:
            await eventually(takes_files, 90)
            async with Client(own.url) as client:
                played = await ended_table(own, client)

                async def has_left():
                    has_result = await rows(own, "archive", "TABLE result_entries")
                    return has_result and played.table.id not in await in_jetstream(own)

                await eventually(has_left, 60)

                record = json.loads(await client.record(played.table.id))
                assert record | {"signature": None} == played.record() | {"signature": None}
            assert (await command(own, "audit")).stdout.endswith("Findings: none.\n")
            folders = [name.partition("/")[0] for name in await Store(url).names()]
            assert (folders, (own.data / "archive").exists()) == (["results", "tables"], False)
