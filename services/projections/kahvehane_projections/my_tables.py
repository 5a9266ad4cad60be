"""Each player's tables, kept from lifecycle events."""

from collections.abc import Sequence

from msgspec import convert, to_builtins
from psycopg.types.json import Jsonb

from kahvehane.api.tables import MyTable, MyTables
from kahvehane.ids import TableId
from kahvehane.log.consumer import Delivery
from kahvehane.messages import TablesOf
from kahvehane.runtime.database import Database
from kahvehane.table.events import Ended, Opened, Outcome, Seated, TurnBegan

PAGE = 20

_OPENED = """
    INSERT INTO tables (table_id, options, against, opened_at) VALUES (%s, %s, %s, %s)
    ON CONFLICT (table_id) DO UPDATE
    SET options = excluded.options, against = excluded.against, opened_at = excluded.opened_at
"""
_SEATED = "INSERT INTO seats VALUES (%s, %s, %s) ON CONFLICT DO NOTHING"
_TURNS = """
    INSERT INTO tables (table_id, turn, mover) SELECT * FROM unnest(%s::text[], %s::integer[], %s::integer[])
    ON CONFLICT (table_id) DO UPDATE SET turn = excluded.turn, mover = excluded.mover
    WHERE excluded.turn > tables.turn
"""
_ENDED = """
    INSERT INTO tables (table_id, outcome) VALUES (%s, %s)
    ON CONFLICT (table_id) DO UPDATE SET outcome = excluded.outcome
"""
_TABLES_OF = """
    SELECT table_id, options, opened_at, against,
           ARRAY(SELECT player FROM seats WHERE table_id = mine.table_id ORDER BY seat),
           seat, turn > 0, outcome IS NULL AND mover IS NOT DISTINCT FROM seat AS my_turn, outcome
    FROM seats AS mine JOIN tables USING (table_id)
    WHERE player = %s AND opened_at IS NOT NULL
    ORDER BY outcome IS NOT NULL, my_turn DESC, opened_at DESC, table_id
    LIMIT %s OFFSET %s
"""


class TablesByPlayer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def follow(self, batch: Sequence[Delivery]) -> None:
        opened, seated, ended = [], [], []
        turns: dict[str, tuple[int, int]] = {}
        for commit, events in batch:
            for event in events:
                if isinstance(event, Opened):
                    against = event.setup.level if event.setup.practice else None
                    opened.append((commit.table, Jsonb(event.setup.options), against, commit.at))
                elif isinstance(event, Seated):
                    seated.append((commit.table, event.seat, event.player))
                elif isinstance(event, TurnBegan):
                    turns[commit.table] = max(turns.get(commit.table, (0, 0)), (event.turn, event.seat))
                elif isinstance(event, Ended):
                    ended.append((commit.table, Jsonb(to_builtins(event.outcome))))
        columns = (list(turns), [turn for turn, _ in turns.values()], [seat for _, seat in turns.values()])
        await self._database.write(
            (_OPENED, opened), (_SEATED, seated), (_TURNS, [columns] if turns else []), (_ENDED, ended)
        )

    async def tables_of(self, call: TablesOf) -> MyTables:
        rows = await self._database.rows(_TABLES_OF, call.player, PAGE + 1, call.offset)
        tables = [
            MyTable(
                table,
                TableId.parse(table).game,
                options,
                opened_at,
                against,
                players,
                seat,
                begun,
                my_turn,
                outcome and convert(outcome, Outcome),
            )
            for table, options, opened_at, against, players, seat, begun, my_turn, outcome in rows[:PAGE]
        ]
        return MyTables(tables, call.offset + PAGE if len(rows) > PAGE else None)
