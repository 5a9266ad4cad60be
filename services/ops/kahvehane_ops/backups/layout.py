"""The backup file: a zip of plain text and archive files, which depends on the version of neither server."""

from msgspec import Struct

from kahvehane.log.playtime import Lag
from kahvehane_ops.local_servers.folder import KEY_FILES

BACKUP_FORMAT = 2
"""Format 1 holds archived tables as commits in their streams, and has no list of erased accounts."""
MANIFEST = "manifest.json"
ERASED = "erased.txt"
"""The id of every account that has been erased, one a line."""
ARCHIVE = "archive/"
"""Before the name of an archive file."""


class SavedTable(Struct, frozen=True):
    name: str
    columns: list[str]


class SavedSchema(Struct, frozen=True):
    migrations: list[str]
    tables: list[SavedTable]


class Manifest(Struct, frozen=True):
    format: int
    log_format: int
    made_at: int
    play_time: int
    stopped: int
    streams: dict[str, int]
    """How many messages each has."""
    schemas: dict[str, SavedSchema]
    lags: dict[str, Lag] = {}
    site: str | None = None
    archive_files: list[str] = []

    @property
    def entries(self) -> set[str]:
        return {
            *map(stream_entry, self.streams),
            *(
                table_entry(name, table.name)
                for name, saved in self.schemas.items()
                for table in saved.tables
            ),
            *(key_entry(file) for _, file in KEY_FILES.values()),
            *(ARCHIVE + name for name in self.archive_files),
            *([ERASED] if self.format > 1 else []),
        }


def stream_entry(stream: str) -> str:
    """A line for each message: its subject, a space, and its body, which is JSON on one line."""
    return f"streams/{stream}.txt"


def table_entry(schema: str, table: str) -> str:
    """In the text format of PostgreSQL's COPY."""
    return f"postgres/{schema}/{table}.txt"


def key_entry(file: str) -> str:
    return f"keys/{file}"
