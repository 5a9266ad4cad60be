"""Entering results and annulments in the ledger's tables, inside a transaction that the caller holds."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import permutations
from typing import Any, Self

from msgspec.structs import asdict
from psycopg.types.json import Jsonb

from kahvehane.contracts.rewards import Rewards, Standing
from kahvehane.log.results import Annulment, Result
from kahvehane.runtime.database import Transaction
from kahvehane.table.ids import TableId
from kahvehane_projections.feed import add_annulment, add_results
from kahvehane_projections.rewards.queries import rewards_at
from kahvehane_projections.rewards.rules import (
    apply_share,
    daily_limit_key,
    day_of,
    monday_of,
    pool_of,
    rewards_of,
)
from kahvehane_projections.usage import count_results

_RESULT = """
    INSERT INTO results VALUES (%(sequence)s, %(table)s, %(game)s, %(options)s, %(listed)s, %(ended_at)s,
        %(reason)s, %(players)s, %(scores)s, %(why)s, NULL, %(sitting)s)
"""
_SHARE = """
    INSERT INTO shares VALUES (%(player)s, %(sequence)s, %(pool)s, %(seat)s, %(ended_at)s,
        %(rank)s, %(won)s, %(rating)s, %(change)s, %(cekirdek)s)
"""
_STANDING = """
    INSERT INTO standings
    VALUES (%(player)s, %(pool)s, %(rating)s, %(wins)s, %(losses)s, %(feats)s, %(cekirdek)s)
    ON CONFLICT (player, game) DO UPDATE SET
        rating = excluded.rating, wins = excluded.wins, losses = excluded.losses, feats = excluded.feats,
        cekirdek = excluded.cekirdek
"""
_WEEK = """
    INSERT INTO weeks VALUES (%s, %s, %s, %s, %s) ON CONFLICT (player, game, week) DO UPDATE
    SET cekirdek = weeks.cekirdek + excluded.cekirdek, wins = weeks.wins + excluded.wins
"""
_RIVALRY = """
    INSERT INTO rivalries VALUES (%s, %s, %s, %s) ON CONFLICT (player, rival, game) DO UPDATE
    SET times = rivalries.times + excluded.times
"""
_KEEP_STEPS = """
    WITH taken AS (
        SELECT shares.* FROM results JOIN shares USING (sequence)
        WHERE table_id = %s AND player = ANY(players) AND rating IS NOT NULL
    )
    INSERT INTO annulled_steps
    SELECT player, sequence, game, ended_at, rating, change, false FROM taken
    UNION ALL
    SELECT player, %s, game, %s, standings.rating, -change, true
    FROM taken JOIN standings USING (player, game)
"""
_VOID = """
    WITH void AS (
        UPDATE results SET why = 'annulled', note = %s, annulled_at = %s WHERE table_id = %s
        RETURNING sequence, players
    )
    UPDATE shares SET rating = NULL, change = 0, cekirdek = 0 FROM void
    WHERE shares.sequence = void.sequence AND player = ANY(players)
"""


async def enter(transaction: Transaction, results: dict[int, Result]) -> None:
    batch = await _LedgerBatch.opened(transaction, results.values())
    entered = [(result, batch.enter(sequence, result)) for sequence, result in results.items()]
    await batch.write()
    if played := [(result, rewards) for result, rewards in entered if rewards.why != "unplayed"]:
        await add_results(transaction, played)
        await count_results(transaction, [result for result, _ in played])


async def annul(transaction: Transaction, sequence: int, annulment: Annulment) -> None:
    """What the result gave is taken back. Later results are not worked out again: players have seen them."""
    result = annulment.result
    batch = await _LedgerBatch.opened(transaction, [result])
    batch.credit(result, await rewards_at(transaction, result.table), times=-1)
    await batch.write()
    await add_annulment(transaction, annulment, batch.ratings_in(pool_of(result)))
    await transaction.rows(_KEEP_STEPS, result.table, sequence, annulment.at)
    await transaction.rows(_VOID, annulment.reason or None, annulment.at, result.table)
    await transaction.rows(
        "DELETE FROM weeks WHERE player = ANY(%s) AND cekirdek = 0", [seat.player for seat in result.seats]
    )


class _LedgerBatch:
    """What a batch of results needs of the ledger, and what it adds."""

    def __init__(
        self,
        transaction: Transaction,
        standings: dict[tuple[str, str], Standing],
        counts_today: Counter[str | None],
    ) -> None:
        self._transaction = transaction
        self._standings = standings
        self._counts_today = counts_today
        self._results: list[dict[str, Any]] = []
        self._shares: list[dict[str, Any]] = []
        self._weeks: dict[tuple[str, str, date], tuple[int, int]] = {}
        self._rivalries: Counter[tuple[str, str, str]] = Counter()

    @classmethod
    async def opened(cls, transaction: Transaction, results: Iterable[Result]) -> Self:
        rated = {key: result for result in results if (key := daily_limit_key(result))}
        players = [seat.player for result in rated.values() for seat in result.seats]
        standings = await transaction.rows("SELECT * FROM standings WHERE player = ANY(%s)", players)
        counts_today = await transaction.column(
            "SELECT sitting FROM results WHERE sitting = ANY(%s)", list(rated)
        )
        return cls(
            transaction,
            {(player, game): Standing(*figures) for player, game, *figures in standings},
            Counter(counts_today),
        )

    def enter(self, sequence: int, result: Result) -> Rewards:
        setup = result.setup
        players = [seat.player for seat in result.seats]
        key = daily_limit_key(result)
        pool = pool_of(result)
        before = [self._standings.get((player, pool), Standing()) for player in players]
        rewards = rewards_of(result, before, self._counts_today[key])
        self._counts_today[key] += 1
        row = {
            "sequence": sequence,
            "table": result.table,
            "game": TableId.parse(result.table).game,
            "options": Jsonb(setup.options),
            "listed": setup.listed,
            "ended_at": result.ended_at,
            "reason": result.outcome.reason,
            "players": players,
            "scores": list(result.outcome.scores),
            "why": rewards.why,
            "sitting": key,
        }
        self._results.append(row)
        for n, share in enumerate(rewards.shares):
            if not (setup.practice or result.seats[n].computer):
                self._shares.append(row | asdict(share) | {"pool": pool, "seat": n})
        self.credit(result, rewards)
        return rewards

    def ratings_in(self, pool: str) -> dict[str, int]:
        return {player: each.rating for (player, game), each in self._standings.items() if game == pool}

    def credit(self, result: Result, rewards: Rewards, times: int = 1) -> None:
        pool = pool_of(result)
        feats = result.outcome.feats
        week = monday_of(day_of(result.ended_at, result.terms.timezone))
        counted = [share for share in rewards.shares if share.rating is not None]  # every seat, or none
        for n, share in enumerate(counted):
            standing = self._standings.get((share.player, pool), Standing())
            self._standings[share.player, pool] = apply_share(
                standing, share, feats[n] if feats else 0, times
            )
            if share.cekirdek:
                cekirdek, wins = self._weeks.get((share.player, pool, week), (0, 0))
                self._weeks[share.player, pool, week] = (
                    cekirdek + times * share.cekirdek,
                    wins + times * share.won,
                )
        teams = result.setup.teams or range(len(counted))
        for (one, team), (other, other_team) in permutations(zip(counted, teams, strict=False), 2):
            if one.rank < other.rank and team != other_team:
                self._rivalries[one.player, other.player, pool] += times

    async def write(self) -> None:
        standings = [
            asdict(each) | {"player": player, "pool": pool}
            for (player, pool), each in self._standings.items()
        ]
        await self._transaction.write(
            (_RESULT, self._results),
            (_SHARE, self._shares),
            (_STANDING, standings),
            (_WEEK, [(*key, *earned) for key, earned in self._weeks.items()]),
            (_RIVALRY, [(*key, times) for key, times in self._rivalries.items()]),
        )
