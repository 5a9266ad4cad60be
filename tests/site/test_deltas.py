"""Most turns are stored with no snapshot, and reach only the gateways and the projections."""

import pytest
from msgspec import json
from msgspec.structs import replace

from kahvehane.log.commit import read_commit
from kahvehane.log.fold import replay
from kahvehane.log.streams import Conflict, checkpoints_in, stream_of
from kahvehane.log.tables import TableLog
from kahvehane.table.ids import TableId
from kahvehane_tavla.rules import TAVLA
from tests.support.archiving import rows
from tests.support.playing import by_turn, play_turn
from tests.support.waiting import eventually


@pytest.fixture
async def at_a_delta(site, seats):
    """The table's id, and its head."""
    table = TableId.parse(seats[0].table.id)
    async with site.bus() as bus:
        while not (head := await TableLog(bus).head(table)).commit.is_delta:
            await play_turn(seats)
    return table, head


async def test_most_turns_are_deltas_of_under_700_bytes(site, seats):
    before = seats[0].version
    for _ in range(12):
        await play_turn(seats)

    turns = (await site.history(seats[0].table.id))[before:]

    sizes = [len(json.encode(each)) for each in turns if each.is_delta]
    assert len(sizes) > len(turns) / 2
    assert max(sizes) < 700


async def test_a_delta_is_folded_onto_its_checkpoint_as_it_would_be_from_the_opening(site, at_a_delta):
    table, head = at_a_delta
    *_, from_the_opening = replay(TAVLA, await site.history(str(table)))

    async with site.bus() as bus:
        assert await TableLog(bus).snapshot_at(TAVLA, head.commit) == from_the_opening


async def test_a_write_that_has_not_seen_a_delta_is_refused_on_either_subject(site, at_a_delta):
    table, head = at_a_delta
    async with site.bus() as bus:
        log = TableLog(bus)
        checkpoint = await log.last_checkpoint(table)

        for commit in (checkpoint.commit, head.commit):
            with pytest.raises(Conflict):
                await log.append(table, replace(commit, version=99), after=checkpoint.sequence)

        assert await log.head(table) == head


async def test_only_the_projections_consume_deltas(site, at_a_delta):
    table, head = at_a_delta
    async with site.bus() as bus:
        consumers = await bus.jetstream.consumers_info(stream_of(table.shard))
        stored = await bus.jetstream.get_msg(stream_of(table.shard), head.sequence)

    checkpoints = checkpoints_in(table.shard)
    assert {each.name: each.config.filter_subject for each in consumers if each.config.durable_name} == {
        "clock": checkpoints,
        "lobby": checkpoints,
        "notify": checkpoints,
        "projections": None,
    }
    assert (stored.subject.partition(".")[0], read_commit(stored.data)) == ("delta", head.commit)


async def test_my_tables_says_whose_turn_it_is_after_a_delta(site, players, seats, at_a_delta):
    mover, _ = by_turn(seats)

    async def shown():
        tables = [(await each.my_tables()).tables for each in players]
        return [(each.my_turn, each.deadline) for (each,) in filter(None, tables)]

    async def is_up_to_date():
        return await shown() == [(seat == mover.seat, mover.table.deadline) for seat in (0, 1)]

    assert await eventually(is_up_to_date)


async def test_the_clock_service_wakes_a_table_no_later_than_its_delta_asks(site, at_a_delta):
    table, head = at_a_delta
    await eventually(lambda: site.caught_up("clock"))

    [(version, due)] = await rows(
        site, "clock", "SELECT version, due FROM wakeups WHERE table_id = %s", str(table)
    )

    assert version < head.commit.version
    assert head.commit.wake - 20_000 <= due <= head.commit.wake
