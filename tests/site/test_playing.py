import asyncio
import hashlib
import json

import pytest

from kahvehane.client import Cancel
from kahvehane.contracts.dice import REVEAL
from kahvehane.log.fold import replay
from kahvehane_dice.rules import draw
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.playing import a_play, by_turn, match_between, play_out, play_turn, wire
from tests.support.pure_table import refused
from tests.support.snapshots import assert_snapshots_are_the_fold


async def test_a_whole_match_leaves_a_log_that_folds_to_every_snapshot(site, players):
    async with match_between(*players, length=3) as seats:
        await play_out(seats)
    table = seats[0].table

    commits = await site.history(table.id)

    assert (table.outcome.reason, max(table.outcome.scores) >= 3) == ("played", True)
    assert [commit.version for commit in commits] == list(range(1, len(commits) + 1))
    folded = list(replay(TAVLA, commits))
    assert_snapshots_are_the_fold(TAVLA, commits)
    for seat in seats:
        assert (seat.table, seat.game) == (folded[-1].table, folded[-1].state)


async def test_the_record_proves_every_roll(players):
    async with match_between(*players, length=1) as seats:
        with refused("not_ended"):
            await players[0].record(seats[0].table.id)
        await play_out(seats)

    record = json.loads(await players[1].record(seats[0].table.id))

    fairness = record["fairness"]
    seed, table, contributions = bytes.fromhex(fairness["seed"]), fairness["table"], fairness["contributions"]
    assert (table, hashlib.sha256(seed).hexdigest()) == (seats[0].table.id, seats[0].table.commitment)
    assert fairness["rolls"] == [
        [n + 1 for n in draw(seed, table, contributions, f"roll:{k}", (6, 6))]
        for k in range(seats[0].game.rolls)
    ]
    assert "snapshot" not in json.dumps(record)
    assert "Ayşe" not in json.dumps(record, ensure_ascii=False)


async def test_a_table_that_never_began_reveals_its_seed_too(guest):
    host = await guest()
    table = await host.host("tavla")
    async with host.connect(table, TAVLA) as seat:
        await seat.send(Cancel())

    fairness = json.loads(await host.record(table))["fairness"]

    assert hashlib.sha256(bytes.fromhex(fairness["seed"])).hexdigest() == seat.table.commitment
    assert (fairness["contributions"], fairness["rolls"]) == ([None], [])


async def test_the_seed_is_in_no_frame_message_commit_or_log_line_before_the_end(site, players):
    overheard = []

    async def overhear(message):
        overheard.append(message.data)

    async with site.bus() as bus:
        await bus.connection.subscribe(">", cb=overhear)
        await bus.connection.flush()
        await bus.connection.flush()  # the first overtakes the subscription
        async with match_between(*players, length=5) as seats:
            table = seats[0].table.id
            async with wire(site, table, players[0]) as player, wire(site, table) as spectator:
                for _ in range(10):
                    await play_turn(seats)
                with refused("not_ended"):
                    await REVEAL.ask(bus, table)
                for each in (player, spectator):
                    await each.socket.send_json({"type": "sync"})
                    await each.next("view")
            everything = repr([player.frames, spectator.frames, overheard, site.logs()])
            everything += repr([bytes(commit.snapshot) for commit in await site.history(table)])
            await seats[0].send(ResignMatch())
            await seats[0].until(lambda: seats[0].table.seed)

    assert seats[0].table.commitment in everything
    assert seats[0].table.seed not in everything
    assert seats[0].table.seed not in repr(site.logs())
    assert "receipts" not in repr([player.frames, spectator.frames])


async def test_a_second_device_and_a_spectator_follow_along(guest, players, seats):
    table = seats[0].table.id
    await play_turn(seats)
    async with players[0].connect(table, TAVLA) as again, (await guest()).connect(table, TAVLA) as watching:
        for _ in range(4):
            await play_turn(seats)
        for each in (again, watching):
            await each.until(lambda each=each: each.version == seats[0].version)

    assert (again.seat, watching.seat) == (0, None)
    assert again.game == watching.game == seats[0].game


async def test_log_lines_carry_the_table_and_the_command(site, players, seats):
    mover, _ = by_turn(seats)
    async with wire(site, mover.table.id, players[mover.seat]) as socket:
        await socket.order(a_play(mover), key="find-me")

    lines = [line for line in site.log_lines("play") if line["service"] == "tavla"]

    assert any((line.get("table"), line.get("command")) == (mover.table.id, "find-me") for line in lines)
    assert await site.metric("tavla", "kahvehane_commits_total") > 0


@pytest.mark.parametrize("together", [False, True])
async def test_a_rematch_is_one_table_with_the_same_terms_kept_for_the_same_two(guest, players, together):
    async with match_between(*players, length=3, clock="5+5") as (white, black):
        old = white.table.id
        with refused("not_ended"):
            await players[0].rematch(old)
        await white.send(ResignMatch())
        stranger = await guest()
        with refused("not_seated"):
            await stranger.rematch(old)
        record = await players[0].record(old)

        if not together:
            with refused("not_invited"):
                await stranger.join(await players[1].rematch(old))
        tables = await asyncio.gather(*(player.rematch(old) for player in players * 2))
        await black.until(lambda: black.table.rematch)

    new = (await players[0].view(tables[0])).table
    assert set(tables) == {black.table.rematch.table}
    assert {seat.player for seat in new.seats} == {player.id for player in players}
    assert new.setup == white.table.setup
    assert new.commitment != white.table.commitment
    assert await players[0].record(old) == record


async def test_a_rematch_that_was_called_off_can_be_asked_for_again(players, seats):
    old = seats[0].table.id
    await seats[0].send(ResignMatch())
    called_off = await players[0].rematch(old)
    async with players[0].connect(called_off, TAVLA) as seat:
        await seat.send(Cancel())

    table = await players[1].rematch(old)

    assert await players[0].rematch(old) == table != called_off
    await seats[0].until(lambda: seats[0].table.rematch and seats[0].table.rematch.table == table)
