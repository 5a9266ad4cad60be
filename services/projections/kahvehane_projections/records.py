"""Making and keeping the records of finished tables."""

from msgspec import json

from kahvehane import installed
from kahvehane.bus import Unavailable
from kahvehane.ids import TableId, no_such_table
from kahvehane.log.commit import lifecycle_events, read_table
from kahvehane.log.tables import TableLog
from kahvehane.paging import PAGE_BYTES, Page, Part
from kahvehane.record import record_of
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.table.events import Revealed


class Records:
    """A record is made when first asked for, and kept. So it is never late, and costs a move nothing."""

    def __init__(self, database: Database, log: TableLog) -> None:
        self._database = database
        self._log = log

    async def part(self, call: Part) -> Page:
        table = TableId.parse(call.table)
        query = "SELECT substring(body FROM %s + 1 FOR %s), length(body) FROM records WHERE table_id = %s"
        while not (found := await self._database.rows(query, call.offset, PAGE_BYTES, call.table)):
            body = await self._make(table)
            await self._database.rows(
                "INSERT INTO records VALUES (%s, %s) ON CONFLICT DO NOTHING", call.table, body
            )
        [(data, length)] = found
        return Page(data, more=call.offset + len(data) < length)

    async def _make(self, table: TableId) -> bytes:
        head = await self._log.head(table)
        if not head:
            raise no_such_table()
        standing = read_table(head.commit)
        if standing.awaits_reveal:
            raise Unavailable(f"the seed of {table} is about to be revealed")
        if not standing.outcome:
            raise Refused("not_ended", "a table has a record once it has ended")
        commits = [commit async for commit in self._log.history(table)]
        # What follows the reveal, such as the offer of a rematch, is left out: a record never changes.
        reveal = next(c for c in commits if any(isinstance(e, Revealed) for e in lifecycle_events(c)))
        return json.encode(record_of(installed.game(table.game), commits[: reveal.version]))
