"""Folding the results stream, strictly in order. The position is saved with the effect."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import Any

from msgspec.structs import astuple
from nats.aio.msg import Msg
from psycopg.types.json import Jsonb

from kahvehane.api.rewards import Standing
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.log.results import EVERY_RESULT, Result, ResultLog
from kahvehane.log.streams import live
from kahvehane.runtime.database import Batch, Database, Transaction
from kahvehane.runtime.outage import persistently
from kahvehane_projections.rewards.rules import after, day_of, monday_of, rewards_of, sitting_of

LOOK_EVERY = 5
_LINGER = 0.05

_RESULT = "INSERT INTO results VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"
_SHARE = """
    INSERT INTO shares (sequence, game, seat, ended_at, player, rank, won, rating, change, cekirdek)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
"""
_STANDING = """
    INSERT INTO standings VALUES (%s, %s, %s, %s, %s, %s, %s) ON CONFLICT (player, game) DO UPDATE SET
        rating = excluded.rating, wins = excluded.wins, losses = excluded.losses, feats = excluded.feats,
        cekirdek = excluded.cekirdek
"""
_WEEK = """
    INSERT INTO weeks VALUES (%s, %s, %s, %s, %s) ON CONFLICT (player, game, week) DO UPDATE
    SET cekirdek = weeks.cekirdek + excluded.cekirdek, wins = weeks.wins + excluded.wins
"""


class Ledger:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus
        self._results = ResultLog(bus)

    async def keep_folding(self) -> None:
        appended = asyncio.Event()

        async def hear(_message: Msg) -> None:
            appended.set()

        await self._bus.connection.subscribe(live(EVERY_RESULT), cb=hear)
        while True:
            appended.clear()
            await persistently(self.catch_up)
            await asyncio.sleep(_LINGER)
            with suppress(TimeoutError):
                await asyncio.wait_for(appended.wait(), LOOK_EVERY)

    async def catch_up(self) -> None:
        while True:
            [(position,)] = await self._database.rows("SELECT sequence FROM position")
            if not (results := await self._results.after(position)):
                return
            async with self._database.transaction() as transaction:
                move_on = "UPDATE position SET sequence = %s WHERE sequence = %s RETURNING sequence"
                if await transaction.rows(move_on, max(results), position):  # else another replica was first
                    page = await _Page.opened(transaction, results.values())
                    for sequence, result in results.items():
                        page.enter(sequence, result)
                    await transaction.write(*page.changes())


class _Page:
    """What a batch of results needs of the ledger, and what it adds."""

    def __init__(self, standings: dict[tuple[str, str], Standing], sittings: Counter[str | None]) -> None:
        self._standings = standings
        self._sittings = sittings
        self._results: list[tuple[Any, ...]] = []
        self._shares: list[tuple[Any, ...]] = []
        self._weeks: dict[tuple[str, str, date], tuple[int, int]] = defaultdict(lambda: (0, 0))

    @classmethod
    async def opened(cls, transaction: Transaction, results: Iterable[Result]) -> "_Page":
        rated = {sitting: result for result in results if (sitting := sitting_of(result))}
        players = [seat.player for result in rated.values() for seat in result.seats]
        standings = await transaction.rows("SELECT * FROM standings WHERE player = ANY(%s)", players)
        sittings = await transaction.rows("SELECT sitting FROM results WHERE sitting = ANY(%s)", list(rated))
        return cls(
            {(player, game): Standing(*figures) for player, game, *figures in standings},
            Counter(sitting for (sitting,) in sittings),
        )

    def enter(self, sequence: int, result: Result) -> None:
        game, outcome, setup = TableId.parse(result.table).game, result.outcome, result.setup
        players, sitting = [seat.player for seat in result.seats], sitting_of(result)
        before = [self._standings.get((player, game), Standing()) for player in players]
        rewards = rewards_of(result, before, self._sittings[sitting])
        self._sittings[sitting] += 1
        facts = (result.table, game, Jsonb(setup.options), setup.listed, result.ended_at, outcome.reason)
        self._results.append((sequence, *facts, players, list(outcome.scores), rewards.why, sitting))
        week = monday_of(day_of(result.ended_at, result.terms.timezone))
        for n, share in enumerate(rewards.shares):
            if not (setup.practice or result.seats[n].computer):
                self._shares.append((sequence, game, n, result.ended_at, *astuple(share)))
            if share.rating is not None:
                feats = outcome.feats[n] if outcome.feats else 0
                self._standings[share.player, game] = after(before[n], share, rewards.why, feats)
            if share.cekirdek:
                cekirdek, wins = self._weeks[share.player, game, week]
                self._weeks[share.player, game, week] = (cekirdek + share.cekirdek, wins + share.won)

    def changes(self) -> list[Batch]:
        return [
            (_RESULT, self._results),
            (_SHARE, self._shares),
            (_STANDING, [(*key, *astuple(standing)) for key, standing in self._standings.items()]),
            (_WEEK, [(*key, *earned) for key, earned in self._weeks.items()]),
        ]
