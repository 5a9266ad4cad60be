"""A projection of the log: what the lobby knows of each table. `kahvehane rebuild` makes it again."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from psycopg.types.json import Jsonb

from kahvehane.log.consumer import Delivery, Handler, checkpoints_only, latest
from kahvehane.log.snapshot import read_table
from kahvehane.runtime.database import Batch, Database
from kahvehane.table.events import (
    Ended,
    Filled,
    Opened,
    Returned,
    RoundBegan,
    Seated,
    StoodIn,
    StoodUp,
    Uninvited,
)
from kahvehane.table.state import Table

# Only a later version counts, so neither order nor repeats matter.
_SAVE = """
    INSERT INTO table_states VALUES (
        %(table)s, %(version)s, %(options)s, %(friendly)s, %(free_seats)s, %(invited)s, %(playing_live)s,
        %(is_waiting)s, %(is_played_out)s, %(ended_at)s, %(room)s, %(seated)s
    ) ON CONFLICT (table_id) DO UPDATE SET
        version = excluded.version, options = excluded.options, friendly = excluded.friendly,
        free_seats = excluded.free_seats, invited = excluded.invited, playing_live = excluded.playing_live,
        is_waiting = excluded.is_waiting, is_played_out = excluded.is_played_out,
        ended_at = excluded.ended_at, room = excluded.room, seated = excluded.seated
    WHERE excluded.version > table_states.version
"""
_CHANGES = Opened | Seated | StoodUp | Uninvited | StoodIn | Returned | Filled | Ended


def saved_state(table: Table, version: int, at: int) -> Batch:
    is_under_way = table.round > 0 if table.setup.patient else table.phase != "waiting"
    is_live = table.setup.kind == "live" and is_under_way and not table.outcome
    state = {
        "table": table.id,
        "version": version,
        "options": Jsonb(table.setup.options),
        "friendly": table.setup.friendly,
        "free_seats": table.setup.seats - len(table.seats),
        "invited": list(table.invited),
        "playing_live": [seat.player for seat in table.seats] if is_live else [],
        "is_waiting": table.phase == "waiting",
        "is_played_out": bool(table.outcome and table.outcome.reason == "played"),
        "room": table.setup.room or None,
        "seated": [seat.player for seat in table.seats if table.setup.room and not seat.held_by_computer],
        "ended_at": at if table.outcome else None,
    }
    return _SAVE, [state]


class TableStates:
    """The consumer that writes the projection."""

    def __init__(
        self, database: Database, on_change: Callable[[list[Table]], Awaitable[None]] | None = None
    ) -> None:
        self._database = database
        self._on_change = on_change

    async def follow(self, batch: Sequence[Delivery]) -> None:
        commits = latest(each.commit for each in batch if _changes_state(each))
        changed = [(read_table(commit), commit) for commit in sorted(commits, key=lambda each: each.table)]
        await self._database.write(*(saved_state(table, each.version, each.at) for table, each in changed))
        if changed and self._on_change:
            await self._on_change([table for table, _ in changed])

    @asynccontextmanager
    async def rebuilding(self) -> AsyncIterator[Handler]:
        """The block gives the whole log to the handler. Each row stays in use until it is replaced."""
        await self._database.rows("UPDATE table_states SET version = -1")
        yield checkpoints_only(self.follow)
        await self._database.rows("DELETE FROM table_states WHERE version = -1")


def _changes_state(delivery: Delivery) -> bool:
    _, events = delivery
    return RoundBegan(1) in events or any(isinstance(each, _CHANGES) for each in events)
