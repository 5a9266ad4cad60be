"""Worker processes, so that neither a long search nor a crash in an engine touches the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Self, TypeVar

from kahvehane.bus import Unavailable

T = TypeVar("T")


class Workers:
    """Each process starts when it is first needed, and takes no job until it has run `prepare`."""

    def __init__(self, count: int, niceness: int, prepare: Callable[[], None]) -> None:
        self.count = count
        self._prepare = prepare
        self._niceness = niceness
        self._pool: ProcessPoolExecutor | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        self.shut_down()

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            self.count, multiprocessing.get_context("spawn"), _start_worker, (self._niceness, self._prepare)
        )
        try:
            return await asyncio.wrap_future(pool.submit(job, *arguments))
        except BrokenProcessPool:
            if self._pool is pool:
                self.shut_down()
            raise Unavailable("a worker process died") from None

    def shut_down(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool = None


def _start_worker(niceness: int, prepare: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the service's to handle
    threading.Thread(target=_die_with_parent, daemon=True).start()
    prepare()
    os.nice(niceness)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
