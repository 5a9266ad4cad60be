"""A note of how the last outside copy went, for `doctor` and for the alert."""

from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json

from kahvehane_ops.local_servers.folder import write_private

FOLDER = "offsite"
"""In the data folder."""
_NOTE = "status.json"
_RUNS_MISSED = 3
_A_SLOW_RUN = 60_000


class Status(Struct, frozen=True):
    url: str
    sent_at: int | None = None
    failure: str = ""
    """Why the last run sent nothing."""
    other_sender: str | None = None
    checked_at: int = 0
    """When expired copies were last deleted, and the rest checked."""
    check_failure: str = ""

    def is_late(self, every_seconds: float, now: int) -> bool:
        return not self.sent_at or now - self.sent_at > _RUNS_MISSED * 1000 * every_seconds + _A_SLOW_RUN

    def is_well(self, every_seconds: float, now: int) -> bool:
        return not (
            self.is_late(every_seconds, now) or self.failure or self.other_sender or self.check_failure
        )


def read_status(folder: Path, url: str) -> Status:
    """What was noted of another store says nothing of this one."""
    with suppress(FileNotFoundError, DecodeError):
        status = json.decode((folder / _NOTE).read_bytes(), type=Status)
        if status.url == url:
            return status
    return Status(url)


def write_status(folder: Path, status: Status) -> None:
    write_private(folder / _NOTE, json.encode(status))
