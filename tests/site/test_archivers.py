"""Several archivers at once, and results that have left their stream."""

import asyncio
import secrets
from contextlib import asynccontextmanager
from itertools import count

import pytest
from msgspec import json
from msgspec.structs import replace

from kahvehane.config.settings import Settings
from kahvehane.contracts.referee import Open, ViewRequest, referee_of
from kahvehane.log.consumer import until_checkpoints_consumed
from kahvehane.log.playtime import wall_time
from kahvehane.log.provision import restart_results
from kahvehane.log.results import Annulment, Lost, ResultLog
from kahvehane.log.streams import RESULT_STREAM, Conflict, subject_of, write_after
from kahvehane.log.tables import ARCHIVED, TableLog
from kahvehane.messaging.bus import Unavailable
from kahvehane.table.ids import TableId
from kahvehane_archive import locks, result_stream
from kahvehane_archive.archiver import Archiver
from kahvehane_archive.files import DamagedFile
from kahvehane_archive.index import adopt_files
from kahvehane_archive.locks import lease_on, step
from kahvehane_archive.result_files import pack_results
from kahvehane_archive.result_index import (
    adopt_results,
    faults_in_result_files,
    indexed_result_files,
    rewrite_result_file,
)
from kahvehane_archive.result_stream import archive_results, continue_archived_results
from kahvehane_archive.store import Store
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.backups.history import lost_since, results_without_tables
from kahvehane_ops.backups.saving import back_up
from kahvehane_ops.instance import instance_at
from kahvehane_ops.parts import serving
from kahvehane_projections.rebuild import rebuild
from kahvehane_projections.rewards.ledger import Ledger
from kahvehane_tavla.rules import ResignMatch
from tests.support.archiving import archive_here, in_jetstream, rows, whole_log
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import rewards_of
from tests.support.planting import store
from tests.support.results import result
from tests.support.site import Site
from tests.support.waiting import eventually

SEEDS = count(1)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("archivers") / "data", archive_every_seconds=0) as running:
        yield running


async def ended_table(site, shard=0):
    played = OfflineTable(seed=next(SEEDS), start=FAR_AHEAD, shard=shard).play(4)
    played.send(0, ResignMatch())
    await store(site, played.revealed())
    async with site.bus() as bus:
        await asyncio.wait_for(until_checkpoints_consumed(bus), 30)
    return played


class HeldStore(Store):
    """An archiver that uses it stops before each write, until it is let go."""

    def __init__(self, url):
        super().__init__(url)
        self.shard = asyncio.get_running_loop().create_future()
        self.let_go = asyncio.Event()

    async def write(self, name, data):
        if not self.shard.done():
            self.shard.set_result(int(name.split("/")[1]))
        await self.let_go.wait()
        await super().write(name, data)


@asynccontextmanager
async def held_archiver(site):
    """It is in the middle of a shard."""
    async with whole_log(site) as (bus, archive, _):
        archive.store = held = HeldStore(archive.store.url)
        archiver = Archiver(bus, archive, wall_time())
        running = asyncio.create_task(archiver.run(wait=False))
        try:
            await asyncio.wait_for(held.shard, 30)
            yield held, running, archiver.done
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)


async def tables_moved_without_waiting(site):
    async with whole_log(site) as (bus, archive, _):
        archiver = Archiver(bus, archive, wall_time())
        await archiver.run(wait=False)
    return archiver.done.tables


def reading_the_whole_log(site):
    return archive_of(Settings(database_url=site.addresses["database_url"]))


async def test_two_archivers_work_at_once_on_different_shards_and_a_third_takes_neither(site):
    await asyncio.gather(ended_table(site, 0), ended_table(site, 1))

    async with held_archiver(site) as one, held_archiver(site) as other:
        assert {held.shard.result() for held, *_ in (one, other)} == {0, 1}
        assert await tables_moved_without_waiting(site) == 0
        for held, *_ in (one, other):
            held.let_go.set()
        await asyncio.gather(one[1], other[1])

    assert (one[2].tables, other[2].tables, await in_jetstream(site)) == (1, 1, set())


async def test_an_archiver_that_hangs_loses_its_shard_and_indexes_nothing_when_it_wakes(site, monkeypatch):
    table = (await ended_table(site)).table.id
    monkeypatch.setattr(locks, "LEASE_SECONDS", 2)

    async with held_archiver(site) as (held, running, done):
        monkeypatch.undo()
        await eventually(lambda: tables_moved_without_waiting(site))
        held.let_go.set()

        with pytest.raises(Unavailable):
            await running

    assert (done.tables, table in await in_jetstream(site)) == (0, False)


async def test_a_backup_does_not_wait_for_a_file_in_the_making_and_nothing_moves_until_it_ends(site):
    table = (await ended_table(site)).table.id

    async with held_archiver(site) as (held, running, _):
        async with reading_the_whole_log(site) as archive:
            held.let_go.set()
            await asyncio.wait([running], timeout=0.5)
            assert (running.done(), await archive.among([table])) == (False, set())
        await running

    assert table not in await in_jetstream(site)


async def test_a_backup_waits_for_the_step_under_way_and_goes_before_the_next(site):
    order = []

    async def back_up():
        async with reading_the_whole_log(site):
            order.append("backup")

    async def is_waiting():
        async with index.transaction() as transaction:
            return not await locks.is_free(transaction.connection, locks.WHOLE_LOG)

    async with site.schema("archive") as index, lease_on(index, "shard 0") as lease:
        async with step(index, lease):
            backup = asyncio.create_task(back_up())
            await eventually(is_waiting)
            await asyncio.wait([backup], timeout=0.3)
            order.append("step")
        async with step(index, lease):
            order.append("next step")
        await backup

    assert order == ["step", "backup", "next step"]


async def move_results(bus, archive, age=0):
    async with lease_on(archive.index, "results") as lease:
        await asyncio.sleep(0.002)  # ages are in whole milliseconds
        return await archive_results(bus, archive, lease, age)


async def rated_results(bus, archive, how_many=4):
    """Between two players, so their order decides the ratings."""
    players = [secrets.token_hex(4) for _ in range(2)]
    results = [result((1, 2) if n % 3 else (2, 1), players, at=wall_time()) for n in range(how_many)]
    for each in results:
        await ResultLog(bus, archive).append(each)
    return results


async def entries_of(log):
    entries = {}
    length = await log.length()
    while batch := await log.after(max(entries, default=0), length):
        entries |= batch
    return entries


async def in_stream(bus):
    return (await bus.jetstream.stream_info(RESULT_STREAM)).state.messages


async def projections_of(site):
    names = await rows(
        site, "projections", "SELECT tablename FROM pg_tables WHERE schemaname = 'projections'"
    )
    async with site.schema("projections") as projections:
        return {name: sorted(map(repr, await projections.rows(f"TABLE {name}"))) for (name,) in names}


async def rebuilt(site, bus, archive):
    await rebuild(site.addresses["database_url"], bus, archive, progress=lambda _count: None)
    return await projections_of(site)


async def test_results_leave_the_stream_and_every_reader_and_a_rebuild_get_the_same(site, monkeypatch):
    monkeypatch.setattr(result_stream, "FILE_ENTRIES", 3)
    async with whole_log(site) as (bus, archive, _):
        log = ResultLog(bus, archive)
        first, second, *_ = await rated_results(bus, archive)
        await log.annul(Annulment(first, wall_time()))
        await bus.jetstream.publish("result.junk", b"not\njson \xff")
        await rated_results(bus, archive)
        entries = await entries_of(log)
        before = await rebuilt(site, bus, archive)
        assert await move_results(bus, archive, age=60_000) == 0

        assert await move_results(bus, archive) == len(entries)

        assert await in_stream(bus) == 1
        assert await rebuilt(site, bus, archive) == before
        for reader in (log, ResultLog(bus)):  # the second asks projections
            assert await entries_of(reader) == entries
            assert (await reader.of(second.table), await reader.is_annulled(first.table)) == (second, True)
            await reader.append(replace(second, turns=1))
            with pytest.raises(Conflict):
                await reader.annul(Annulment(first, wall_time()))
        assert await log.length() == len(entries)


async def test_an_entry_that_a_frozen_writer_appends_again_counts_once(site):
    async with whole_log(site) as (bus, archive, _), site.schema("projections") as projections:
        first, second, *_ = await rated_results(bus, archive)
        await ResultLog(bus, archive).annul(annulment := Annulment(second, wall_time()))
        await rated_results(bus, archive, 1)
        await move_results(bus, archive)
        ledger = Ledger(projections, bus, archive)
        await ledger.catch_up()
        before = await projections_of(site)

        await write_after(bus, f"result.{first.table}", 0, json.encode(replace(first, turns=1)))
        await write_after(bus, f"result.{second.table}.annulled", 0, json.encode(annulment))
        await ledger.catch_up()

        assert await projections_of(site) | {"position": None} == before | {"position": None}
        assert (ledger.passed_over, await ResultLog(bus, archive).of(first.table)) == ({}, first)


async def test_a_referee_knows_an_archived_table_whose_result_has_left_even_if_a_part_comes_back(
    site, members
):
    played = await ended_table(site)
    table = TableId.parse(played.table.id)
    referee = referee_of("tavla")
    async with whole_log(site) as (bus, archive, _):
        await archive_here(bus, archive)
        await rated_results(bus, archive, 1)
        await move_results(bus, archive)
        assert not await ResultLog(bus).in_stream(str(table))

        for may_be_old in (True, False):
            opening = Open(str(table), members[0].id, {}, may_be_old=may_be_old)
            assert (await referee.open.ask(bus, opening)).table == played.table
        assert str(table) not in await in_jetstream(site)

        await bus.jetstream.publish(subject_of(table), json.encode(played.commits[0]))

        assert (await TableLog(bus).head(table)).sequence == ARCHIVED
        assert (await referee.view.ask(bus, ViewRequest(str(table), None))).table == played.table


@pytest.mark.parametrize(
    "last_step", ["write_result_file", "add_result_file", "advance_boundary", "stream_api"]
)
async def test_moving_results_can_break_off_after_any_step(site, monkeypatch, last_step):
    take = getattr(result_stream, last_step)

    async def take_and_stop(*arguments):
        await take(*arguments)
        raise InterruptedError

    async with whole_log(site) as (bus, archive, _):
        await rated_results(bus, archive)
        entries = await entries_of(log := ResultLog(bus, archive))
        with monkeypatch.context() as patch:
            patch.setattr(result_stream, last_step, take_and_stop)
            with pytest.raises(InterruptedError):
                await move_results(bus, archive)
        assert await entries_of(log) == entries

        await move_results(bus, archive)

        assert (await entries_of(log), await in_stream(bus)) == (entries, 1)


@pytest.mark.parametrize("replayed", [0, 2, "all"])
async def test_a_restored_stream_goes_on_where_the_archive_ends_whatever_it_replays(site, replayed):
    async with whole_log(site) as (bus, archive, _):
        await rated_results(bus, archive)
        await move_results(bus, archive)
        archived = await archive.results_after(0)
        later = await rated_results(bus, archive, 2)
        entries = await entries_of(log := ResultLog(bus, archive))
        await restart_results(bus, first_sequence=1)
        for each in archived if replayed == "all" else archived[len(archived) - replayed :]:
            await bus.jetstream.publish(each.subject, each.data)
        for each in later:
            await bus.jetstream.publish(f"result.{each.table}", json.encode(each))

        await continue_archived_results(bus, archive)

        assert (await entries_of(log), await in_stream(bus)) == (entries, len(later))


async def test_a_lost_stream_goes_on_where_the_archive_ends(site, members):
    async with whole_log(site) as (bus, archive, _), site.schema("projections") as projections:
        await rated_results(bus, archive)
        await move_results(bus, archive)
        entries = await entries_of(log := ResultLog(bus, archive))
        await restart_results(bus, first_sequence=1)

        await continue_archived_results(bus, archive)

        assert await entries_of(log) == entries
        await Ledger(projections, bus, archive).catch_up()
        settings = Settings(database_url=site.addresses["database_url"])
        assert await serving._database_problems("projections", settings, bus) == []
        [new] = await rated_results(bus, archive, 1)
        assert await entries_of(log) == entries | {len(entries) + 1: new}
        await rewards_of(members[0], new.table)


async def test_a_backup_holds_the_same_history_after_results_have_moved(site, tmp_path):
    earlier, later = tmp_path / "earlier.zip", tmp_path / "later.zip"
    async with whole_log(site) as (bus, archive, _), instance_at(site.data) as instance:
        without_tables = {each.table for each in await rated_results(bus, archive)}
        await back_up(instance, None, earlier, progress=lambda _count: None)
        await rated_results(bus, archive, 2)
        await move_results(bus, archive)
        await back_up(instance, None, later, progress=lambda _count: None)

    with earlier.open("rb") as old, later.open("rb") as new:
        assert (lost_since(old, later), lost_since(new, earlier)) == ("", "2 of its results")
    assert without_tables <= set(results_without_tables(later))


async def test_the_files_of_results_and_their_rows_are_each_made_again_from_the_other(site):
    async with whole_log(site) as (bus, archive, _):
        for _ in range(2):
            await rated_results(bus, archive)
            await move_results(bus, archive)
        entries = await entries_of(log := ResultLog(bus, archive))
        *_, file, _ = files = await indexed_result_files(archive)
        path = site.data / "archive" / file.name
        own = (await archive.results_after(file.first - 1))[: file.last - file.first + 1]
        for n in range(8):  # as sites that share the store could write
            await archive.store.write(
                *pack_results("", [replace(each, subject=f"result.{n}") for each in own])
            )

        async def lose_the_rows():
            await archive.index.rows("DELETE FROM result_entries")
            await archive.index.rows("DELETE FROM files WHERE shard IS NULL")

        path.unlink()
        assert [file.name in each async for each in faults_in_result_files(archive)] == [True]
        await rewrite_result_file(archive, file)
        await lose_the_rows()
        with pytest.raises(Unavailable, match="rebuild"):
            await entries_of(log)
        await adopt_files(archive, bus)
        assert (await entries_of(log), await indexed_result_files(archive)) == (entries, files)

        path.write_bytes(b"damaged")
        await lose_the_rows()
        with pytest.raises(DamagedFile, match="accept-loss"):
            await adopt_files(archive, bus)
        await adopt_results(archive, bus, accept_loss=True)
        assert await entries_of(log) == entries | {each.sequence: Lost() for each in own}
