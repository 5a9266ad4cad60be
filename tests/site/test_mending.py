"""NATS can undo a purge in a crash: the archive's index decides, and what came back is purged again.

Here commits are brought back by storing them again, which works on every version of NATS.
"""

import json
from copy import copy
from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace

import pytest
from msgspec import Raw
from msgspec import json as fast_json

from kahvehane.config.installed import CONSUMERS
from kahvehane.contracts.referee import CommandRequest, Tick, referee_of
from kahvehane.log.streams import subject_of
from kahvehane.table.ids import TableId
from kahvehane_archive.consumers import hand_to
from kahvehane_archive.files import as_lines, name_for, pack
from kahvehane_archive.index import add_file
from kahvehane_tavla.rules import ResignMatch
from tests.support.archiving import (
    archive_here,
    archive_now,
    command,
    findings,
    in_jetstream,
    rows,
    stored_commits,
    whole_log,
)
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import rewards_of
from tests.support.planting import store
from tests.support.pure_table import refused
from tests.support.site import Site
from tests.support.tournaments import act, opened, organised, players_of, resign_to, until
from tests.support.waiting import eventually

SEEDS = count(1)
LONG_AFTER = 2 * FAR_AHEAD


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("mending") / "data", separate=True, archive_every_seconds=0) as running:
        yield running


async def archived_match(site, members):
    """A whole match, which seat 0 resigned and which is archived, and a copy of it as it stood earlier."""
    whole = OfflineTable(seed=next(SEEDS), players=[each.id for each in members], start=FAR_AHEAD).play(4)
    half = copy(whole)
    half.commits = whole.commits.copy()
    whole.play(8).send(0, ResignMatch())
    await rewards_of(members[0], await store(site, whole.revealed()))
    async with whole_log(site) as (bus, archive, _):
        await archive_here(bus, archive)
    assert whole.table.id not in await in_jetstream(site)
    return whole, half


def ended_otherwise(half, turns):
    half.play(turns).wait(1)
    half.send(1, ResignMatch())
    return half.revealed()


async def bring_back(site, commits):
    async with site.bus() as bus:
        for commit in commits:
            stored = await bus.jetstream.publish(
                subject_of(TableId.parse(commit.table)), fast_json.encode(commit)
            )
    await consumed(site)
    return stored.seq


async def consumed(site):
    for name in CONSUMERS:
        await eventually(lambda name=name: site.caught_up(name))


async def derive_as_an_earlier_release_did(site, commits):
    """`catch-up` passes no filter."""
    async with site.bus() as bus:
        for name in CONSUMERS:
            assert await hand_to(bus, name, list(map(fast_json.encode, commits))) == {}


async def file_of(site, table):
    [(name,)] = await rows(site, "archive", "SELECT file FROM tables WHERE table_id = %s", table)
    return name


async def doctors_advice(site):
    findings = map(json.loads, (await command(site, "doctor", "--json")).stdout.splitlines())
    return next(each["advice"] for each in findings if each["check"] == "archive")


async def listed_outcome(client, table):
    return next(each.outcome for each in (await client.my_tables()).tables if each.table == table)


async def test_a_match_that_comes_back_half_played_is_ignored_by_every_reader_and_purged_again(site, members):
    one = members[0]
    whole, half = await archived_match(site, members)
    table = whole.table.id
    before = await stored_commits(site)
    await rows(site, "clock", "DELETE FROM wakeups")  # as they are after a week
    await rows(site, "lobby", "DELETE FROM table_states")

    await bring_back(site, half.commits)

    assert (await one.view(table)).table == whole.table
    async with site.bus() as bus:
        resignation = CommandRequest(table, one.id, "again", Raw(fast_json.encode(ResignMatch())))
        with refused("table_ended"):
            await referee_of("tavla").command.ask(bus, resignation)
        await referee_of("tavla").tick.ask(bus, Tick(table, LONG_AFTER))
    assert len(await site.history(table)) == len(half.commits)
    assert await rows(site, "clock", "TABLE wakeups") == await rows(site, "lobby", "TABLE table_states") == []
    assert await stored_commits(site) == before
    assert (await command(site, "rebuild")).returncode == 0
    assert await listed_outcome(one, table) == whole.table.outcome
    assert json.loads(await one.record(table)) | {"signature": None} == whole.record() | {"signature": None}
    assert await findings(site) == []
    assert "kahvehane archive" in await doctors_advice(site)

    done = await command(site, "archive")

    assert "Mended 1 archived tables" in done.stderr
    assert (table in await in_jetstream(site), await stored_commits(site)) == (False, before)
    assert await doctors_advice(site) is None


@pytest.mark.parametrize("turns", [5, 14], ids=["sooner than the first", "later than the first"])
async def test_a_second_ending_that_an_earlier_release_added_is_undone(site, members, turns):
    one = members[0]
    whole, half = await archived_match(site, members)
    table = whole.table.id
    before = await stored_commits(site)
    second = ended_otherwise(half, turns)
    await bring_back(site, second.commits)
    await derive_as_an_earlier_release_did(site, second.commits[:-1])
    assert await listed_outcome(one, table) == second.table.outcome != whole.table.outcome

    assert (await one.view(table)).table == whole.table
    assert await stored_commits(site) == before

    await archive_now(site)

    assert await listed_outcome(one, table) == whole.table.outcome
    assert (table in await in_jetstream(site), await stored_commits(site)) == (False, before)


async def test_a_second_ending_that_an_earlier_release_archived_gives_way_to_the_first(site, members):
    one = members[0]
    whole, half = await archived_match(site, members)
    table = whole.table.id
    before = await stored_commits(site)
    second = ended_otherwise(half, 6)
    await derive_as_an_earlier_release_did(site, second.commits)
    data, blocks = pack({table: as_lines(second.commits)})
    async with whole_log(site) as (_, archive, _):
        await archive.store.write(name := name_for(0, datetime.now(UTC), data), data)
        await add_file(archive.index, name, blocks, sequences={})
        await archive.index.rows("UPDATE files SET is_checked = false")
    assert json.loads(await one.record(table))["outcome"] == second.record()["outcome"]
    assert await doctors_advice(site)

    await archive_now(site)

    assert await stored_commits(site) == before
    assert json.loads(await one.record(table))["outcome"] == whole.record()["outcome"]
    assert await findings(site) == []


async def test_a_table_that_an_earlier_backup_held_twice_is_archived_whole(site, members):
    whole, half = await archived_match(site, members)
    before = await stored_commits(site)
    name = await file_of(site, whole.table.id)
    (site.data / "archive" / name).unlink()
    await rows(site, "archive", "DELETE FROM files WHERE name = %s", name)
    await bring_back(site, whole.commits + ended_otherwise(half, 5).commits)
    assert await listed_outcome(members[0], whole.table.id) != whole.table.outcome

    await archive_now(site)

    assert await listed_outcome(members[0], whole.table.id) == whole.table.outcome
    assert (whole.table.id in await in_jetstream(site), await stored_commits(site)) == (False, before)


async def test_a_lost_index_is_found_again_though_its_tables_are_partly_back(site, members):
    whole, half = await archived_match(site, members)
    before = await stored_commits(site)
    await rows(site, "archive", "DELETE FROM files WHERE name = %s", await file_of(site, whole.table.id))
    await bring_back(site, half.commits)
    with refused("no_such_table"):
        await members[0].view(whole.table.id)
    assert "kahvehane rebuild" in (await command(site, "archive")).stderr

    assert "Found 1 archived tables" in (await command(site, "rebuild")).stdout

    assert await stored_commits(site) == before
    assert (await members[0].view(whole.table.id)).table == whole.table
    await archive_now(site)
    assert whole.table.id not in await in_jetstream(site)


async def test_a_table_that_an_earlier_release_forgot_can_be_forgotten_by_its_id(site, members):
    whole, half = await archived_match(site, members)
    table = whole.table.id
    name = await file_of(site, table)
    assert name in (await command(site, "archive", "--forget", table)).stderr
    (site.data / "archive" / name).unlink()
    await rows(site, "archive", "DELETE FROM files WHERE name = %s", name)
    await bring_back(site, half.commits)
    assert table in await doctors_advice(site)

    assert (await command(site, "archive", "--forget", table)).returncode == 0

    assert table not in await in_jetstream(site)
    assert await findings(site) == []


async def test_forgetting_a_file_keeps_a_table_that_jetstream_still_holds_whole(site, members):
    whole, _ = await archived_match(site, members)
    before = await stored_commits(site)
    name = await file_of(site, whole.table.id)
    (site.data / "archive" / name).unlink()
    await bring_back(site, whole.commits)
    await archive_now(site)  # which must not purge the only copy

    assert "Forgot 0 tables" in (await command(site, "archive", "--forget", name)).stdout

    await archive_now(site)
    assert (whole.table.id in await in_jetstream(site), await stored_commits(site)) == (False, before)


async def test_a_forgotten_table_of_a_tournament_stays_gone_and_the_audit_is_clean(site, member, tmp_path):
    one = await member()
    entrants = {each.id: each for each in [await member() for _ in range(4)]}
    await archive_now(site)
    tournament = await organised(one, entrants.values())
    await act(one, tournament, "start")
    view = await one.tournament(tournament)
    table = view.matches[0].table
    winner, loser = (entrants[each] for each in players_of(view, view.matches[0]))
    await resign_to(winner, loser, table)
    await until(one, tournament, lambda view: view.matches[0].result)
    commits = await site.history(table)
    await archive_now(site)
    name = await file_of(site, table)
    (site.data / "archive" / name).write_bytes(b"damaged")

    assert "Forgot 1 tables" in (await command(site, "archive", "--forget", name)).stdout

    assert await findings(site) == []
    await bring_back(site, commits[:-2])
    for question in (one.view, one.record):
        with refused("no_such_table"):
            await question(table)
    assert (await command(site, "rebuild")).returncode == 0
    assert table not in [each.table for each in (await winner.my_tables()).tables]
    assert (await command(site, "backup", tmp_path / "site.zip")).returncode == 0
    await archive_now(site)
    assert table not in await in_jetstream(site)
    restored = SimpleNamespace(data=tmp_path / "restored")
    assert (await command(restored, "restore", tmp_path / "site.zip")).returncode == 0
    assert await findings(restored) == []


async def test_a_tournament_goes_on_though_a_table_is_forgotten_before_its_result_is_entered(site, member):
    players = {each.id: each for each in [await member() for _ in range(4)]}
    organiser = await member()
    await archive_now(site)
    tournament = await organised(organiser, players.values())
    await act(organiser, tournament, "start")
    view = await organiser.tournament(tournament)
    match = view.matches[0]
    await opened(organiser, match.table)
    with site.without("tournaments"):
        await resign_to(*map(players.get, players_of(view, match)), match.table)
        await rewards_of(organiser, match.table)
        await eventually(lambda: site.events(match.table, "revealed"))
        await consumed(site)
        await archive_now(site)
        name = await file_of(site, match.table)
        (site.data / "archive" / name).unlink()
        assert "Forgot 1 tables" in (await command(site, "archive", "--forget", name)).stdout

    view = await until(organiser, tournament, lambda view: view.matches[0].result)

    assert view.matches[0].result.ranks == (1, 2)
    await act(organiser, tournament, "cancellation")
    await until(organiser, tournament, lambda view: view.seed)
    record, *of_tables = [json.loads(each) async for each in organiser.tournament_records(tournament)]
    assert (record["tournament"], match.table in [each["table"] for each in of_tables]) == (tournament, False)
    assert await findings(site) == []
