"""A note in the data folder of when the site was last backed up, for `kahvehane doctor`."""

from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json

from kahvehane_cli.local_servers.folder import write_private

_NOTE = "run/last-backup.json"


class LastBackup(Struct, frozen=True):
    made_at: int
    was_restored: bool


def note_backup(data: Path, backup: LastBackup) -> None:
    with suppress(FileNotFoundError):  # in a container there is no data folder
        write_private(data / _NOTE, json.encode(backup))


def last_backup(data: Path) -> LastBackup | None:
    with suppress(FileNotFoundError, DecodeError):
        return json.decode((data / _NOTE).read_bytes(), type=LastBackup)
    return None
