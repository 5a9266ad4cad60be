"""A process that holds one service or several. It owns the signals, the log and the garbage collector."""

import asyncio
import gc
import signal
import time
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar

import structlog

from kahvehane.config.settings import BadSetting, Settings, read, settings_of, variable
from kahvehane.messaging.local_transport import LocalTransport, Permission
from kahvehane.runtime.memory import keep_collecting
from kahvehane.telemetry.current_service import CURRENT_SERVICE
from kahvehane.telemetry.logs import configure_logs
from kahvehane.telemetry.loop_stalls import LOOP_STALLS
from kahvehane.telemetry.slow_log import SLOW_LOG

Main = Callable[[], Awaitable[None]]
_STEADY_AFTER = 5
_PAUSE_FOR_EACH_FAILURE = 0.25
_LONGEST_PAUSE = 5

log = structlog.get_logger()


class Process:
    """Runs services side by side, until SIGINT or SIGTERM.

    A service that fails is started again, and the others go on. The process ends instead if that service is
    its only one, or has never started: whatever supervises the process then learns of it.
    """

    def __init__(self, mains: Mapping[str, Main], is_allowed: Permission) -> None:
        self.transport = LocalTransport(is_allowed)
        self._mains = mains
        self._stopping = asyncio.Event()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._ever_started: set[str] = set()
        self._serving: set[str] = set()

    async def run(self) -> None:
        _require_own_metrics_ports(list(self._mains))
        settings = read(Settings)
        configure_logs(" ".join(self._mains), settings.log_level)
        SLOW_LOG.threshold = settings.slow_seconds
        CURRENT_PROCESS.set(self)
        for signum in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(signum, self._stopping.set)
        self._tasks = {name: asyncio.create_task(self._keep_running(name)) for name in self._mains}
        own_work = (keep_collecting(), LOOP_STALLS.keep_watching(self._note_stall), self._stopping.wait())
        own_tasks = [asyncio.create_task(each) for each in own_work]
        done, _ = await asyncio.wait([*self._tasks.values(), *own_tasks], return_when=asyncio.FIRST_COMPLETED)
        await self._stop()
        SLOW_LOG.report_left_out()
        for task in (*done, *self._tasks.values()):
            if not task.cancelled():
                task.result()

    async def serve_until_stopped(self) -> None:
        """For a service that is ready. From now on it stops by itself, and is not cancelled."""
        name = CURRENT_SERVICE.get()
        is_first_start = name not in self._ever_started
        self._ever_started.add(name)
        if is_first_start and self._ever_started == self._mains.keys():
            gc.freeze()  # what has been loaded stays, so the collector need not look at it again
        self._serving.add(name)
        await self._stopping.wait()

    def _note_stall(self, seconds: float) -> None:
        if self._ever_started == self._mains.keys():  # until then, loading code holds up nobody
            SLOW_LOG.note_stall(seconds)

    async def _keep_running(self, name: str) -> None:
        CURRENT_SERVICE.set(name)
        failures = 0
        while not self._stopping.is_set():
            began = time.monotonic()
            try:
                await self._mains[name]()
                return
            except Exception as fault:
                if len(self._mains) == 1 or name not in self._ever_started or self._stopping.is_set():
                    raise
                log.exception("the service failed, and is started again", cause=repr(fault))
            self._serving.discard(name)
            failures = failures + 1 if time.monotonic() - began < _STEADY_AFTER else 0
            await asyncio.sleep(min(_PAUSE_FOR_EACH_FAILURE * failures, _LONGEST_PAUSE))

    async def _stop(self) -> None:
        self._stopping.set()
        while unfinished := {name: task for name, task in self._tasks.items() if not task.done()}:
            for name in unfinished.keys() - self._serving:
                unfinished[name].cancel()
            await asyncio.wait(unfinished.values(), timeout=0.5)  # nats-py can swallow a cancellation


CURRENT_PROCESS: ContextVar[Process] = ContextVar("process")


def _require_own_metrics_ports(services: list[str]) -> None:
    owners: dict[int, str] = {}
    for service in services:
        port = settings_of(service).metrics_port
        if port and owners.setdefault(port, service) != service:
            raise BadSetting(
                f"{owners[port]} and {service} cannot share the metrics port {port}; "
                f"set {variable(f'{service}_metrics_port')}"
            )
