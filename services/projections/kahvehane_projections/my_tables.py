"""Each player's tables, and those that anyone may watch."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from msgspec import convert, json, to_builtins
from psycopg.types.json import Jsonb

from kahvehane.contracts import Nothing
from kahvehane.contracts.rooms import RoomScore
from kahvehane.contracts.table_lists import InPlay, MyTable, MyTables, TablesInPlay, TablesQuery
from kahvehane.log.commit import Commit, turn_begun_in
from kahvehane.log.consumer import Delivery, latest
from kahvehane.log.snapshot import read_table
from kahvehane.runtime.database import Database
from kahvehane.table.events import Ended, Filled, Opened, Setup
from kahvehane.table.placings import placings_at
from kahvehane.table.state import Table

PAGE = 20
ON_SHOW = 10

_UPSERT_TABLES = """
    INSERT INTO tables (table_id, version, begun, revealed, awaited, mover, deadline)
    SELECT table_id, version, begun, revealed, awaited, mover, deadline
    FROM json_populate_recordset(NULL::tables, %s::json)
    ON CONFLICT (table_id) DO UPDATE SET
        version = excluded.version, begun = excluded.begun, awaited = excluded.awaited,
        mover = excluded.mover, revealed = excluded.revealed, deadline = excluded.deadline
    WHERE excluded.version > tables.version
"""
_OPENED = """
    UPDATE tables SET options = %(options)s, against = %(against)s, on_show = %(on_show)s,
        opened_at = %(at)s, tournament = %(tournament)s, room = %(room)s
    WHERE table_id = %(table)s
"""
_ENDED = "UPDATE tables SET outcome = %s WHERE table_id = %s"
_SEAT_AT_THE_END = """
    INSERT INTO seats VALUES (%s, %s, %s, %s, %s) ON CONFLICT (table_id, player) DO UPDATE SET
        seat = excluded.seat, ended_at = excluded.ended_at, verdict = excluded.verdict
"""
# While a table waits, players come, go and move, so only its newest version counts. Then its seats are final.
_SEATING = """
    WITH seating AS (
        SELECT table_id, players, numbers FROM json_to_record(%s::json)
            AS given (table_id text, version integer, is_final boolean, players text[], numbers integer[])
        JOIN tables USING (table_id) WHERE is_final OR given.version = tables.version
    ), gone AS (
        DELETE FROM seats USING seating WHERE seats.table_id = seating.table_id AND player <> ALL(players)
    )
    INSERT INTO seats SELECT table_id, unnest(players), unnest(numbers) FROM seating
    ON CONFLICT (table_id, player) DO UPDATE SET seat = excluded.seat
    WHERE excluded.seat IS DISTINCT FROM seats.seat
"""
# The inner limit spares a veteran's front page a look at every table that they ever played at.
_TABLES_OF = """
    SELECT table_id AS "table", split_part(table_id, '-', 2) AS game, options, opened_at, against,
        ARRAY(SELECT player FROM seats WHERE table_id = mine.table_id AND seat >= 0 ORDER BY seat) AS players,
        seat, begun, deadline, outcome, verdict,
        outcome IS NULL AND (player = ANY(awaited) OR (seat = mover) IS TRUE) AS my_turn,
        ARRAY(SELECT player FROM seats WHERE table_id = mine.table_id AND seat IS NULL ORDER BY player)
            AS challenged, tournament, on_show AS listed, room,
        EXISTS (SELECT FROM results WHERE table_id = mine.table_id AND why = 'annulled') AS annulled
    FROM (
        SELECT * FROM seats WHERE player = %(player)s AND ended_at IS NULL
        UNION ALL
        (SELECT * FROM seats WHERE player = %(player)s AND ended_at IS NOT NULL AND seat IS NOT NULL
         ORDER BY ended_at DESC, table_id LIMIT %(end)s)
    ) AS mine JOIN tables USING (table_id)
    WHERE opened_at IS NOT NULL
    ORDER BY ended_at DESC, my_turn DESC, deadline, table_id
    LIMIT %(count)s OFFSET %(offset)s
"""
_IN_PLAY = """
    SELECT table_id AS "table", split_part(table_id, '-', 2) AS game, options,
        ARRAY(SELECT player FROM seats WHERE table_id = tables.table_id ORDER BY seat) AS players
    FROM tables WHERE on_show AND outcome IS NULL AND begun ORDER BY opened_at DESC LIMIT %s
"""
_ROOM_SCORES = """
    SELECT player, count(*), count(*) FILTER (WHERE verdict = 'won') FROM tables JOIN seats USING (table_id)
    WHERE room = %s AND verdict <> 'unplayed'
      AND NOT EXISTS (SELECT FROM results WHERE table_id = tables.table_id AND why = 'annulled')
    GROUP BY player
"""


class TablesByPlayer:
    """A projection of tables and their seats."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def follow(self, batch: Sequence[Delivery]) -> None:
        """A fact is set once, and the rest only by a higher version: neither order nor repeats matter."""
        opened = []
        ended = []
        final = set()
        seats: list[tuple[Any, ...]] = []
        for commit, events in batch:
            for event in events:
                if isinstance(event, Opened):
                    opened.append(_opening_row(commit, event.setup))
                elif isinstance(event, Filled):
                    final.add(commit.table)
                elif isinstance(event, Ended):
                    ended.append((Jsonb(to_builtins(event.outcome)), commit.table))
                    final.add(commit.table)
                    seats += _seats_at_the_end(commit)
        commits = [each.commit for each in batch]
        checkpoints = latest(each for each in commits if not each.is_delta)
        tables = [(commit.version, read_table(commit)) for commit in checkpoints]
        rows = [_table_row(version, table) for version, table in tables] + _turn_rows(commits)
        rows.sort(key=itemgetter("table_id", "version"))
        newest = {row["table_id"]: row for row in rows}
        seatings = [
            (json.encode(_seating(version, table)).decode(),)
            for version, table in tables
            if table.phase == "waiting" or table.id in final
        ]
        await self._database.write(
            (_UPSERT_TABLES, [(json.encode([*newest.values()]).decode(),)]),
            (_OPENED, opened),
            (_SEATING, seatings),
            (_SEAT_AT_THE_END, seats),
            (_ENDED, ended),
        )

    async def tables_of(self, call: TablesQuery) -> MyTables:
        end = call.offset + PAGE
        rows = await self._database.objects(
            dict, _TABLES_OF, player=call.player, offset=call.offset, count=PAGE + 1, end=end + 1
        )
        return MyTables(convert(rows[:PAGE], list[MyTable]), end if len(rows) > PAGE else None)

    async def ever_seated(self, players: list[str]) -> list[str]:
        query = "SELECT DISTINCT player FROM seats WHERE player = ANY(%s)"
        return await self._database.column(query, players)

    async def room_scores(self, room: str) -> dict[str, RoomScore]:
        rows = await self._database.rows(_ROOM_SCORES, room)
        return {player: RoomScore(played, won) for player, played, won in rows}

    async def in_play(self, _call: Nothing) -> TablesInPlay:
        return TablesInPlay(await self._database.objects(InPlay, _IN_PLAY, ON_SHOW))


def _opening_row(commit: Commit, setup: Setup) -> dict[str, Any]:
    return {
        "table": commit.table,
        "at": commit.at,
        "options": Jsonb(setup.options),
        "against": setup.level if setup.practice else None,
        "on_show": setup.listed and setup.kind == "live",
        "tournament": setup.tournament or None,
        "room": setup.room or None,
    }


def _table_row(version: int, table: Table) -> dict[str, Any]:
    return {
        "table_id": table.id,
        "version": version,
        "begun": table.round > 0,
        "revealed": table.seed is not None,
        "awaited": [] if table.turn and table.turn.forced else table.awaited,
        "deadline": table.deadline,
    }


def _turn_rows(commits: list[Commit]) -> list[dict[str, Any]]:
    """For the deltas in which a turn begins. No other delta changes a table's row."""
    return [
        {
            "table_id": commit.table,
            "version": commit.version,
            "begun": True,
            "revealed": False,
            "awaited": [],
            "mover": None if turn.forced else turn.seat,
            "deadline": turn.deadline,
        }
        for commit in commits
        if commit.is_delta and (turn := turn_begun_in(commit))
    ]


def _seating(version: int, table: Table) -> dict[str, Any]:
    """Whoever is challenged, and has not sat down, has a seat with no number."""
    numbers: dict[str, int | None] = dict.fromkeys(table.invited if table.setup.challenge else ())
    numbers |= {seat.player: n for n, seat in enumerate(table.seats)}
    return {
        "table_id": table.id,
        "version": version,
        "is_final": table.phase != "waiting",
        "players": list(numbers),
        "numbers": list(numbers.values()),
    }


def _seats_at_the_end(commit: Commit) -> Iterator[tuple[Any, ...]]:
    table = read_table(commit)
    for n, placing in enumerate(placings_at(table)):
        yield commit.table, table.seats[n].player, n, commit.at, placing.verdict
    if table.setup.challenge:
        yield from (
            (commit.table, each, None, commit.at, None)
            for each in table.invited
            if table.seat_of(each) is None
        )
