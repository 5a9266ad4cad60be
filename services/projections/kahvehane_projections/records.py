"""The record of a finished table: its events, and what is needed to check its luck."""

from typing import Any

from msgspec import Struct, json

from kahvehane import installed
from kahvehane.bus import Unavailable
from kahvehane.ids import TableId, no_such_table
from kahvehane.log.commit import Commit, Entry, lifecycle_events, read_events, read_table
from kahvehane.log.fold import replay
from kahvehane.log.tables import TableLog
from kahvehane.messages import Page, RecordPart
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.table.events import Outcome, Revealed, Setup
from kahvehane.table.game import AnyGame

RECORD_FORMAT = 1
PAGE_BYTES = 256 * 1024  # a NATS message holds 1 MB


class RecordedSeat(Struct, frozen=True):
    player: str
    computer: bool


class RecordedCommit(Struct, frozen=True):
    version: int
    at: int
    time: int
    events: tuple[Entry, ...]


class Record(Struct, frozen=True):
    format: int
    table: str
    game: str
    setup: Setup
    seats: list[RecordedSeat]
    outcome: Outcome | None
    fairness: dict[str, Any]
    commits: list[RecordedCommit]


def record_of(game: AnyGame, commits: list[Commit]) -> Record:
    *_, last = replay(game, commits)
    table = last.table
    events = read_events(game, (each.event for commit in commits for each in commit.events))
    return Record(
        format=RECORD_FORMAT,
        table=table.id,
        game=game.name,
        setup=table.setup,
        seats=[RecordedSeat(seat.player, seat.computer) for seat in table.seats],
        outcome=table.outcome,
        fairness={
            "scheme": "kahvehane/1",
            "table": table.id,
            "commitment": table.commitment,
            "seed": table.seed,
            "contributions": [seat.contribution for seat in table.seats],
            **game.evidence(events),
        },
        commits=[RecordedCommit(each.version, each.at, each.time, each.events) for each in commits],
    )


class Records:
    """A record is made when first asked for, and kept. So it is never late, and costs a move nothing."""

    def __init__(self, database: Database, log: TableLog) -> None:
        self._database = database
        self._log = log

    async def part(self, call: RecordPart) -> Page:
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
