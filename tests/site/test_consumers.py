"""Consumers, migrations and records, against the site's real servers."""

import json
import random
import secrets

import pytest

from kahvehane.contracts.table_lists import TablesQuery
from kahvehane.log.commit import NewerFormat, milestones, read_commit
from kahvehane.log.consumer import Delivery
from kahvehane.log.streams import subject_of, write_after
from kahvehane.log.tables import TableLog
from kahvehane.messaging.paging import Part
from kahvehane.runtime.database import NewerSchema, database, scripts_in
from kahvehane.runtime.keys import read_keys
from kahvehane.table.ids import TableId
from kahvehane_clock.wakeups import Wakeups
from kahvehane_projections import records
from kahvehane_projections.dice import DiceCount, dice_statistics
from kahvehane_projections.my_tables import TablesByPlayer
from kahvehane_tavla.rules import ResignMatch
from tests.support import offline_table
from tests.support.offline_table import OfflineTable
from tests.support.playing import play_turn
from tests.support.waiting import eventually


async def test_neither_order_nor_repeats_change_what_consumers_store(site, players, seats):
    for _ in range(5):
        await play_turn(seats)
    deliveries = [Delivery(each, milestones(each)) for each in await site.history(seats[0].table.id)]
    latest = seats[0].table

    for seed in range(5):
        jumbled = random.Random(seed).sample(deliveries * 2, 2 * len(deliveries))
        async with site.fresh_schema("projections") as lists, site.fresh_schema("clock") as timers:
            tables, wakeups = TablesByPlayer(lists), Wakeups(timers, None, None)
            for start in range(0, len(jumbled), 3):
                await tables.follow(jumbled[start : start + 3])
                await wakeups.note(jumbled[start : start + 3])

            [mine] = (await tables.tables_of(TablesQuery(players[latest.turn.seat].id))).tables
            assert (mine.my_turn, mine.players, mine.options) == (
                True,
                [p.id for p in players],
                latest.setup.options,
            )
            assert await timers.rows("SELECT due FROM wakeups") == [(latest.deadline,)]


async def test_an_invalid_commit_is_set_aside_and_blocks_no_other_table(site, guest):
    seated = {"to": "all", "event": {"type": "seated", "seat": 0, "player": "\0"}}
    unstorable = dict(format=1, table="x", version=1, at=0, time=0, wake=None, snapshot=0, events=[seated])  # noqa: C408
    before = await site.metric("projections", "kahvehane_set_aside_total")
    async with site.bus() as bus:
        for junk in (b"not json", json.dumps(unstorable).encode()):
            await write_after(
                bus, subject_of(TableId.new(0, "tavla", "live", secrets.token_bytes(12))), 0, junk
            )
    host = await guest()
    table = await host.host("tavla")

    async def listed():
        return (await host.my_tables()).tables

    assert (await eventually(listed))[0].table == table
    await eventually(lambda: site.metric_above("projections", "kahvehane_set_aside_total", before + 1))
    assert await site.metric("projections", "kahvehane_set_aside_total") == before + 2


def test_a_commit_of_a_newer_format_is_refused_by_name():
    with pytest.raises(NewerFormat, match="format 4"):
        read_commit(b'{"format":4,"anything":[]}')


async def test_migrations_run_once_in_order_and_an_older_version_keeps_off(site, tmp_path):
    url, schema = site.addresses["database_url"], f"test_{secrets.token_hex(4)}"
    (tmp_path / "001_first.sql").write_text("CREATE TABLE cups (n integer); INSERT INTO cups VALUES (1);")
    async with database(url, schema, scripts_in(tmp_path)):
        pass
    (tmp_path / "002_second.sql").write_text("UPDATE cups SET n = n + 1;")
    for _ in range(2):
        async with database(url, schema, scripts_in(tmp_path)) as migrated:
            assert await migrated.rows("SELECT n FROM cups") == [(2,)]

    (tmp_path / "002_second.sql").unlink()
    with pytest.raises(NewerSchema, match="002_second"):
        async with database(url, schema, scripts_in(tmp_path)):
            pass


async def test_a_long_record_comes_whole_in_pages(site, players, seats, monkeypatch):
    await seats[0].send(ResignMatch())
    whole = await players[0].record(seats[0].table.id)
    monkeypatch.setattr(records, "PAGE_BYTES", 500)

    async with site.bus() as bus, site.fresh_schema("projections") as store:
        keeper, pages = (
            records.Records(store, bus, read_keys(site.data / "secrets/signing-keys", "signing")),
            [],
        )
        while not pages or pages[-1].more:
            pages.append(await keeper.part(Part(seats[0].table.id, 500 * len(pages))))

    assert len(pages) > 3
    assert b"".join(page.data for page in pages) == whole
    assert json.loads(whole)["outcome"]["reason"] == "resigned"


@pytest.mark.parametrize("order", [list, reversed], ids=["in order", "the reveal first"])
async def test_the_dice_that_are_counted_are_the_recorded_ones_though_the_seed_gives_others(
    site, monkeypatch, order
):
    monkeypatch.setattr(offline_table, "draw", lambda *_: [5, 4])  # a referee that cheats
    match = OfflineTable(seed=secrets.randbits(64)).play(turns=5)
    match.send(0, ResignMatch())
    commits, table = match.revealed().commits, TableId.parse(match.table.id)
    async with site.bus() as bus, site.fresh_schema("projections") as store:
        sequence = 0
        for commit in commits:
            sequence = (await TableLog(bus).append(table, commit, sequence)).sequence
        for commit in [*order(commits)] * 2:
            await DiceCount(store, bus).follow([Delivery(commit, milestones(commit))])

        counted = await dice_statistics(store)
        assert (counted.rolls, counted.pairs[5][4], await store.rows("TABLE rolls")) == (6, 6, [])
