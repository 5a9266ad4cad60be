"""Child processes that are started again when they die, and never outlive their parent."""

import asyncio
import signal
import subprocess
import time
from collections.abc import Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import click

from kahvehane_ops.local_servers.folder import DataFolder, write_private

T = TypeVar("T")
_WATCH_EVERY = 0.2
_STOP_TIMEOUT = 10
_STEADY_AFTER = 5

# Leads the children's process group, and waits on a pipe that closes when we die, however we die.
_CLEANUP_SCRIPT = "trap '' INT TERM HUP; read _; kill -CONT 0; kill -INT 0; sleep 5; kill -KILL 0"


@dataclass(frozen=True)
class ChildProcess:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str]
    user: Mapping[str, Any] = field(default_factory=dict)
    """Arguments for `Popen` that make it another user's process."""
    descriptors: tuple[int, ...] = ()
    pid_files: tuple[str, ...] = ()
    """The names under which its id is kept, in place of its own."""


def replica_name(name: str, n: int) -> str:
    return f"{name}-{n + 1}" if n else name


class Supervisor:
    """Starts child processes, restarts them and stops them."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._cleanup = subprocess.Popen(
            ["/bin/sh", "-c", _CLEANUP_SCRIPT],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._pid_files: dict[str, list[Path]] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self.is_ready = False
        """Set it once the children have all started. From then on, a restart is announced."""
        self.failing: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """The name of the first child to die three times running, before it was under way."""

    def supervise(self, child: ChildProcess) -> None:
        self.run_alongside(self._restart_when_it_ends(child, self.start(child)))

    def run_alongside(self, work: Coroutine[None, None, None]) -> None:
        """Run `work` until the children are stopped."""
        self._tasks.append(asyncio.create_task(work))

    def start(self, child: ChildProcess, standard_input: bytes = b"") -> subprocess.Popen[bytes]:
        with self._folder.log(child.name).open("ab") as log:
            process = self._running[child.name] = subprocess.Popen(
                child.command,
                env=child.environment,
                cwd="/" if child.user else None,
                stdin=subprocess.PIPE if standard_input else subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=self._cleanup.pid,
                pass_fds=(self._folder.lock, *child.descriptors),
                **child.user,
            )
        if process.stdin:
            with process.stdin:
                process.stdin.write(standard_input)
        self._pid_files[child.name] = [
            self._folder.pid_file(each) for each in child.pid_files or [child.name]
        ]
        for file in self._pid_files[child.name]:
            write_private(file, b"%d\n" % process.pid)
        return process

    async def run_once(self, child: ChildProcess) -> int:
        """Returns its exit status."""
        status = await ended(self.start(child))
        del self._running[child.name]
        self._remove_pid_files(child.name)
        return status

    async def unless_a_child_fails(self, work: Coroutine[None, None, T]) -> T:
        task = asyncio.create_task(work)
        either: list[asyncio.Future[Any]] = [task, self.failing]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
        finally:
            task.cancel()
        name = self.failing.result()
        raise click.ClickException(
            f"{name} will not start: {self._folder.last_words(name)} (see {self._folder.log(name)})"
        )

    def names(self) -> list[str]:
        return list(self._running)

    def restart(self, name: str) -> None:
        self._running[name].terminate()

    async def stop(self, first: Sequence[str]) -> None:
        """Stop the named children, and only then the others, which they may need to the last."""
        for keeper in self._tasks:
            keeper.cancel()
        await self._stop([name for name in first if name in self._running])
        await self._stop(list(self._running))
        self._cleanup.kill()
        self._cleanup.communicate()

    async def _restart_when_it_ends(self, child: ChildProcess, process: subprocess.Popen[bytes]) -> None:
        false_starts = 0
        while True:
            started = time.monotonic()
            status = await ended(process)
            was_killed = status < 0
            # Its age alone would not do, because on a busy machine even a start that fails takes long.
            was_under_way = self.is_ready and time.monotonic() - started >= _STEADY_AFTER
            false_starts = 0 if was_killed or was_under_way else false_starts + 1
            if false_starts >= 3 and not self.failing.done():
                self.failing.set_result(child.name)
            if self.is_ready:
                click.echo(f"{child.name} ended with status {status}; starting it again", err=True)
            await asyncio.sleep(min(0.25 * false_starts, 5))
            process = self.start(child)

    async def _stop(self, names: list[str]) -> None:
        processes = [self._running.pop(name) for name in names]
        for process in processes:
            process.send_signal(signal.SIGCONT)
            process.send_signal(signal.SIGINT)  # to PostgreSQL, SIGTERM would mean "wait for every client"
        for name, process in zip(names, processes, strict=True):
            try:
                await asyncio.wait_for(ended(process), _STOP_TIMEOUT)
            except TimeoutError:
                process.kill()
                await ended(process)
            self._remove_pid_files(name)

    def _remove_pid_files(self, name: str) -> None:
        for file in self._pid_files.pop(name):
            file.unlink(missing_ok=True)


async def ended(process: subprocess.Popen[bytes]) -> int:
    # uvloop's own subprocesses take neither a user nor a process group, hence Popen and polling.
    while (status := process.poll()) is None:  # noqa: ASYNC110
        await asyncio.sleep(_WATCH_EVERY)
    return status
