"""Worker processes, so that neither a long search nor a crash in an engine touches the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, Self, TypeVar

from kahvehane.messaging.bus import Unavailable

T = TypeVar("T")
ABANDONED_JOB_SECONDS = 1.0
"""About what a new process costs. Killing at once would let whoever asks and leaves slow all the others."""
IDLE_SECONDS = 600
"""An engine's process holds 100 MB, so it ends after this long without a job."""


class _Worker:
    """One process. It has an executor of its own, because killing a process breaks its whole pool."""

    def __init__(self, niceness: int, prepare: Callable[[], None] | None) -> None:
        self.executor = ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _start_worker, (niceness, prepare)
        )
        self.started = asyncio.wrap_future(self.executor.submit(os.getpid))
        self.is_usable = True

    def stop(self) -> None:
        self.is_usable = False
        self.executor.shutdown(wait=False, cancel_futures=True)

    def kill(self) -> None:
        for process in multiprocessing.active_children():
            if process.pid == self.started.result():
                process.kill()
        self.stop()


class Workers:
    """Each process starts when it is needed, and takes no job until it has run `prepare`."""

    def __init__(self, count: int, niceness: int, prepare: Callable[[], None] | None = None) -> None:
        self.count = count
        self._prepare = prepare
        self._niceness = niceness
        self._free = asyncio.Semaphore(count)
        self._idle: dict[_Worker, asyncio.TimerHandle] = {}
        """Each with the timer that ends it. The last to work is the first to be taken."""
        self._busy: set[_Worker] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        self.shut_down()

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        """Once cancelled, a job that waits never begins, and one that runs has `ABANDONED_JOB_SECONDS`."""
        worker = await self._take()
        awaited: asyncio.Future[Any] = worker.started
        try:
            await asyncio.shield(worker.started)
            awaited = running = asyncio.wrap_future(worker.executor.submit(job, *arguments))
            return await asyncio.shield(running)
        except BrokenProcessPool:
            worker.stop()
            raise Unavailable("a worker process died") from None
        finally:
            self._release_after(awaited, worker)

    def shut_down(self) -> None:
        """Jobs that have been given a process still end. A later one starts a new process."""
        while self._idle:
            self._take_idle().stop()
        for worker in self._busy:
            worker.is_usable = False

    async def _take(self) -> _Worker:
        await self._free.acquire()
        try:
            worker = self._take_idle() if self._idle else _Worker(self._niceness, self._prepare)
        except BaseException:
            self._free.release()
            raise
        self._busy.add(worker)
        return worker

    def _take_idle(self) -> _Worker:
        worker, timer = self._idle.popitem()
        timer.cancel()
        return worker

    def _stop_idle(self, worker: _Worker) -> None:
        del self._idle[worker]
        worker.stop()

    def _release_after(self, awaited: asyncio.Future[Any], worker: _Worker) -> None:
        if awaited.done():
            self._release(awaited, worker)
            return
        if awaited is not worker.started:
            killing = asyncio.get_running_loop().call_later(ABANDONED_JOB_SECONDS, worker.kill)
            awaited.add_done_callback(lambda _: killing.cancel())
        awaited.add_done_callback(lambda _: self._release(awaited, worker))

    def _release(self, done: asyncio.Future[Any], worker: _Worker) -> None:
        has_died = done.cancelled() or isinstance(done.exception(), BrokenProcessPool)
        self._busy.remove(worker)
        if worker.is_usable and not has_died:
            self._idle[worker] = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._stop_idle, worker)
        else:
            worker.stop()
        self._free.release()


def _start_worker(niceness: int, prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the service's to handle
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if prepare:
        prepare()
    os.nice(niceness)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
