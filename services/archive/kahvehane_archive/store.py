"""Where archive files are kept: in a folder, or in an S3-compatible store."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from kahvehane.config.settings import BadSetting
from kahvehane.messaging.bus import Unavailable
from kahvehane_archive.files import NAME, DamagedFile, checksum

_RETRY_FOR = timedelta(seconds=4)


class Store:
    """`url` is a folder, or s3://bucket/prefix. S3's address and keys are in the usual AWS_ variables."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._folder = None if "://" in url else Path(url).absolute()
        self._objects: LocalStore | S3Store
        if self._folder:
            self._objects = LocalStore()
        elif not url.startswith("s3://"):
            raise BadSetting(f"archive_url must be a folder or begin with s3://, unlike {url}")
        else:
            with self._errors(url):
                self._objects = S3Store.from_url(url, retry_config={"retry_timeout": _RETRY_FOR})

    async def write(self, name: str, data: bytes) -> None:
        """The file appears whole or not at all, and is on disk when this returns."""
        with self._errors(name):
            await self._objects.put_async(self._path(name), data, use_multipart=False)
        if self._folder:
            await asyncio.to_thread(_sync, self._folder / name, until=self._folder.parent)

    async def read(self, name: str) -> bytes:
        with self._errors(name):
            data = bytes(await (await self._objects.get_async(self._path(name))).bytes_async())
        if checksum(data) not in name:
            raise DamagedFile(f"the archive file {name} is damaged: its checksum differs")
        return data

    async def read_part(self, name: str, start: int, length: int) -> bytes:
        with self._errors(name):
            return bytes(await self._objects.get_range_async(self._path(name), start=start, length=length))

    async def names(self) -> list[str]:
        """Of every archive file, the oldest of a shard first."""
        paths = []
        for folder in ("results", "tables"):
            with self._errors(folder):
                paths += [
                    each["path"] for each in await self._objects.list(self._path(folder)).collect_async()
                ]
        return sorted(named[0] for path in paths if (named := NAME.search(path)))

    def _path(self, name: str) -> str:
        return str(self._folder / name) if self._folder else name

    @contextmanager
    def _errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise DamagedFile(f"the archive file {name} is missing from {self.url}") from None
        except BaseError as error:
            raise Unavailable(f"the archive at {self.url}: {str(error).splitlines()[0]}") from None


def _sync(file: Path, until: Path) -> None:
    """The file, and each folder above it, since any of them may be new."""
    for path in (file, *(each for each in file.parents if each.is_relative_to(until))):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
