"""The history that a backup lacks: by an earlier backup, or by its own results.

Items are compared one by one, because a total would hide a loss behind new play.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO

from click import ClickException

from kahvehane.log.streams import RESULT_STREAM, TOURNAMENT_STREAM, table_at
from kahvehane.table.ids import SPELLING
from kahvehane_archive.result_files import result_files_among, unpack_results
from kahvehane_ops.backups.erasures import erased_in
from kahvehane_ops.backups.layout import ARCHIVE
from kahvehane_ops.backups.reading import Backup, reading

_WHOLE = 1 << 62
"""The length of an item that is archived."""
_NULL = b"\\N"

Item = tuple[str, bytes]
"""Its kind, and its id."""


def lost_since(earlier: IO[bytes], later: Path) -> str | None:
    """Such as "2 of its tables". It is empty if nothing is lost, and None if `earlier` is no backup."""
    with suppress(ClickException), reading(earlier, "") as old, later.open("rb") as source:
        with reading(source, str(later)) as new:
            counts = Counter(kind for kind, _ in _lost(old, new))
        return ", ".join(f"{count} of its {kind}" for kind, count in counts.items())
    return None


def results_without_tables(file: Path) -> list[str]:
    """The ids of tables that have ended, are nowhere in the backup, and have not been given up on."""
    with file.open("rb") as source, reading(source, str(file)) as backup:
        subjects: Iterator[str] = (subject.decode() for subject, _ in backup.messages(RESULT_STREAM))
        subjects = chain(subjects, _archived_results(backup, skipped=set()))
        ended = set(filter(SPELLING.fullmatch, (each.removeprefix("result.") for each in subjects)))
        for (kind, subject), _ in _items(backup, skipped=set()):
            if kind == "tables":
                ended.discard(table_at(subject.decode()))
        return sorted(
            ended - {table.decode() for (table,) in backup.rows("archive", "forgotten", "table_id")}
        )


def _lost(old: Backup, new: Backup) -> list[Item]:
    """Archive files that both have are passed over, so that this needs memory only for what is recent."""
    shared = {name.encode() for name in {*old.manifest.archive_files} & {*new.manifest.archive_files}}
    wanted: Counter[Item] = Counter()
    for item, length in _items(old, skipped=shared):
        wanted[item] += 1 if length == _WHOLE else length
    for item, length in _items(new, skipped=set()):
        if item in wanted:
            wanted[item] -= length
    for player in erased_in(new):
        wanted.pop(("accounts", player.encode()), None)
    return [item for item, short in wanted.items() if short > 0]


def _archived_results(backup: Backup, skipped: set[bytes]) -> Iterator[str]:
    """Their subjects."""
    for file in result_files_among(backup.manifest.archive_files):
        if file.name.encode() not in skipped:
            _, entries = unpack_results(file.name, backup.file.read(ARCHIVE + file.name))
            yield from (each.subject for each in entries if each.data is not None)


def _items(backup: Backup, skipped: set[bytes]) -> Iterator[tuple[Item, int]]:
    """An item comes once for each of its messages."""
    kinds = {RESULT_STREAM: "results", TOURNAMENT_STREAM: "tournaments"}
    for stream in backup.manifest.streams:
        if kind := "tables" if stream.startswith("TABLES_") else kinds.get(stream):
            for subject, _ in backup.messages(stream):
                yield (kind, subject), 1
    for archived in _archived_results(backup, skipped):
        yield ("results", archived.encode()), _WHOLE
    for table, file in backup.rows("archive", "tables", "table_id", "file"):
        if file not in skipped:
            yield ("tables", b"table." + table.replace(b"-", b".")), _WHOLE
    for player, name, registered_at in backup.rows("lobby", "players", "id", "name", "registered_at"):
        if name and registered_at != _NULL:  # a guest who never played is pruned
            yield ("accounts", player), 1
