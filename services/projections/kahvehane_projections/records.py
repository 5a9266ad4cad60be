"""Making and keeping the records of finished tables and tournaments."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

from msgspec import json

from kahvehane.config import installed
from kahvehane.contracts import Nothing
from kahvehane.contracts.accounts import PLAYERS
from kahvehane.contracts.fairness import Keys
from kahvehane.contracts.tables import NOT_ENDED
from kahvehane.log.tables import Archive, TableLog
from kahvehane.log.tournaments import TournamentLog
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.paging import PAGE_BYTES, Page, Part
from kahvehane.plugins.formats import export_formats, no_export
from kahvehane.records.signing import public_key, signed
from kahvehane.records.table import decode_record, record_of
from kahvehane.records.tournament import TOURNAMENT_RECORD_FORMAT, TournamentCommit, TournamentRecord
from kahvehane.runtime.database import Database
from kahvehane.table.ids import TableId, no_such_table
from kahvehane.tournament.events import Cancelled, Finished, Revealed

_PAGE = "SELECT substring(body FROM %s + 1 FOR %s), length(body) FROM records WHERE table_id = %s"
_KEEP = "INSERT INTO records VALUES (%s, %s) ON CONFLICT DO NOTHING"


class Records:
    """A record is made when first asked for, and kept. So it is never late, and costs a move nothing."""

    def __init__(
        self, database: Database, bus: Bus, keys: list[bytes], archive: Archive | None = None
    ) -> None:
        self._database = database
        self._bus = bus
        self._log = TableLog(bus, archive)
        self._keys = keys
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def public_keys(self, _call: Nothing) -> Keys:
        return Keys([public_key(each) for each in self._keys])

    async def part(self, call: Part) -> Page:
        table = TableId.parse(call.table)
        return await self._page(call, lambda: self._make(table))

    async def of_tournament(self, call: Part) -> Page:
        """A correction after the end makes a new record, so each is kept under its version."""
        last = await TournamentLog(self._bus).last(call.table)
        if isinstance(last.events[-1], Finished | Cancelled):
            raise Unavailable(f"the seed of {call.table} is about to be revealed")
        if not isinstance(last.events[-1], Revealed):
            raise NOT_ENDED("a tournament has a record once it has ended")
        part = Part(f"{call.table}/{last.version}", call.offset)
        return await self._page(part, lambda: self._make_for_tournament(call.table, last.version))

    async def export(self, call: Part) -> Page:
        """Made afresh, since it has names, which can change or be erased."""
        await self.part(Part(call.table, 0))
        query = "SELECT body FROM records WHERE table_id = %s"
        if not (bodies := await self._database.column(query, call.table)):
            raise Unavailable("the records are being rebuilt")
        record = await asyncio.to_thread(
            decode_record, installed.game(TableId.parse(call.table).game), bodies[0]
        )
        if record.game not in export_formats():
            raise no_export(record.game)
        names = {
            each.id: each.labelled_name
            for each in await PLAYERS.ask(self._bus, [seat.player for seat in record.seats])
        }
        labels = ["Computer" if seat.computer else names.get(seat.player, "") for seat in record.seats]
        text = await asyncio.to_thread(export_formats()[record.game].write, record, labels)
        data = text.encode()[call.offset :]
        return Page(data[:PAGE_BYTES], more=len(data) > PAGE_BYTES)

    async def _page(self, call: Part, make: Callable[[], Awaitable[bytes]]) -> Page:
        """Those who ask at the same time wait for one making."""
        async with self._locks.setdefault(call.table, asyncio.Lock()):
            while not (found := await self._database.rows(_PAGE, call.offset, PAGE_BYTES, call.table)):
                await self._database.rows(_KEEP, call.table, await make())
        [(data, length)] = found
        return Page(data, more=call.offset + len(data) < length)

    async def _make_for_tournament(self, tournament: str, version: int) -> bytes:
        commits = [
            TournamentCommit(each.version, each.at, each.events)
            async for _, each in TournamentLog(self._bus).after(0, tournament)
            if each.version <= version
        ]
        if len(commits) < version:
            raise Unavailable(f"the log of {tournament} is still being read")
        record = TournamentRecord(TOURNAMENT_RECORD_FORMAT, tournament, commits)
        return json.encode(await asyncio.to_thread(signed, record, self._keys[-1]))

    async def _make(self, table: TableId) -> bytes:
        head = await self._log.head(table)
        if not head:
            raise no_such_table()
        game = installed.game(table.game)
        snapshot = (await self._log.snapshot_at(game, head.commit)).table
        if snapshot.awaits_reveal:
            raise Unavailable(f"the seed of {table} is about to be revealed")
        if not snapshot.outcome:
            raise NOT_ENDED("a table has a record once it has ended")
        commits = [commit async for commit in self._log.history(table, head.commit.version)]
        record = await asyncio.to_thread(record_of, game, commits)
        return json.encode(await asyncio.to_thread(signed, record, self._keys[-1]))
