"""Opening a backup file of any release."""

import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from click import ClickException
from msgspec import DecodeError, Struct, json

from kahvehane.log.commit import FORMAT
from kahvehane.runtime.database import migrations_of
from kahvehane_archive.files import checksum
from kahvehane_ops.backups.layout import ARCHIVE, BACKUP_FORMAT, MANIFEST, Manifest, stream_entry, table_entry

NOT_A_BACKUP = (BadZipFile, KeyError, TypeError, ValueError, DecodeError, zlib.error, EOFError)


class _Versioned(Struct):
    version: int


class Backup(NamedTuple):
    file: ZipFile
    manifest: Manifest

    def size_of(self, prefix: str) -> int:
        """Unpacked, in bytes."""
        return sum(each.file_size for each in self.file.infolist() if each.filename.startswith(prefix))

    def rows(self, schema: str, table: str, *columns: str) -> Iterator[list[bytes]]:
        """Still as COPY wrote them. There are none if the backup's release had no such table."""
        saved = self.manifest.schemas.get(schema)
        for each in saved.tables if saved else ():
            if each.name == table:
                places = [each.columns.index(column) for column in columns]
                with self.file.open(table_entry(schema, table)) as entry:
                    for line in entry:
                        values = line.rstrip(b"\n").split(b"\t")
                        yield [values[place] for place in places]

    def messages(self, stream: str) -> Generator[tuple[bytes, bytes], None, None]:
        """Each one's subject and body."""
        with self.file.open(stream_entry(stream)) as entry:
            split = (line.rstrip(b"\n").partition(b" ") for line in entry)
            messages = ((subject, body) for subject, _, body in split)
            may_have_remnants = self.manifest.format == 1 and stream.startswith("TABLES_")
            yield from _without_remnants(messages) if may_have_remnants else messages


def _without_remnants(messages: Iterator[tuple[bytes, bytes]]) -> Iterator[tuple[bytes, bytes]]:
    """Format 1 has an archived table whole, and then whatever a crash of NATS had brought back of it."""
    versions: dict[bytes, int] = {}
    ended: set[bytes] = set()
    for subject, body in messages:
        try:
            version = json.decode(body, type=_Versioned).version
        except DecodeError:
            yield subject, body  # it stays for `audit` to name
            continue
        if version <= versions.get(subject, 0):
            ended.add(subject)
        if subject not in ended:
            versions[subject] = version
            yield subject, body


@contextmanager
def reading(source: IO[bytes], name: str) -> Iterator[Backup]:
    """Nothing but its manifest is checked."""
    try:
        with ZipFile(source) as file:
            text = file.read(MANIFEST)
            if (found := json.decode(text)["format"]) > BACKUP_FORMAT:
                raise ClickException(
                    f"{name} has backup format {found}, and this version reads up to {BACKUP_FORMAT}"
                )
            yield Backup(file, json.decode(text, type=Manifest))
    except NOT_A_BACKUP:
        raise ClickException(f"{name} is not a whole Kahvehane backup") from None


def opened(source: IO[bytes], name: str) -> Backup:
    """Read through once, so that a damaged file is refused before anything is written."""
    with reading(source, name) as (file, manifest):
        if missing := manifest.entries - set(file.namelist()):
            raise ClickException(f"{name} is not a whole Kahvehane backup: it lacks {min(missing)}")
        if damaged := file.testzip() or _damaged_archive_file(file, manifest):
            raise ClickException(f"{name} is damaged, in {damaged}")
    if manifest.log_format > FORMAT:
        raise ClickException(
            f"{name} has commits of format {manifest.log_format}, and this version reads up to {FORMAT}"
        )
    for schema, saved in manifest.schemas.items():
        if unknown := set(saved.migrations) - migrations_of(schema).keys():
            raise ClickException(f"{name} is from a later version: its {schema} has had {min(unknown)}")
    return Backup(ZipFile(source), manifest)


def _damaged_archive_file(file: ZipFile, manifest: Manifest) -> str | None:
    """The zip's own checksums pass a file that was damaged before it was put in."""
    entries = (ARCHIVE + name for name in manifest.archive_files)
    return next((each for each in entries if checksum(file.read(each)) not in each), None)
