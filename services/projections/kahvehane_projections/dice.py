"""The site's dice, counted. A table is counted when its seed is revealed: its rolls follow from that."""

import math
from collections.abc import Sequence

from kahvehane.api import Nothing
from kahvehane.api.fairness import ChiSquare, DiceStatistics
from kahvehane.ids import TableId
from kahvehane.log.commit import Commit, read_snapshot
from kahvehane.log.consumer import Delivery
from kahvehane.runtime.database import Database
from kahvehane.table.events import Revealed
from kahvehane_dice.rules import draw
from kahvehane_tavla.rules import TAVLA

_LEAST_EXPECTED = 5  # in each cell, for the test to mean anything


class DiceCount:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def follow(self, batch: Sequence[Delivery]) -> None:
        revealed = {
            commit.table: _tally(commit)
            for commit, events in batch
            for event in events
            if isinstance(event, Revealed) and TableId.parse(commit.table).game == TAVLA.name
        }
        if not revealed:
            return
        async with self._database.transaction() as transaction:
            await transaction.rows("LOCK dice IN EXCLUSIVE MODE")  # replicas take turns
            known = await transaction.rows(
                "SELECT table_id FROM tallies WHERE table_id = ANY(%s)", list(revealed)
            )
            new = {table: counts for table, counts in revealed.items() if (table,) not in known}
            totals = [sum(counts[roll] for counts in new.values()) for roll in range(36)]
            await transaction.write(
                ("INSERT INTO tallies VALUES (%s, %s)", list(new.items())),
                ("UPDATE dice SET count = count + (%s::integer[])[roll + 1]", [(totals,)]),
            )

    async def statistics(self, _call: Nothing) -> DiceStatistics:
        return statistics_of(
            [count for (count,) in await self._database.rows("SELECT count FROM dice ORDER BY roll")]
        )


def statistics_of(counts: Sequence[int]) -> DiceStatistics:
    pairs = [list(counts[6 * first : 6 * first + 6]) for first in range(6)]
    faces = [sum(pairs[n]) + sum(row[n] for row in pairs) for n in range(6)]
    doubles = sum(pairs[n][n] for n in range(6))
    return DiceStatistics(sum(counts), pairs, faces, doubles, chi_square(counts), chi_square(faces))


def chi_square(counts: Sequence[int]) -> ChiSquare | None:
    """Against equal chances. The tail has this closed form for an odd number of degrees of freedom."""
    expected, freedom = sum(counts) / len(counts), len(counts) - 1
    if expected < _LEAST_EXPECTED:
        return None
    x = sum((count - expected) ** 2 for count in counts) / expected
    tail, term = math.erfc(math.sqrt(x / 2)), math.sqrt(2 * x / math.pi) * math.exp(-x / 2)
    for odd in range(3, freedom + 1, 2):
        tail, term = tail + term, term * x / odd
    return ChiSquare(x, freedom, min(1.0, tail))


def _tally(commit: Commit) -> list[int]:
    snapshot, counts = read_snapshot(TAVLA, commit), [0] * 36
    table = snapshot.table
    seed, contributions = bytes.fromhex(table.seed or ""), table.contributions
    for n in range(snapshot.state.rolls):
        first, second = draw(seed, table.id, contributions, f"roll:{n}", (6, 6))
        counts[6 * first + second] += 1
    return counts
