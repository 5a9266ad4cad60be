"""The one path by which a table changes: read, decide, append, and start again if somebody else was first."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import structlog

from kahvehane.log.checkpoints import may_be_delta
from kahvehane.log.commit import FORMAT
from kahvehane.log.playtime import PlayTime, wall_time
from kahvehane.log.receipts import Cause, Receipts, with_receipt
from kahvehane.log.snapshot import checkpoint_of, delta_of
from kahvehane.log.streams import Conflict
from kahvehane.log.tables import ARCHIVED, TableLog
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.referee import metrics
from kahvehane.referee.dice_batcher import DiceBatcher
from kahvehane.refusal import Refused
from kahvehane.table.decide import Events, due
from kahvehane.table.draft import Draft
from kahvehane.table.game import AnyGame
from kahvehane.table.ids import TableId, no_such_table
from kahvehane.table.state import Table
from kahvehane.table.timing import Moment
from kahvehane.telemetry.stopwatch import timed

CACHED_TABLES = 5000
_CACHED_FOR = 600_000
"""Play time. In a longer pause another replica may have ended the table, which may have been archived."""

log = structlog.get_logger()


class LoadedTable(NamedTuple):
    """A table as of its last commit."""

    sequence: int
    version: int
    time: int
    table: Table
    state: Any
    receipts: Receipts
    checkpoint_wake: int | None = None
    """The wake-up of its last checkpoint. Without it, the next commit is a checkpoint."""


class Change(NamedTuple):
    events: Events
    cause: Cause | None = None


Decision = Callable[[LoadedTable], Change]


class TableRepository:
    """Loads tables from the log, with a cache, and appends their commits."""

    def __init__(self, game: AnyGame, bus: Bus, playtime: PlayTime) -> None:
        self._game = game
        self._dice = DiceBatcher(bus)
        metrics.start_at_zero(game.name)
        self.log = TableLog(bus)
        self._playtime = playtime
        self._cache: OrderedDict[TableId, LoadedTable] = OrderedDict()
        # A crash of NATS can bring back an archived table's commits, up to the very one that is cached.
        bus.on_gap.append(self._cache.clear)
        # A player sees a commit, and can answer it, before its writer sees the acknowledgement.
        self._locks: WeakValueDictionary[TableId, asyncio.Lock] = WeakValueDictionary()

    async def change(
        self, table: TableId, decision: Decision, at_least: int = 0, seen_version: int = 0
    ) -> tuple[LoadedTable, bool]:
        """Do what is due, then what `decision` says. Returns the table, and whether the decision changed it.

        `at_least` is a play time, and `seen_version` a version, known to have been reached.
        """
        lock = self._locks.setdefault(table, asyncio.Lock())
        with timed("earlier_move"):
            await lock.acquire()
        try:
            # Taken out of the cache, so that after any failure the next command reads the log.
            last_known = cached = self._cache.pop(table, None)
            if cached and (cached.version < seen_version or self._is_old(table, cached)):
                cached = None
            while True:
                before = cached or await self._read(table, last_known)
                if before.version < seen_version:
                    raise Unavailable(f"an outdated leader gave version {before.version} of {table}")
                try:
                    after, changed = await self._attempt(table, before, decision, at_least)
                except Conflict:
                    metrics.CONFLICTS.labels(self._game.name).inc()
                except Refused:
                    if not cached:
                        raise
                else:
                    if changed or not cached:
                        self._remember(table, after)
                        return after, changed
                # Compare-and-set guards only writes: "no" and "nothing to do" need the log's own word.
                cached = None
        finally:
            lock.release()

    async def create(self, table: TableId, draft: Draft, may_be_old: bool = False) -> LoadedTable:
        """Write a table's first commit, unless it has one."""
        has_ended = self.log.has_ended if may_be_old else self.log.is_known_to_have_ended
        if await has_ended(table):  # compare-and-set cannot see an archived table
            return await self.read(table)
        blank = LoadedTable(0, 0, 0, draft.table, draft.state, {})
        try:
            return await self._append(table, blank, draft, None)
        except Conflict:
            return await self.read(table)

    async def read(self, table: TableId) -> LoadedTable:
        return await self._read(table, self._cache.get(table))

    async def _read(self, table: TableId, last_known: LoadedTable | None) -> LoadedTable:
        with timed("load"):
            head = await self.log.head(table)
        if not head:
            await self.log.confirm_absent(table)
            raise no_such_table()
        if last_known and last_known.sequence == head.sequence:
            return last_known
        commit = head.commit
        with timed("load"):
            snapshot = await self.log.snapshot_at(self._game, commit)
        # A referee of an earlier format cannot see deltas, so a checkpoint that it refuses must come first.
        takes_deltas = not commit.is_delta and commit.format == FORMAT
        return LoadedTable(
            head.sequence,
            commit.version,
            commit.time,
            snapshot.table,
            snapshot.state,
            snapshot.receipts,
            commit.wake if takes_deltas else None,
        )

    async def _attempt(
        self, table: TableId, loaded: LoadedTable, decision: Decision, at_least: int
    ) -> tuple[LoadedTable, bool]:
        reading = await self._playtime.checked_now(table.clock)
        now = Moment(max(reading.time, loaded.time, at_least), reading.stopped)
        if events := due(self._game, loaded.table, loaded.state, now):
            late = now.time - (loaded.table.deadline or 0)
            loaded = await self._commit(table, loaded, Change(events), now)
            if late >= 0:  # else it was a reminder
                metrics.LATENESS.labels(self._game.name).observe(late / 1000)
        change = decision(loaded)
        if not change.events or loaded.sequence == ARCHIVED:  # an archived table takes no offer of a rematch
            return loaded, False
        return await self._commit(table, loaded, change, now), True

    async def _commit(self, table: TableId, before: LoadedTable, change: Change, now: Moment) -> LoadedTable:
        draft = Draft(self._game, before.table, before.state, now)
        draft.add(change.events)
        while draft.luck:
            draft.receive(await self._dice.draw(draft.table, draft.luck))
        return await self._append(table, before, draft, change.cause)

    async def _append(
        self, table: TableId, before: LoadedTable, draft: Draft, cause: Cause | None
    ) -> LoadedTable:
        version = before.version + 1
        time = draft.now.time
        receipts = with_receipt(before.receipts, cause, version)
        if may_be_delta(draft, version, before.checkpoint_wake):
            commit = delta_of(draft, version, wall_time(), cause)
        else:
            commit = checkpoint_of(draft, version, wall_time(), receipts, cause)
        with timed("append"):
            head = await self.log.append(table, commit, after=before.sequence)
        metrics.count(draft)
        log.debug("committed", version=version)
        wake = before.checkpoint_wake if commit.is_delta else commit.wake
        return LoadedTable(head.sequence, version, time, draft.table, draft.state, receipts, wake)

    def _is_old(self, table: TableId, cached: LoadedTable) -> bool:
        return self._playtime.now(table.clock).time - cached.time > _CACHED_FOR

    def _remember(self, table: TableId, loaded: LoadedTable) -> None:
        if loaded.table.seed is None:
            self._cache[table] = loaded
        if len(self._cache) > CACHED_TABLES:
            self._cache.popitem(last=False)
