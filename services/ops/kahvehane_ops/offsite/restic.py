"""Running restic, which stores, encrypts and expires the copies."""

import asyncio
import os
import signal
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, CompletedProcess

from click import ClickException
from msgspec import Struct, json

from kahvehane_ops.local_servers.programs import RESTIC, provide
from kahvehane_ops.offsite.copies import Copy
from kahvehane_ops.offsite.settings import OffsiteSettings

_RETENTION = ["--keep-within=1d", "--keep-within-hourly=3d", "--keep-within-daily=14d"]
_CHECKED_EACH_TIME = "100M"
_LIST_WITHIN = 60
_WRITE_WITHIN = 3600
"""What a run has uploaded by then is not lost: the next one goes on from there."""
_STOP_WITHIN = 5
_INCOMPLETE = 3
_NO_REPOSITORY = "Is there a repository at the following location?"
_WRONG_KEY = "wrong password"
_LOCKED = "repository is already locked"


class ResticFailed(ClickException):
    def __init__(self, message: str, done: CompletedProcess[bytes]) -> None:
        super().__init__(message)
        self.done = done

    def says(self, words: str) -> bool:
        return words.encode() in self.done.stderr

    @property
    def found_no_repository(self) -> bool:
        return self.says(_NO_REPOSITORY)


class Summary(Struct, frozen=True):
    snapshot_id: str
    data_added: int
    """In bytes."""
    total_files_processed: int


class _Size(Struct):
    total_size: int


class Repository:
    """The store of outside copies. `work` is a private folder for restic's cache and temporary files.

    restic inherits `lock`, so that one which outlives a killed run keeps the next run waiting.
    """

    def __init__(self, settings: OffsiteSettings, work: Path, lock: int | None = None) -> None:
        settings.check_store()
        self.url = settings.backup_url
        self._key_file = settings.backup_key_file
        self._environment = _environment(settings, work.absolute())
        self._program = provide(RESTIC).path
        self._descriptors = () if lock is None else (lock,)

    async def copies(self) -> list[Copy]:
        """The oldest first."""
        listed = await self._run("snapshots", "--json", "--no-lock", max_wait=_LIST_WITHIN)
        return sorted(json.decode(listed, type=list[Copy]), key=lambda each: each.time)

    async def create(self) -> None:
        """It never replaces one."""
        await self._run("init", "--repository-version=2", max_wait=_LIST_WITHIN)

    async def send(self, folder: Path, files: int, site: str, signing_keys: Collection[str]) -> Summary:
        """A copy appears only when all its data is in the store, and stays only with so many files."""
        tags = [f"--tag={each}" for each in sorted(signing_keys)]
        try:
            output = await self._write(
                "backup", "--json", "--quiet", f"--host={site}", *tags, ".", cwd=folder
            )
        except ResticFailed as failure:
            if failure.done.returncode == _INCOMPLETE:  # it could not read a file, and saved the rest
                await self._write("forget", _summary(failure.done.stdout).snapshot_id)
            raise
        summary = _summary(output)
        if summary.total_files_processed != files:
            await self._write("forget", summary.snapshot_id)
            raise ClickException(f"files in {folder} were added or deleted during the run")
        return summary

    async def delete_expired(self) -> None:
        """With no unused data left behind, since that may be an erased account's."""
        await self._write("forget", "--quiet", "--group-by=", *_RETENTION, "--prune", "--max-unused=0")

    async def check(self) -> None:
        """That every copy has all its data, and that a random part of the data can be read."""
        await self._write("check", "--quiet", f"--read-data-subset={_CHECKED_EACH_TIME}")

    async def size_of(self, copy: Copy) -> int:
        return json.decode(await self._run("stats", "--json", "--no-lock", copy.id), type=_Size).total_size

    async def read(self, copy: Copy, file: str) -> bytes:
        return await self._run("dump", "--no-lock", copy.id, f"/{file}")

    async def download(self, copy: Copy, folder: Path) -> None:
        await self._run("restore", "--no-lock", f"--target={folder}", copy.id)

    async def _write(self, *arguments: str, cwd: Path | None = None) -> bytes:
        try:
            return await self._run(*arguments, max_wait=_WRITE_WITHIN, cwd=cwd)
        except ResticFailed as failure:
            if not failure.says(_LOCKED):
                raise
        await self._run("unlock", max_wait=_LIST_WITHIN)  # only the locks of runs that have died
        return await self._run(*arguments, max_wait=_WRITE_WITHIN, cwd=cwd)

    async def _run(self, *arguments: str, max_wait: float | None = None, cwd: Path | None = None) -> bytes:
        process = await asyncio.create_subprocess_exec(
            self._program,
            *arguments,
            env=self._environment,
            cwd=cwd,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=PIPE,
            pass_fds=self._descriptors,
        )
        try:
            output, errors = await asyncio.wait_for(process.communicate(), max_wait)
        except TimeoutError:
            raise ClickException(f"the store at {self.url} did not answer within {max_wait} s") from None
        finally:
            status = await _stopped(process)
        done = CompletedProcess(arguments, status, output, errors)
        if done.returncode:
            raise ResticFailed(self._cause(arguments[0], done), done)
        return done.stdout

    def _cause(self, command: str, done: CompletedProcess[bytes]) -> str:
        said = done.stderr.decode(errors="replace")
        if _WRONG_KEY in said:
            return f"the key in {self._key_file} does not open the store at {self.url}"
        lines = said.strip().splitlines() or [f"status {done.returncode}"]
        cause = next((each for each in lines if each.startswith("Fatal: ")), lines[0]).removeprefix("Fatal: ")
        if _NO_REPOSITORY in said:
            return f"found no copies at {self.url}: {cause}"
        return f"restic {command} failed on {self.url}: {cause}"


async def _stopped(process: asyncio.subprocess.Process) -> int:
    """Its exit status. One that still runs is interrupted first, so that it removes its lock."""
    with suppress(ProcessLookupError):
        process.send_signal(signal.SIGINT)
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _STOP_WITHIN)
        process.kill()
    return await process.wait()


def _summary(output: bytes) -> Summary:
    return json.decode(output.splitlines()[-1], type=Summary)


def _environment(settings: OffsiteSettings, work: Path) -> dict[str, str]:
    """Only this store's address and keys, whatever the operator has set for restic or for the archive."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("RESTIC_", "AWS_"))
    }
    own = {"RESTIC_PASSWORD": settings.key(), "RESTIC_CACHE_DIR": str(work / "cache"), "TMPDIR": str(work)}
    if settings.folder:
        return inherited | own | {"RESTIC_REPOSITORY": f"local:{settings.folder}"}
    endpoint = settings.aws("endpoint").rstrip("/") or "s3.amazonaws.com"
    return {
        **inherited,
        **own,
        "RESTIC_REPOSITORY": f"s3:{endpoint}/{settings.backup_url.removeprefix('s3://').strip('/')}",
        "AWS_ACCESS_KEY_ID": settings.aws("access_key_id"),
        "AWS_SECRET_ACCESS_KEY": settings.aws("secret_access_key"),
        "AWS_DEFAULT_REGION": settings.aws("region"),
    }
