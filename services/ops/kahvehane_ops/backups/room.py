"""Keeping a backup or a restore from filling a disk, which a running site may need.

An estimate refuses the work before it begins. In case that was too low, the work also stops at the reserve.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from click import ClickException

from kahvehane_ops.backups.layout import ARCHIVE
from kahvehane_ops.backups.reading import Backup

MEGABYTE = 10**6
_MOST_RESERVED = 1000 * MEGABYTE
_EMPTY_SERVERS = 80 * MEGABYTE
_UNCOMPRESSED_BLOCKS = 32 * MEGABYTE
"""JetStream compresses a block only when it is full."""


class Sizes(NamedTuple):
    """In bytes: the messages and rows as text, and the archive's files as they are."""

    messages: int
    rows: int
    archive: int

    @classmethod
    def of(cls, backup: Backup) -> "Sizes":
        return cls(backup.size_of("streams/"), backup.size_of("postgres/"), backup.size_of(ARCHIVE))

    @property
    def as_backup(self) -> int:
        return self.messages // 8 + self.rows // 2 + self.archive

    def in_streams(self, copies: int) -> int:
        if copies > 1:  # a cluster does not compress
            return copies * self.messages
        return min(self.messages, _UNCOMPRESSED_BLOCKS + self.messages // 2)

    @property
    def in_database(self) -> int:
        """Rows get indexes and are logged, and projections are made of every table."""
        return _EMPTY_SERVERS + 4 * self.rows + self.messages // 20 + self.archive

    def as_site(self, copies: int) -> int:
        return self.in_streams(copies) + self.in_database + self.archive


def require_room(path: Path, needed: int, purpose: str) -> None:
    """`path` need not exist yet."""
    existing = next(each for each in (path.absolute(), *path.absolute().parents) if each.exists())
    disk = shutil.disk_usage(existing)
    reserve = min(disk.total // 20, _MOST_RESERVED)
    if disk.free < needed + reserve:
        need = f"needs about {_megabytes(needed)}" if needed else "was stopped"
        raise ClickException(
            f"no room in {path}: {purpose} {need}, and {_megabytes(disk.free)} are free, of which "
            f"{_megabytes(reserve)} must stay so; free some room, or use another disk"
        )


def watching_room(path: Path, purpose: str, progress: Callable[[int], object]) -> Callable[[int], None]:
    """A `progress` that also stops the work at the reserve."""

    def watch(count: int) -> None:
        require_room(path, 0, purpose)
        progress(count)

    return watch


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.1f} MB"
