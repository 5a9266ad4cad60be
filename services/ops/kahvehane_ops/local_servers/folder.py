"""An instance's data folder: its lock, its secrets and where its processes can be found."""

import asyncio
import fcntl
import os
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from typing import Self

import click
from click import ClickException
from msgspec import Struct, json

KEY_FILES = {"dice": ("dice_key_file", "dice-keys"), "projections": ("signing_key_file", "signing-keys")}
"""For each service that holds keys: the setting that names its file, and the file's name under `secrets/`."""
UNFINISHED = "restoring"
SITE_ID = "site-id"
"""The file in each part of the folder, and in the archive, that says which site it is of."""
ADDRESSES = "run/instance.json"
_LOCK_TIMEOUT = 7  # a little longer than the processes of a killed `up` can live


class Addresses(Struct, frozen=True):
    """Kept in `run/instance.json` while the instance runs."""

    url: str
    nats_url: str
    database_url: str
    metrics: dict[str, str]
    public_url: str = ""
    version: str = ""
    """Of Kahvehane."""
    archive_url: str = ""
    backup_url: str = ""
    backup_every_seconds: float = 0


class DataFolder:
    """A data folder whose lock this process holds."""

    def __init__(self, path: Path, lock: int, owner: int) -> None:
        self._owner = owner
        self.path = path
        self.lock = lock
        """Every child inherits this, so the folder stays taken until the last of them has gone."""

    @classmethod
    async def take(cls, path: Path) -> Self:
        """For the one who runs the servers. Call it while holding `command_lock`."""
        path = path.absolute()  # noqa: ASYNC240
        owner = _open_lock(path, "up.lock")
        lock = _open_lock(path, "lock")
        if _locked(owner):
            (path / ADDRESSES).unlink(missing_ok=True)  # those of an earlier run
            for _ in range(10 * _LOCK_TIMEOUT):
                if _locked(lock):
                    return cls(path, lock, owner)
                await asyncio.sleep(0.1)
        raise ClickException(
            f"the data folder {path} is in use by another Kahvehane; choose another with --data"
        )

    @staticmethod
    def is_in_use(path: Path) -> bool:
        with (path / "run/up.lock").open() as lock:
            return not _locked(lock.fileno())

    @staticmethod
    def nats_nodes(path: Path) -> int | None:
        """How many the folder was made with."""
        others = [*path.glob("nats-[0-9]"), *path.glob("run/nats-[0-9].conf")]  # a node's folder may be lost
        if others:
            return max(int(each.stem[-1]) for each in others) | 1  # the number is odd
        return 1 if (path / "nats").exists() else None

    def release(self) -> None:
        os.close(self.lock)
        os.close(self._owner)

    def secret_file(self, name: str) -> Path:
        return make_secret(self.path / "secrets" / name)

    def secret(self, name: str) -> str:
        return self.secret_file(name).read_text().strip()

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def pid_file(self, name: str) -> Path:
        return self.path / "run" / f"{name}.pid"

    def publish(self, addresses: Addresses) -> None:
        write_private(self.path / ADDRESSES, json.format(json.encode(addresses)))
        targets = [
            {
                "targets": [url.removeprefix("http://")],
                "labels": {"service": name.partition("-")[0], "instance": name},
            }
            for name, url in addresses.metrics.items()
        ]
        write_private(self.path / "run/targets.json", json.format(json.encode(targets)))  # for Prometheus


def published_addresses(path: Path) -> Addresses | None:
    """None unless `up` is running in this folder."""
    if (path / ADDRESSES).exists() and DataFolder.is_in_use(path):
        return json.decode((path / ADDRESSES).read_bytes(), type=Addresses)
    return None


@asynccontextmanager
async def command_lock(path: Path) -> AsyncIterator[int]:
    """A command that runs a stopped site's servers stops them at its end, so all others wait for it."""
    lock = _open_lock(path, "turn.lock")
    try:
        for tries in count():
            if _locked(lock):
                break
            if tries == 10:
                click.echo(f"Waiting for another kahvehane command to finish with {path}", err=True)
            await asyncio.sleep(0.1)
        yield lock
    finally:
        os.close(lock)


def _open_lock(path: Path, name: str) -> int:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in ("logs", "run"):
            (path / part).mkdir(mode=0o700, exist_ok=True)
        return os.open(path / "run" / name, os.O_CREAT | os.O_RDWR)
    except OSError as error:
        raise ClickException(f"cannot use the data folder {path}: {error.strerror}") from None


def require_no_unfinished_restore(path: Path) -> None:
    if (path / UNFINISHED).exists():
        raise ClickException(f"a restore into {path} was cut short; empty the folder and restore again")


def make_secret(path: Path) -> Path:
    """A file of 32 random bytes in hex, made on first use."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(path, f"{secrets.token_hex(32)}\n".encode())
        sync_folder(path.parent)
    return path


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_private(path: Path, data: bytes) -> None:
    """All or nothing, and on disk: a dice key that was lost would strand its tables."""
    draft = path.with_name(path.name + ".new")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.rename(path)
    sync_folder(path.parent)


def _locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
