"""Compares the projections in use with a set that is rebuilt from the log."""

from collections.abc import AsyncIterator

from psycopg import sql
from psycopg.rows import scalar_row

from kahvehane.runtime.database import Connection
from kahvehane_projections.rebuild import SCHEMA

AUDIT = "audit"
"""The schema that holds the fresh set, and a copy of the one in use."""
BY_TABLE = ("tables", "seats", "tallies")
BY_PLAYER = ("standings", "weeks", "rivalries", "annulled_steps", "days_played")

_DIFFERENT = """
    SELECT DISTINCT {key} FROM (
        (TABLE {in_use} EXCEPT TABLE {afresh}) UNION ALL (TABLE {afresh} EXCEPT TABLE {in_use})
    ) AS odd {join} WHERE {chosen} ORDER BY 1
"""
_WITHOUT_A_LOG = f"""
    SELECT table_id FROM {AUDIT}.in_use_results LEFT JOIN {AUDIT}.examined USING (table_id)
    WHERE settled IS NULL
      AND NOT EXISTS (SELECT FROM archive.forgotten WHERE table_id = in_use_results.table_id)
"""
_MISCOUNTED = f"""
    SELECT 1 FROM {AUDIT}.in_use_dice
    WHERE count <> (SELECT coalesce(sum(counts[roll + 1]), 0) FROM {AUDIT}.in_use_tallies)
"""


class ProjectionComparison:
    """A frozen copy of the projections in use, beside a rebuilt set."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def freeze(self) -> int:
        """Copy the projections in use, as they are at one instant. Returns their ledger's position."""
        execute = self._connection.execute
        await execute(f"CREATE UNLOGGED TABLE {AUDIT}.examined (table_id text PRIMARY KEY, settled boolean)")
        async with self._connection.transaction():
            await execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            for name in (*BY_TABLE, *BY_PLAYER, "results", "shares", "feed", "dice", "position"):
                names = sql.Identifier(AUDIT, f"in_use_{name}"), sql.Identifier(SCHEMA, name)
                await execute(sql.SQL("CREATE UNLOGGED TABLE {} AS TABLE {}").format(*names))
        [(position,)] = await (await execute(f"TABLE {AUDIT}.in_use_position")).fetchall()
        return int(position)

    async def note(self, table: str, settled: bool) -> None:
        """A table is settled if the service had handled its last commit before the copy was made."""
        await self._connection.execute(f"INSERT INTO {AUDIT}.examined VALUES (%s, %s)", [table, settled])

    async def stored_record(self, table: str) -> bytes | None:
        cursor = self._connection.cursor(row_factory=scalar_row)
        await cursor.execute(f"SELECT body FROM {SCHEMA}.records WHERE table_id = %s", [table])
        return await cursor.fetchone()

    async def differences(
        self, everything: bool, player: str | None
    ) -> AsyncIterator[tuple[str | None, str]]:
        """Each with its table, if it has one. Unless `everything`, only for the tables noted and `player`."""
        for name in (*BY_TABLE, "results", "shares", "feed"):
            join = f"LEFT JOIN {AUDIT}.in_use_results USING (sequence)" if name == "shares" else ""
            # A table that is not noted gives null, and the ledger is compared at its own position.
            unnoted = "IS NOT FALSE" if everything else "IS TRUE"
            chosen = sql.SQL(f"(settled{'' if name in BY_TABLE else ' OR NOT settled'}) {unnoted}")
            async for table in self._different(
                name, "table_id", chosen, f"{join} LEFT JOIN {AUDIT}.examined USING (table_id)"
            ):
                yield table, f"its rows in {name} are not what the log gives"
        for name in BY_PLAYER:
            async for each in self._different(
                name, "player", sql.SQL("{} OR player = {}").format(everything, player)
            ):
                yield None, f"the rows of player {each} in {name} are not what the results give"
        if everything:
            async for (table,) in self._connection.cursor().stream(_WITHOUT_A_LOG):
                yield table, "it has a result, and no log"
            if await (await self._connection.execute(_MISCOUNTED)).fetchone():
                yield None, "the dice statistics are not the sum of the tables' rolls"

    async def _different(
        self, name: str, key: str, chosen: sql.Composable, join: str = ""
    ) -> AsyncIterator[str]:
        query = sql.SQL(_DIFFERENT).format(
            key=sql.Identifier(key),
            in_use=sql.Identifier(AUDIT, f"in_use_{name}"),
            afresh=sql.Identifier(AUDIT, name),
            join=sql.SQL(join),
            chosen=chosen,
        )
        async for (found,) in self._connection.cursor().stream(query):
            yield found
