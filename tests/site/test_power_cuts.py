"""Nothing that was acknowledged is lost in a power cut. `tests/support/power.py` says how it is cut."""

import asyncio
import json
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from types import SimpleNamespace

import pytest

from kahvehane.client import Client
from kahvehane.log.fold import replay
from kahvehane.runtime.database import connect_directly
from kahvehane_archive.store import Store
from kahvehane_audit import verify
from kahvehane_audit.tournaments import verify_tournament
from kahvehane_ops.local_servers.folder import write_private
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.archiving import archive_now, command, findings, in_jetstream, stored_commits
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import PASSWORD, rewards_of
from tests.support.planting import store
from tests.support.playing import a_play, match_between
from tests.support.power import Disk, cut_power
from tests.support.site import KAHVEHANE, Site
from tests.support.tournaments import act, organised, players_of, resign_to, until
from tests.support.waiting import eventually

SEEDS = count(1)


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    with Disk(tmp_path_factory.mktemp("power")) as own:
        yield own


@pytest.fixture(scope="module")
def site(disk):
    with Site(disk.folder / "data", archive_every_seconds=0) as running:
        yield running


async def cut_and_start(site, disk, *commands):
    await asyncio.to_thread(cut_power, disk, site.process, *commands)
    await asyncio.to_thread(site.start)


async def assert_audit_is_clean(site):
    assert await findings(site) == []


async def ended_matches(site, members, how_many):
    players = [each.id for each in members]
    matches = [OfflineTable(TAVLA, next(SEEDS), players, FAR_AHEAD).play(12) for _ in range(how_many)]
    for match in matches:
        match.send(0, ResignMatch())
    await asyncio.gather(*(store(site, match.revealed()) for match in matches))
    for match in matches:
        await rewards_of(members[0], match.table.id)
    return matches


@asynccontextmanager
async def held_up(site, lock, *arguments):
    """Gives the process of a command that has come as far as needing this lock."""
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = %s::regclass AND mode = %s"
    table, held, wanted = lock
    holder = await connect_directly(site.addresses["database_url"])
    await holder.execute(f"BEGIN; LOCK {table} IN {held} MODE")
    process = await asyncio.to_thread(subprocess.Popen, [KAHVEHANE, *arguments, "--data", site.data])

    async def is_waiting():
        assert process.poll() is None
        return await (await holder.execute(waiting, [table, wanted])).fetchone()

    try:
        await eventually(is_waiting, 60)
        yield process
    finally:
        await holder.close()
        process.kill()
        process.wait()


async def test_matches_that_were_archived_just_before_a_power_cut_stay_ended(site, disk, members):
    matches = await ended_matches(site, members, 8)
    await store(
        site, OfflineTable(seed=next(SEEDS), start=FAR_AHEAD).play(2)
    )  # which keeps their block in use
    assert (await archive_now(site))["tables"] == len(matches)
    before = await stored_commits(site)

    await cut_and_start(site, disk)

    assert await stored_commits(site) == before
    assert (await command(site, "rebuild")).returncode == 0
    for match in matches:
        assert (await members[0].view(match.table.id)).table == match.table
        assert json.loads(await members[0].record(match.table.id))["outcome"] == match.record()["outcome"]
    await archive_now(site)
    assert not {each.table.id for each in matches} & await in_jetstream(site)


async def test_a_power_cut_in_the_middle_of_archiving_loses_nothing(site, disk, members):
    tables = {each.table.id for each in await ended_matches(site, members, 4)}
    before = await stored_commits(site)
    after_one_purge = [sys.executable, "-m", "tests.support.killed_archiver", "4"]
    await asyncio.to_thread(
        subprocess.run, [*after_one_purge, "archive", "--older-than=0", "--data", site.data]
    )
    assert len(tables & await in_jetstream(site)) == 3

    await cut_and_start(site, disk)

    assert await stored_commits(site) == before
    await archive_now(site)
    assert (await stored_commits(site), tables & await in_jetstream(site)) == (before, set())
    await assert_audit_is_clean(site)


async def test_a_power_cut_during_play_loses_no_move_account_or_word(site, disk, member):
    pairs = [(await member(), await member()) for _ in range(3)]

    async def keep_playing(seat):
        while await seat.my_turn():
            await seat.send(a_play(seat))

    async with AsyncExitStack() as stack:
        matches = [await stack.enter_async_context(match_between(*pair, length=7)) for pair in pairs]
        seats = [seat for match in matches for seat in match]
        newcomer = await member()
        await pairs[0][0].say(seats[0].table.id, "Elektrik gidiyor")
        players = [asyncio.create_task(keep_playing(seat)) for seat in seats]
        await eventually(lambda: all(seat.table.turns > 4 for seat in seats))

        await asyncio.to_thread(cut_power, disk, site.process)

        for player in players:
            player.cancel()
        await asyncio.gather(*players, return_exceptions=True)
        seen = [(seat.version, seat.table) for seat in seats]
    await asyncio.to_thread(site.start)

    for version, table in seen:
        assert [*replay(TAVLA, await site.history(table.id))][version - 1].table == table
    async with Client(site.url) as again:
        assert (await again.sign_in(newcomer.name, PASSWORD)).id == newcomer.id
    assert "Elektrik gidiyor" in str(await pairs[0][1].chat(seats[0].table.id))
    for (one, other), (_, table) in zip(pairs, seen[::2], strict=True):
        await resign_to(one, other, table.id)
        assert [share.won for share in (await rewards_of(one, table.id)).shares] == [True, False]
        assert verify(await one.record(table.id)).fault is None


async def test_a_tournament_goes_on_after_a_power_cut_with_the_results_that_it_had(site, disk, member):
    organiser = await member()
    entrants = {each.id: each for each in [await member() for _ in range(4)]}
    tournament = await organised(organiser, entrants.values())
    await act(organiser, tournament, "start")
    drawn = await organiser.tournament(tournament)
    (first, third), (second, fourth) = [
        [entrants[each] for each in players_of(drawn, m)] for m in drawn.matches
    ]
    await resign_to(first, third, drawn.matches[0].table)

    await cut_and_start(site, disk)

    await resign_to(second, fourth, drawn.matches[1].table)
    final = (await until(organiser, tournament, lambda view: len(view.matches) > 2)).matches[2]
    await resign_to(first, second, final.table)
    view = await until(organiser, tournament, lambda view: view.seed)
    assert [view.sides[each.side][0] for each in view.standings[:2]] == [first.id, second.id]
    records = {each.table: await first.record(each.table) for each in view.matches}
    assert verify_tournament(await first.tournament_record(tournament), None, records) == (3, 3, 0, 0)


async def test_a_power_cut_during_a_backup_leaves_the_one_before_it_whole(site, disk, members, tmp_path):
    [match] = await ended_matches(site, members, 1)
    await archive_now(site)
    file = disk.folder / "site.zip"
    assert (await command(site, "backup", file)).returncode == 0

    async with held_up(
        site, ("lobby.blocks", "ACCESS EXCLUSIVE", "AccessShareLock"), "backup", file
    ) as backup:
        await cut_and_start(site, disk, backup)

    restored = SimpleNamespace(data=tmp_path / "restored")
    assert (await command(restored, "restore", file)).returncode == 0
    audits = [json.loads((await command(each, "audit", "--json")).stdout) for each in (site, restored)]
    assert [each["findings"] for each in audits] == [[], []]
    assert audits[0]["tables"] == audits[1]["tables"]
    assert (await command(restored, "inspect", match.table.id)).returncode == 0
    assert (await command(site, "backup", file)).returncode == 0


async def test_a_power_cut_during_a_rebuild_leaves_the_projections_that_were_in_use(site, disk, members):
    await ended_matches(site, members, 2)

    async def what_is_shown():
        return await members[0].my_tables(), await members[0].request("GET", f"/api/players/{members[0].id}")

    before = await what_is_shown()

    async with held_up(
        site, ("projections.tables", "ACCESS SHARE", "AccessExclusiveLock"), "rebuild"
    ) as rebuild:
        await cut_and_start(site, disk, rebuild)

    assert await what_is_shown() == before
    assert (await command(site, "rebuild")).returncode == 0
    assert await what_is_shown() == before
    await assert_audit_is_clean(site)


async def test_a_key_and_an_archive_file_are_on_disk_as_soon_as_they_are_written(tmp_path):
    """Each has a power cut of its own, since syncing one file can save another."""
    with Disk(tmp_path) as own:
        write_private(own.folder / "dice-keys", b"key")
        cut_power(own)
        await Store(str(own.folder / "archive")).write("tables/0/file", b"commits")
        cut_power(own)

        assert (own.folder / "dice-keys").read_bytes() == b"key"
        assert (own.folder / "archive/tables/0/file").read_bytes() == b"commits"
