"""The files of an outside copy.

They are a backup's entries, with each stream and each table of the database cut into gzip parts. A part
that has not changed is neither read from the servers nor sent again.
"""

from msgspec import Struct

from kahvehane_ops.backups.layout import Manifest

CONTENTS = "contents.json"


class StreamParts(Struct, frozen=True):
    read_at: int
    """When the stream was last read from its beginning."""
    parts: list[str] = []
    messages: int = 0
    last_sequence: int = 0
    last_checksum: str = ""


class Contents(Struct, frozen=True):
    manifest: Manifest
    """Without its archive files, which are all that is under archive/."""
    streams: dict[str, StreamParts]
    rows: dict[str, list[str]]
    """The parts of each table, by its entry in a backup."""
    archive_file_count: int


def subjects_file(stream: str) -> str:
    """The subjects that the stream holds. Its parts may also have some that have since been purged."""
    return f"streams/{stream}/subjects.txt"
