"""The log, sorted by table on disk. Tables are interleaved, and memory must not grow with them."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

from kahvehane.log.tables import StoredCommit


class CommitSpool:
    """A temporary store that gives commits back grouped by table."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")  # a temporary file that has no name, and goes when it is closed
        self._file.execute("CREATE TABLE commits (table_id text, sequence integer, data blob)")

    def close(self) -> None:
        self._file.close()

    def add(self, batch: list[StoredCommit]) -> None:
        self._file.executemany("INSERT INTO commits VALUES (?, ?, ?)", batch)

    def tables(self) -> Iterator[tuple[str, int, list[bytes]]]:
        """Each table's id, the stream sequence of its last commit, and its commits."""
        self._file.execute("CREATE INDEX by_table ON commits (table_id)")
        ordered = self._file.execute("SELECT * FROM commits ORDER BY table_id, rowid")
        for table, group in groupby(ordered, key=lambda row: row[0]):
            rows = list(group)
            yield table, rows[-1][1], [data for _, _, data in rows]
