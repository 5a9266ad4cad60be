"""Getting an outside copy back, as an ordinary backup."""

import gzip
import shutil
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from click import ClickException
from msgspec import DecodeError, json
from msgspec.structs import replace

from kahvehane.config.settings import BadSetting
from kahvehane_ops.backups.erasures import Erasures
from kahvehane_ops.backups.layout import ARCHIVE, BACKUP_FORMAT, ERASED, MANIFEST, key_entry, stream_entry
from kahvehane_ops.backups.room import require_room
from kahvehane_ops.local_servers.folder import KEY_FILES
from kahvehane_ops.offsite.copies import Copy, when, with_latest_erasures
from kahvehane_ops.offsite.layout import CONTENTS, Contents, subjects_file
from kahvehane_ops.offsite.restic import Repository
from kahvehane_ops.offsite.settings import OffsiteSettings

_KEYS = [key_entry(file) for _, file in KEY_FILES.values()]


@contextmanager
def store_to_read(settings: OffsiteSettings) -> Iterator[Repository]:
    """Reading changes nothing in the store, and waits for no lock."""
    with TemporaryDirectory(prefix="kahvehane-") as work:
        yield Repository(settings, Path(work))


@asynccontextmanager
async def as_backup(repository: Repository, copy: Copy) -> AsyncIterator[IO[bytes]]:
    """A zip in a temporary file."""
    with TemporaryFile() as output:
        with TemporaryDirectory(prefix="kahvehane-") as name:
            folder = Path(name)
            require_room(folder, 2 * await repository.size_of(copy), "the download, which TMPDIR can move,")
            try:
                await repository.download(copy, folder)
                write_zip(folder, output)
            except (ClickException, FileNotFoundError, DecodeError) as fault:
                raise ClickException(
                    f"the copy of {when(copy.time)} could not be read ({fault}). --at chooses an earlier one."
                ) from None
        yield output


def write_zip(folder: Path, output: IO[bytes]) -> None:
    """From the files of a copy."""
    text = (folder / CONTENTS).read_bytes()
    if json.decode(text)["manifest"]["format"] > BACKUP_FORMAT:
        raise ClickException("a later version of Kahvehane wrote it")
    contents = json.decode(text, type=Contents)
    archive_files = sorted(
        str(each.relative_to(folder / ARCHIVE)) for each in folder.glob(f"{ARCHIVE}**/*.xz")
    )
    if len(archive_files) != contents.archive_file_count:
        raise ClickException(f"it has {len(archive_files)} of {contents.archive_file_count} archive files")
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as backup:
        for name in archive_files:
            backup.write(folder / ARCHIVE / name, ARCHIVE + name, ZIP_STORED)
        for name in (ERASED, *_KEYS):
            backup.write(folder / name, name)
        for name, parts in contents.rows.items():
            with backup.open(name, "w", force_zip64=True) as entry:
                for part in parts:
                    with gzip.open(folder / part) as rows:
                        shutil.copyfileobj(rows, entry)
        counts = {
            stream: _join_stream(folder, stream, saved.parts, backup)
            for stream, saved in contents.streams.items()
        }
        manifest = replace(contents.manifest, streams=counts, archive_files=archive_files)
        backup.writestr(MANIFEST, json.encode(manifest))


def _join_stream(folder: Path, stream: str, parts: Sequence[str], backup: ZipFile) -> int:
    """Without what had been purged, such as an archived table or an erased player's chat."""
    subjects = set((folder / subjects_file(stream)).read_bytes().splitlines())
    count = 0
    with backup.open(stream_entry(stream), "w", force_zip64=True) as entry:
        for part in parts:
            with gzip.open(folder / part) as lines:
                kept = [line for line in lines if line.partition(b" ")[0] in subjects]
            entry.write(b"".join(kept))
            count += len(kept)
    return count


async def write_keys(repository: Repository, copy: Copy, output: IO[bytes]) -> None:
    """A zip with a backup's keys/ alone."""
    keys = {name: await repository.read(copy, name) for name in _KEYS}
    with ZipFile(output, "w") as backup:
        for name, text in keys.items():
            backup.writestr(name, text)


async def add_erasures(found: Erasures, settings: OffsiteSettings) -> None:
    """A site's newest copy lists all that its earlier ones do."""
    try:
        with store_to_read(settings) as repository:
            for copy in with_latest_erasures(await repository.copies(), datetime.now(UTC)):
                found.players.update((await repository.read(copy, ERASED)).decode().split())
                found.sources.append(f"the outside copy of {when(copy.time)}")
    except (ClickException, BadSetting) as fault:
        found.unread.append(f"the outside copies: {fault}")
