"""The site's dice, counted from the rolls in the log. A table is counted when its seed is revealed.

Its rolls are collected as its commits pass, because reading them back from the log would cost about as much
as playing the match did.
"""

import math
from collections import Counter
from collections.abc import Sequence

from msgspec import json

from kahvehane.config import installed
from kahvehane.contracts.fairness import ChiSquare, DiceStatistics
from kahvehane.log.commit import Commit, tagged
from kahvehane.log.consumer import Delivery
from kahvehane.log.snapshot import read_snapshot
from kahvehane.log.tables import Archive, TableLog
from kahvehane.log.upcast import read_events
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database
from kahvehane.table.events import Revealed
from kahvehane.table.game import AnyGame, DiceRolls, optional_parts
from kahvehane.table.ids import TableId

_LEAST_EXPECTED = 5  # in each cell, for the test to mean anything

_COLLECT = """
    INSERT INTO rolls
    SELECT * FROM json_to_recordset(%s::json) AS new (table_id text, version integer, rolls integer[])
    WHERE NOT EXISTS (SELECT FROM tallies WHERE table_id = new.table_id)
    ON CONFLICT DO NOTHING
"""
_COLLECTED = (
    "SELECT table_id, array_agg(roll) FROM rolls, unnest(rolls) AS roll WHERE table_id = ANY(%s) GROUP BY 1"
)


class DiceCount:
    """A projection that counts rolls."""

    def __init__(self, database: Database, bus: Bus, archive: Archive | None = None) -> None:
        self._database = database
        self._log = TableLog(bus, archive)

    async def follow(self, batch: Sequence[Delivery]) -> None:
        with_dice = [each for each in batch if optional_parts(_game_at(each.commit)).dice]
        await self._collect([commit for commit, _ in with_dice])
        revealed = {
            commit.table: commit
            for commit, events in with_dice
            for event in events
            if isinstance(event, Revealed)
        }
        if revealed:
            await self._count(await self._rolls_at(revealed))

    async def prune(self) -> None:
        """One replica can collect a roll just as another counts its table."""
        await self._database.prune("rolls", "EXISTS (SELECT FROM tallies WHERE table_id = rolls.table_id)")

    async def _collect(self, commits: list[Commit]) -> None:
        rows = [
            {"table_id": commit.table, "version": commit.version, "rolls": rolls}
            for commit in commits
            if (rolls := _rolls_in(commit))
        ]
        if rows:
            await self._database.rows(_COLLECT, json.encode(rows).decode())

    async def _rolls_at(self, revealed: dict[str, Commit]) -> dict[str, list[int]]:
        """Commits come in any order, so a table that lacks some of its rolls is read from the log."""
        collected = dict(await self._database.rows(_COLLECTED, list(revealed)))
        rolls = {table: collected.get(table, []) for table in revealed}
        for table, commit in revealed.items():
            if len(rolls[table]) != _dice_at(commit).count_in(read_snapshot(_game_at(commit), commit).state):
                history = self._log.history(TableId.parse(table), commit.version)
                rolls[table] = [roll async for each in history for roll in _rolls_in(each)]
        return rolls

    async def _count(self, rolls: dict[str, list[int]]) -> None:
        async with self._database.transaction() as transaction:
            await transaction.rows("LOCK dice IN EXCLUSIVE MODE")  # replicas take turns
            known = await transaction.column(
                "SELECT table_id FROM tallies WHERE table_id = ANY(%s)", list(rolls)
            )
            new = {table: _tally(each) for table, each in rolls.items() if table not in known}
            totals = [sum(counts[roll] for counts in new.values()) for roll in range(36)]
            await transaction.write(
                ("INSERT INTO tallies VALUES (%s, %s)", list(new.items())),
                ("UPDATE dice SET count = count + (%s::integer[])[roll + 1]", [(totals,)]),
                ("DELETE FROM rolls WHERE table_id = ANY(%s)", [(list(rolls),)]),
            )


async def dice_statistics(database: Database) -> DiceStatistics:
    return statistics_of(await database.column("SELECT count FROM dice ORDER BY roll"))


def statistics_of(counts: Sequence[int]) -> DiceStatistics:
    pairs = [list(counts[6 * first : 6 * first + 6]) for first in range(6)]
    faces = [sum(pairs[n]) + sum(row[n] for row in pairs) for n in range(6)]
    doubles = sum(pairs[n][n] for n in range(6))
    return DiceStatistics(sum(counts), pairs, faces, doubles, chi_square(counts), chi_square(faces))


def chi_square(counts: Sequence[int]) -> ChiSquare | None:
    """Against equal chances. The tail has this closed form for an odd number of degrees of freedom."""
    expected = sum(counts) / len(counts)
    freedom = len(counts) - 1
    if expected < _LEAST_EXPECTED:
        return None
    x = sum((count - expected) ** 2 for count in counts) / expected
    tail = math.erfc(math.sqrt(x / 2))
    term = math.sqrt(2 * x / math.pi) * math.exp(-x / 2)
    for odd in range(3, freedom + 1, 2):
        tail = tail + term
        term = term * x / odd
    return ChiSquare(x, freedom, min(1.0, tail))


def _rolls_in(commit: Commit) -> list[int]:
    """Each as a number from 0 to 35."""
    game = _game_at(commit)
    events = read_events(game, tagged(commit, _dice_at(commit).tags))
    return [6 * first + second - 7 for first, second in game.evidence(events)["rolls"]]


def _game_at(commit: Commit) -> AnyGame:
    return installed.game(TableId.parse(commit.table).game)


def _dice_at(commit: Commit) -> DiceRolls:
    dice = optional_parts(_game_at(commit)).dice
    assert dice
    return dice


def _tally(rolls: list[int]) -> list[int]:
    counts = Counter(rolls)
    return [counts[roll] for roll in range(36)]
