"""Each player's tables, and those that anyone may watch, kept from lifecycle events."""

from collections.abc import Sequence

from msgspec import convert, to_builtins
from psycopg.types.json import Jsonb

from kahvehane.api import Nothing
from kahvehane.api.tables import InPlay, MyTable, MyTables, TablesInPlay
from kahvehane.ids import TableId
from kahvehane.log.commit import read_table
from kahvehane.log.consumer import Delivery
from kahvehane.messages.projections import TablesOf
from kahvehane.runtime.database import Database
from kahvehane.table.events import Ended, Opened, Outcome, Seated, TurnBegan

PAGE = 20
ON_SHOW = 10

_OPENED = """
    INSERT INTO tables (table_id, options, against, on_show, opened_at) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (table_id) DO UPDATE SET
        options = excluded.options, against = excluded.against, on_show = excluded.on_show,
        opened_at = excluded.opened_at
"""
_SEATED = """
    INSERT INTO seats VALUES (%s, %s, %s, %s)
    ON CONFLICT (table_id, seat) DO UPDATE SET ended_at = excluded.ended_at
    WHERE excluded.ended_at IS NOT NULL
"""
_TURNS = """
    INSERT INTO tables (table_id, turn, mover) SELECT * FROM unnest(%s::text[], %s::integer[], %s::integer[])
    ON CONFLICT (table_id) DO UPDATE SET turn = excluded.turn, mover = excluded.mover
    WHERE excluded.turn > tables.turn
"""
_ENDED = """
    INSERT INTO tables (table_id, outcome) VALUES (%s, %s)
    ON CONFLICT (table_id) DO UPDATE SET outcome = excluded.outcome
"""
# The inner limit spares a veteran's front page a look at every table that they ever played at.
_TABLES_OF = """
    SELECT table_id, options, opened_at, against,
           ARRAY(SELECT player FROM seats WHERE table_id = mine.table_id ORDER BY seat),
           seat, turn > 0, outcome IS NULL AND mover IS NOT DISTINCT FROM seat AS my_turn, outcome
    FROM (
        SELECT * FROM seats WHERE player = %s AND ended_at IS NULL
        UNION ALL
        (SELECT * FROM seats WHERE player = %s AND ended_at IS NOT NULL
         ORDER BY ended_at DESC, table_id LIMIT %s)
    ) AS mine JOIN tables USING (table_id)
    WHERE opened_at IS NOT NULL
    ORDER BY ended_at DESC, my_turn DESC, CASE WHEN ended_at IS NULL THEN opened_at END DESC, table_id
    LIMIT %s OFFSET %s
"""
_IN_PLAY = """
    SELECT table_id, options, ARRAY(SELECT player FROM seats WHERE table_id = tables.table_id ORDER BY seat)
    FROM tables WHERE on_show AND outcome IS NULL AND turn > 0 ORDER BY opened_at DESC LIMIT %s
"""


class TablesByPlayer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def follow(self, batch: Sequence[Delivery]) -> None:
        opened, ended = [], []
        seated: list[tuple[str, int, str, int | None]] = []
        turns: dict[str, tuple[int, int]] = {}
        for commit, events in batch:
            for event in events:
                if isinstance(event, Opened):
                    setup = event.setup
                    against, on_show = (
                        setup.level if setup.practice else None,
                        setup.listed and setup.kind == "live",
                    )
                    opened.append((commit.table, Jsonb(setup.options), against, on_show, commit.at))
                elif isinstance(event, Seated):
                    seated.append((commit.table, event.seat, event.player, None))
                elif isinstance(event, TurnBegan):
                    turns[commit.table] = max(turns.get(commit.table, (0, 0)), (event.turn, event.seat))
                elif isinstance(event, Ended):
                    ended.append((commit.table, Jsonb(to_builtins(event.outcome))))
                    seated += [
                        (commit.table, n, seat.player, commit.at)
                        for n, seat in enumerate(read_table(commit).seats)
                    ]
        columns = (list(turns), [turn for turn, _ in turns.values()], [seat for _, seat in turns.values()])
        await self._database.write(
            (_OPENED, opened), (_SEATED, seated), (_TURNS, [columns] if turns else []), (_ENDED, ended)
        )

    async def tables_of(self, call: TablesOf) -> MyTables:
        rows = await self._database.rows(
            _TABLES_OF, call.player, call.player, call.offset + PAGE + 1, PAGE + 1, call.offset
        )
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

    async def in_play(self, _call: Nothing) -> TablesInPlay:
        rows = await self._database.rows(_IN_PLAY, ON_SHOW)
        return TablesInPlay(
            [InPlay(table, TableId.parse(table).game, options, players) for table, options, players in rows]
        )
