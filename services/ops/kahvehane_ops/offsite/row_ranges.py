"""Telling which rows of a table have changed, without reading them.

PostgreSQL never changes a row in place: it writes a new one, with the id of the transaction. So a range of
pages holds the same rows for as long as it holds the same pairs of place (`ctid`) and transaction (`xmin`).
"""

from typing import NamedTuple

from psycopg import sql

from kahvehane_ops.backups.layout import SavedTable
from kahvehane_ops.parts.in_database import SiteConnection

_RANGE_BYTES = 512 * 1024
"""With the long values that are stored outside the table's own pages."""
_SIZES = """
    SELECT pg_relation_size(oid) / current_setting('block_size')::integer, pg_table_size(oid), relfilenode
    FROM pg_class WHERE relnamespace = %s::regnamespace AND relname = %s
"""
_RANGES = sql.SQL("""
    SELECT (ctid::text::point)[0]::bigint / {length} * {length} AS first,
        left(md5(sum(hashtidextended(ctid, xmin::text::bigint))::text), 16)
    FROM {table} GROUP BY first ORDER BY first
""")
_ROWS = sql.SQL(
    "COPY (SELECT {columns} FROM {table} WHERE ctid >= {start}::tid AND ctid < {end}::tid) TO STDOUT"
)


class PageRange(NamedTuple):
    first: int
    length: int
    fingerprint: str


async def ranges_of(connection: SiteConnection, schema: str, table: str) -> list[PageRange]:
    """Those that hold a row."""
    [(pages, size, file)] = await connection.rows(_SIZES, schema, table)
    fitting = max(1, pages * _RANGE_BYTES // max(size, 1))
    length = 1 << (fitting.bit_length() - 1)  # a power of two, so that it seldom changes as the table grows
    cursor = await connection.raw.execute(_RANGES.format(length=length, table=sql.Identifier(schema, table)))
    return [PageRange(first, length, f"{file}-{digest}") async for first, digest in cursor]


async def rows_in(connection: SiteConnection, schema: str, table: SavedTable, pages: PageRange) -> bytes:
    """As COPY writes them."""
    statement = _ROWS.format(
        columns=sql.SQL(", ").join(map(sql.Identifier, table.columns)),
        table=sql.Identifier(schema, table.name),
        start=f"({pages.first},0)",
        end=f"({pages.first + pages.length},0)",
    )
    async with connection.raw.cursor().copy(statement) as rows:
        return b"".join([bytes(row) async for row in rows])
