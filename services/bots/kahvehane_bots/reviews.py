"""Reviews on request. The queue is a table, so any replica can take one up, or finish a dead one's."""

import asyncio
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Literal, LiteralString, Self, TypeVar, get_args

import structlog
from msgspec import json

from kahvehane.config import installed
from kahvehane.config.lifetimes import FAILED_REVIEW
from kahvehane.config.settings import Settings
from kahvehane.contracts.fairness import RECORD
from kahvehane.contracts.reviews import NO_REVIEW, REVIEW_FAILED, ReviewProgress
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.messaging.paging import PAGE_BYTES, Page, Part, fetch_all
from kahvehane.messaging.refusals import BUSY
from kahvehane.plugins.bot import Strategy
from kahvehane.plugins.coach import ReviewJob
from kahvehane.records.table import Record, decode_record
from kahvehane.runtime.database import Database
from kahvehane.runtime.workers import Workers
from kahvehane.table.events import Event
from kahvehane.table.game import optional_parts
from kahvehane.table.ids import TableId
from kahvehane_bots.coaches import Coaches

T = TypeVar("T")
TURNS_AT_ONCE = 8
POLL_EVERY = 2
MAX_TRIES = 3
MAX_WAITING = 200
LONG_FROM_TURNS = 1000

Lane = Literal["short", "long", "imported"]
"""Each has a queue of its own, and they take turns at the workers."""

_UNCLAIMED = "body IS NULL AND (touched_at IS NULL OR touched_at < now() - interval '10 seconds')"
_LANE = f"""(CASE
    WHEN strpos(table_id, ':') > 0 THEN 'imported' WHEN turns >= {LONG_FROM_TURNS} THEN 'long' ELSE 'short'
END)"""
_CLAIM = f"""
    UPDATE reviews SET touched_at = now(), tries = tries + 1 WHERE table_id = (
        SELECT table_id FROM reviews WHERE {_UNCLAIMED} AND tries < %s AND {_LANE} = %s
        ORDER BY asked_at LIMIT 1 FOR UPDATE SKIP LOCKED
    ) RETURNING table_id
"""
_PROGRESS = f"""
    SELECT {_UNCLAIMED} AND tries >= %s, body IS NOT NULL AND NOT has_shares, body IS NOT NULL, done, turns,
           (SELECT count(*) FROM reviews WHERE body IS NULL AND tries < %s AND asked_at < mine.asked_at
            AND {_LANE} = mine.lane)
    FROM (SELECT *, {_LANE} AS lane FROM reviews WHERE table_id = %s) AS mine
"""
_WAITING = f"SELECT count(*) FROM reviews WHERE body IS NULL AND tries < %s AND {_LANE} = %s"
_WAITING_AMONG = "SELECT table_id FROM reviews WHERE body IS NULL AND tries < %s AND table_id = ANY(%s)"
_PART = """
    SELECT substring(body FROM %s + 1 FOR %s), length(body) FROM reviews
    WHERE table_id = %s AND body IS NOT NULL
"""

log = structlog.get_logger()


class ReviewWorkers:
    """They have a low priority, so that no game waits for a review. An engine is loaded only for its game."""

    def __init__(self, settings: Settings, strategies: Mapping[str, Strategy]) -> None:
        steps = {name: each.reviewer.prepare_worker for name, each in strategies.items() if each.reviewer}
        pools = {
            step: Workers(settings.bot_workers, settings.review_niceness, step) for step in steps.values()
        }
        self._by_game = {name: pools[step] for name, step in steps.items()}

    def of(self, subject: str) -> Workers:
        """A coach's own matches are reviewed as those of its service's first ruleset."""
        if _is_imported(subject):
            return self._by_game[installed.games_refereed_by(subject.partition(":")[0])[0]]
        return self._by_game[TableId.parse(subject).game]

    def shut_down(self) -> None:
        for workers in self._by_game.values():
            workers.shut_down()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        self.shut_down()


def _is_imported(subject: str) -> bool:
    return ":" in subject


def _lane_of(subject: str, job: ReviewJob) -> Lane:
    if _is_imported(subject):
        return "imported"
    return "long" if len(job.turns) >= LONG_FROM_TURNS else "short"


class ReviewQueue:
    """Takes requests for reviews, makes them, and serves them. `Reviews` says what a subject is."""

    def __init__(
        self,
        database: Database,
        bus: Bus,
        strategies: Mapping[str, Strategy],
        coaches: Coaches,
        workers: ReviewWorkers,
    ) -> None:
        self._database = database
        self._bus = bus
        self._strategies = strategies
        self._coaches = coaches
        self._workers = workers
        self._asked = {lane: asyncio.Event() for lane in get_args(Lane)}
        self._under_way = 0

    async def ask(self, subject: str) -> ReviewProgress:
        while not (found := await self._database.rows(_PROGRESS, MAX_TRIES, MAX_TRIES, subject)):
            await self._enqueue(subject)
        [(has_failed, lacks_shares, *progress)] = found
        if lacks_shares:
            kind = optional_parts(installed.game(TableId.parse(subject).game)).review_type
            await self._store(subject, *await self._read(subject), (await self.finished(subject, kind)).turns)
        if has_failed:
            raise REVIEW_FAILED()
        return ReviewProgress(*progress)

    async def part(self, call: Part) -> Page:
        found = await self._database.rows(_PART, call.offset, PAGE_BYTES, call.table)
        if not found:
            raise NO_REVIEW()
        [(data, length)] = found
        return Page(data, more=call.offset + len(data) < length)

    async def finished(self, subject: str, kind: type[T]) -> T:
        query = "SELECT body FROM reviews WHERE table_id = %s AND body IS NOT NULL"
        if not (found := await self._database.column(query, subject)):
            raise NO_REVIEW()
        return json.decode(found[0], type=kind)

    async def waiting_among(self, subjects: list[str]) -> list[str]:
        return await self._database.column(_WAITING_AMONG, MAX_TRIES, subjects)

    async def delete(self, subjects: list[str]) -> None:
        await self._database.rows("DELETE FROM reviews WHERE table_id = ANY(%s)", subjects)

    async def prune(self) -> None:
        """A review that failed is forgotten, so that it can be asked for again."""
        failed = f"{_UNCLAIMED} AND tries >= %s AND asked_at < now() - %s"
        await self._database.prune("reviews", failed, MAX_TRIES, FAILED_REVIEW)

    async def keep_reviewing(self) -> None:
        await asyncio.gather(*map(self._work_through_queue, self._asked))

    async def _enqueue(self, subject: str) -> None:
        job, record = await self._read(subject)
        if record:
            await self._strategies[record.game].require_available()
        lane = _lane_of(subject, job)
        [(waiting,)] = await self._database.rows(_WAITING, MAX_TRIES, lane)
        if waiting >= MAX_WAITING:
            raise BUSY(f"{MAX_WAITING} reviews are waiting; send the same request again")
        statement = "INSERT INTO reviews (table_id, turns) VALUES (%s, %s) ON CONFLICT DO NOTHING"
        await self._database.rows(statement, subject, len(job.turns))
        self._asked[lane].set()

    async def _work_through_queue(self, lane: Lane) -> None:
        asked = self._asked[lane]
        while True:
            asked.clear()
            for (subject,) in await retry_on_outage(lambda: self._database.rows(_CLAIM, MAX_TRIES, lane)):
                asked.set()
                await self._try_review(subject)
            if not (self._under_way or any(each.is_set() for each in self._asked.values())):
                self._workers.shut_down()  # each holds 100 MB
            with suppress(TimeoutError):
                await asyncio.wait_for(asked.wait(), POLL_EVERY)

    async def _try_review(self, subject: str) -> None:
        self._under_way += 1
        try:
            await self._review(subject)
        except Exception as fault:
            log.exception("review failed", table=subject, cause=repr(fault))
            await self._update(subject, "touched_at = NULL")
        finally:
            self._under_way -= 1

    async def _review(self, subject: str) -> None:
        """Outages are waited out, so that they use up no try."""
        job, record = await retry_on_outage(lambda: self._read(subject))
        batches = deque(job.turns[n : n + TURNS_AT_ONCE] for n in range(0, len(job.turns), TURNS_AT_ONCE))
        running: deque[asyncio.Task[list[Any]]] = deque()
        reviewed: list[Any] = []
        workers = self._workers.of(subject)
        try:
            while batches or running:
                # Just enough to keep the workers busy, so that the other queues' jobs get their turn.
                while batches and len(running) <= workers.count:
                    running.append(asyncio.create_task(workers.run(job.review_turns, batches.popleft())))
                reviewed += await running.popleft()
                if not await self._update(
                    subject, "done = greatest(done, %s), touched_at = now()", len(reviewed)
                ):
                    return  # its match has been deleted
        finally:
            for task in running:
                task.cancel()
        await self._store(subject, job, record, reviewed)

    async def _store(
        self, subject: str, job: ReviewJob, record: Record[Event] | None, turns: list[Any]
    ) -> None:
        review = job.summarize(turns)
        if record:
            await retry_on_outage(lambda: self._coaches.reviewed(record, review))
        await self._update(subject, "body = %s, has_shares = true", json.encode(review))

    async def _update(self, subject: str, changes: LiteralString, *values: object) -> bool:
        """Returns whether the review is still wanted."""
        statement = f"UPDATE reviews SET {changes} WHERE table_id = %s RETURNING 1"
        return bool(await retry_on_outage(lambda: self._database.rows(statement, *values, subject)))

    async def _read(self, subject: str) -> tuple[ReviewJob, Record[Event] | None]:
        """There is no record until a table has ended, so nothing live is ever analysed."""
        if _is_imported(subject):
            return await self._coaches.review_job(subject), None
        game = TableId.parse(subject).game
        reviewer = self._strategies[game].reviewer if game in self._strategies else None
        if not reviewer:
            raise NO_REVIEW("this game's matches are not reviewed")
        data = await fetch_all(RECORD, self._bus, subject)
        record = await asyncio.to_thread(decode_record, installed.game(game), data)
        if not (record.outcome and record.outcome.ranks):
            raise NO_REVIEW("nothing was played at this table")
        turns = await asyncio.to_thread(reviewer.turns_of, record)
        return ReviewJob(turns, reviewer.review_turns, partial(reviewer.summarize, record)), record
