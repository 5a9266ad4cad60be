"""A backup that is a file, or comes on standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

from kahvehane_ops.backups.room import require_room

PIPE = Path("-")


def name_of(file: Path) -> str:
    return "standard input" if file == PIPE else str(file)


@contextmanager
def seekable(file: Path) -> Iterator[IO[bytes]]:
    """A zip is read from its end, so one that comes through a pipe is first copied to a temporary file."""
    with TemporaryFile() if file == PIPE else file.open("rb") as source:
        while file == PIPE and (chunk := sys.stdin.buffer.read(1 << 20)):
            require_room(Path(gettempdir()), 0, "the copy of standard input")
            source.write(chunk)
        yield source
