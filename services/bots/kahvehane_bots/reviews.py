"""Reviews on request. The queue is a table, so any replica can take one up, or finish a dead one's."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, LiteralString

import structlog
from msgspec import json

from kahvehane import installed
from kahvehane.api.reviews import Review, ReviewedTurn, ReviewProgress
from kahvehane.bus import Bus
from kahvehane.ids import TableId
from kahvehane.messages.projections import RECORD
from kahvehane.paging import PAGE_BYTES, Page, Part, fetch_all
from kahvehane.plugins.bot import Reviewer, Strategy
from kahvehane.record import Record, decode_record
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.runtime.lifetimes import FAILED_REVIEW
from kahvehane.runtime.outage import retry_on_outage
from kahvehane.runtime.workers import Workers
from kahvehane.table.events import Event

TURNS_AT_ONCE = 8
POLL_EVERY = 2
MAX_TRIES = 3
MAX_WAITING = 200
LONG_FROM_TURNS = 1000
"""Long matches have a queue of their own, which takes turns with the other at the workers."""

_UNCLAIMED = "body IS NULL AND (touched_at IS NULL OR touched_at < now() - interval '10 seconds')"
_IS_LONG = f"(turns >= {LONG_FROM_TURNS})"
_CLAIM = f"""
    UPDATE reviews SET touched_at = now(), tries = tries + 1 WHERE table_id = (
        SELECT table_id FROM reviews WHERE {_UNCLAIMED} AND tries < %s AND {_IS_LONG} = %s
        ORDER BY asked_at LIMIT 1 FOR UPDATE SKIP LOCKED
    ) RETURNING table_id
"""
_PROGRESS = f"""
    SELECT {_UNCLAIMED} AND tries >= %s, body IS NOT NULL AND NOT has_shares, body IS NOT NULL, done, turns,
           (SELECT count(*) FROM reviews WHERE body IS NULL AND tries < %s AND asked_at < mine.asked_at
            AND {_IS_LONG} = (mine.turns >= {LONG_FROM_TURNS}))
    FROM reviews AS mine WHERE table_id = %s
"""
_WAITING = f"SELECT count(*) FROM reviews WHERE body IS NULL AND tries < %s AND {_IS_LONG} = %s"
_PART = """
    SELECT substring(body FROM %s + 1 FOR %s), length(body) FROM reviews
    WHERE table_id = %s AND body IS NOT NULL
"""

log = structlog.get_logger()


def review_workers(count: int, strategies: Mapping[str, Strategy]) -> Workers:
    """They have the lowest priority, so that no game waits for a review."""
    steps = {each.reviewer.prepare_worker for each in strategies.values() if each.reviewer}
    return Workers(count, niceness=19, prepare=partial(_run_all, steps))


def _run_all(steps: set[Callable[[], None]]) -> None:
    for step in steps:
        step()


class ReviewQueue:
    """Takes requests for reviews, makes them, and serves them."""

    def __init__(
        self, database: Database, bus: Bus, strategies: Mapping[str, Strategy], workers: Workers
    ) -> None:
        self._database = database
        self._bus = bus
        self._strategies = strategies
        self._workers = workers
        self._asked = {is_long: asyncio.Event() for is_long in (False, True)}
        self._under_way = 0

    async def ask(self, table: str) -> ReviewProgress:
        while not (found := await self._database.rows(_PROGRESS, MAX_TRIES, MAX_TRIES, table)):
            _, turns = await self._read(table)
            await self._strategies[TableId.parse(table).game].require_available()
            is_long = len(turns) >= LONG_FROM_TURNS
            [(waiting,)] = await self._database.rows(_WAITING, MAX_TRIES, is_long)
            if waiting >= MAX_WAITING:
                raise Refused("busy", f"{MAX_WAITING} reviews are waiting; send the same request again")
            await self._database.rows(
                "INSERT INTO reviews (table_id, turns) VALUES (%s, %s) ON CONFLICT DO NOTHING",
                table,
                len(turns),
            )
            self._asked[is_long].set()
        [(has_failed, lacks_shares, *progress)] = found
        if lacks_shares:
            await self._add_up_again(table)
        if has_failed:
            raise Refused("review_failed", "this match could not be reviewed; it can be tried again tomorrow")
        return ReviewProgress(*progress)

    async def part(self, call: Part) -> Page:
        found = await self._database.rows(_PART, call.offset, PAGE_BYTES, call.table)
        if not found:
            raise Refused("no_review", "ask for the review with a POST, until it is ready")
        [(data, length)] = found
        return Page(data, more=call.offset + len(data) < length)

    async def keep_reviewing(self) -> None:
        await asyncio.gather(self._work_through_queue(is_long=False), self._work_through_queue(is_long=True))

    async def _work_through_queue(self, is_long: bool) -> None:
        asked = self._asked[is_long]
        while True:
            asked.clear()
            for (table,) in await retry_on_outage(lambda: self._database.rows(_CLAIM, MAX_TRIES, is_long)):
                asked.set()
                await self._try_review(table)
            if not (self._under_way or any(each.is_set() for each in self._asked.values())):
                self._workers.shut_down()  # each holds 100 MB
            with suppress(TimeoutError):
                await asyncio.wait_for(asked.wait(), POLL_EVERY)

    async def _try_review(self, table: str) -> None:
        self._under_way += 1
        try:
            await self._review(table)
        except Exception as fault:
            log.exception("review failed", table=table, cause=repr(fault))
            await self._update(table, "touched_at = NULL")
        finally:
            self._under_way -= 1

    async def prune(self) -> None:
        """A review that failed is forgotten, so that it can be asked for again."""
        failed = f"{_UNCLAIMED} AND tries >= %s AND asked_at < now() - %s"
        await self._database.prune("reviews", failed, MAX_TRIES, FAILED_REVIEW)

    async def _review(self, table: str) -> None:
        """Outages are waited out, so that they use up no try."""
        record, turns = await retry_on_outage(lambda: self._read(table))
        batches = deque(turns[n : n + TURNS_AT_ONCE] for n in range(0, len(turns), TURNS_AT_ONCE))
        jobs: deque[asyncio.Task[list[ReviewedTurn]]] = deque()
        reviewed: list[ReviewedTurn] = []
        review_turns = self._reviewer(table).review_turns
        try:
            while batches or jobs:
                # Just enough to keep the workers busy, so that the other queue's jobs get their turn.
                while batches and len(jobs) <= self._workers.count:
                    jobs.append(asyncio.create_task(self._workers.run(review_turns, batches.popleft())))
                reviewed += await jobs.popleft()
                await self._update(table, "done = greatest(done, %s), touched_at = now()", len(reviewed))
        finally:
            for job in jobs:
                job.cancel()
        await self._store(record, reviewed)

    async def _add_up_again(self, table: str) -> None:
        record, _ = await self._read(table)
        [(body,)] = await self._database.rows("SELECT body FROM reviews WHERE table_id = %s", table)
        await self._store(record, json.decode(body, type=Review).turns)

    async def _store(self, record: Record[Event], turns: list[ReviewedTurn]) -> None:
        review = self._reviewer(record.table).summarize(record, turns)
        await self._update(record.table, "body = %s, has_shares = true", json.encode(review))

    async def _update(self, table: str, changes: LiteralString, *values: object) -> None:
        statement = f"UPDATE reviews SET {changes} WHERE table_id = %s"
        await retry_on_outage(lambda: self._database.rows(statement, *values, table))

    def _reviewer(self, table: str) -> Reviewer:
        strategy = self._strategies.get(TableId.parse(table).game)
        if not (strategy and strategy.reviewer):
            raise Refused("no_review", "this game's matches are not reviewed")
        return strategy.reviewer

    async def _read(self, table: str) -> tuple[Record[Event], Sequence[Any]]:
        """There is no record until a table has ended, so nothing live is ever analysed."""
        reviewer = self._reviewer(table)
        data = await fetch_all(RECORD, self._bus, table)
        record = await asyncio.to_thread(decode_record, installed.game(TableId.parse(table).game), data)
        if not (record.outcome and record.outcome.ranks):
            raise Refused("no_review", "nothing was played at this table")
        return record, await asyncio.to_thread(reviewer.turns_of, record)
