"""A note in the data folder of when and where the site was last backed up."""

from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json

from kahvehane_ops.local_servers.folder import write_private

_NOTE = "run/last-backup.json"


class LastBackup(Struct, frozen=True):
    made_at: int
    was_restored: bool
    folder: str | None = None
    nightly_folder: str | None = None


def note_backup(data: Path, made_at: int, was_restored: bool, folder: Path | None) -> None:
    place = str(folder.absolute()) if folder else None
    before = last_backup(data)
    nightly_folder = place if was_restored else before.nightly_folder if before else None
    with suppress(FileNotFoundError):  # in a container there is no data folder
        write_private(data / _NOTE, json.encode(LastBackup(made_at, was_restored, place, nightly_folder)))


def last_backup(data: Path) -> LastBackup | None:
    with suppress(FileNotFoundError, DecodeError):
        return json.decode((data / _NOTE).read_bytes(), type=LastBackup)
    return None
