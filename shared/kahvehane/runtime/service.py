"""The life of a service. Its `main` only wires things up inside `running`."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from typing import Any, TypeVar

import nats.errors
import structlog
from nats.aio.msg import Msg

from kahvehane.config.settings import Settings, settings_of
from kahvehane.contracts import Nothing
from kahvehane.contracts.health import Health, catch_up_of, probe_of
from kahvehane.log.consumer import Handler, chain_handlers, checkpoints_only, consume, dispatch_commits
from kahvehane.log.playtime import PlayTime
from kahvehane.log.provision import require_current_server
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import live
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.calls import Call
from kahvehane.messaging.outage import is_outage, retry_on_outage
from kahvehane.runtime.answering import SERVED, answer
from kahvehane.runtime.jobs import job_failures, run_job
from kahvehane.runtime.nats_login import connect
from kahvehane.runtime.process import CURRENT_PROCESS
from kahvehane.telemetry.monitoring import keep_measuring_lag, monitoring

Q = TypeVar("Q")
A = TypeVar("A")
_GRACE = 3

log = structlog.get_logger()


class Service:
    """A running service: its subscriptions, background tasks and resources."""

    def __init__(self, name: str, settings: Settings, bus: Bus, resources: AsyncExitStack) -> None:
        self.name = name
        self.replica = secrets.token_hex(4)
        self.settings = settings
        self.bus = bus
        self._resources = resources
        self._tasks: set[asyncio.Task[None]] = set()
        self._loops: list[Callable[[], Coroutine[Any, Any, None]]] = []

    async def use(self, resource: AbstractAsyncContextManager[A]) -> A:
        """Keep `resource` open until the service stops."""
        return await self._resources.enter_async_context(resource)

    def every(self, seconds: float, job: Callable[[], Awaitable[None]]) -> None:
        """Run `job` again and again, for the life of the service. A run that fails stops no later one."""

        async def loop() -> None:
            while True:
                await run_job(job)
                await asyncio.sleep(seconds)

        self.keep_running(loop)

    async def follow(
        self, job: Callable[[], Awaitable[None]], after: str, at_least_every: float, rest: float
    ) -> None:
        """Run `job` whenever a message is stored on the subject `after`, and now and then anyway.

        It rests in between, so that on a busy site one run serves many messages.
        """
        stored = asyncio.Event()

        async def hear(_message: Msg) -> None:
            stored.set()

        async def loop() -> None:
            while True:
                stored.clear()
                await run_job(job)
                await asyncio.sleep(rest)
                with suppress(TimeoutError):
                    await asyncio.wait_for(stored.wait(), at_least_every)

        await self.bus.connection.subscribe(live(after), cb=hear)
        self.keep_running(loop)

    async def playtime(self) -> PlayTime:
        return await retry_on_outage(lambda: PlayTime.follow(self.bus))

    async def serve(
        self, call: Call[Q, A], handler: Callable[[Q], Awaitable[A]], by_name: bool = False
    ) -> None:
        """Answer a call, side by side with others, sharing the work with this service's replicas.

        With `by_name`, a caller can also ask for this replica.
        """
        in_progress: set[str] = set()
        SERVED.labels(call.subject, "failed")  # so that the first failure has a rate

        async def answer_once(message: Msg) -> None:
            try:
                await answer(call, self.bus, message, handler)
            finally:
                in_progress.discard(message.reply)

        def receive(message: Msg) -> None:
            # Copies of a request share their reply subject. Without this, slowness would multiply the work.
            if message.reply not in in_progress:
                if message.reply:
                    in_progress.add(message.reply)
                self.spawn(answer_once(message))

        await self.bus.serve(call.subject, receive, queue=self.name)
        if by_name:
            await self.bus.serve(call.subject_of(self.replica), receive)

    async def serve_all(self, *handlers: object) -> None:
        """Serve each method of theirs that is marked with `@handles`."""
        for owner in handlers:
            for name, method in vars(type(owner)).items():
                if call := getattr(method, "call", None):
                    await self.serve(call, getattr(owner, name))

    async def answer_probes(
        self, check: Callable[[], Awaitable[list[int] | None]] | None = None, name: str = ""
    ) -> None:
        """Answer the clock service's probes whenever `check` passes. Call it once the service is ready.

        A referee's check returns the shards that do not work. It answers under each ruleset's `name`.
        """

        async def answer_probe(_call: Nothing) -> Health:
            stalled_shards = await check() if check else None
            return Health(stalled_shards or [])

        await self.serve(probe_of(name or self.name), answer_probe)

    async def consume(self, *handlers: Handler, deltas: bool = False) -> None:
        """Follow the log's checkpoints with these handlers, or with `deltas` all of its commits.

        They also get whatever `kahvehane catch-up` sends again.
        """
        handler = chain_handlers(*handlers) if deltas else checkpoints_only(chain_handlers(*handlers))

        async def catch_up(stored: list[bytes]) -> dict[int, str]:
            faults = await dispatch_commits(self.bus, stored, handler)
            return {place: repr(fault)[:200] for place, fault in faults.items()}

        await self.serve(catch_up_of(self.name), catch_up)
        self.keep_running(lambda: consume(self.bus, self.name, handler, deltas))

    def spawn(self, job: Coroutine[Any, Any, None]) -> None:
        """Run something short in the background. Shutdown waits for it."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def keep_running(self, loop: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Run `loop` for the life of the service. If it fails, so does the service."""
        self._loops.append(loop)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.warning(
                "background task failed", cause=repr(error), exc_info=None if is_outage(error) else error
            )

    async def _run_until(self, stop: Coroutine[Any, Any, None]) -> None:
        tasks = [asyncio.create_task(stop), *(asyncio.create_task(loop()) for loop in self._loops)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await self._finish_calls()
        finally:
            while unfinished := [task for task in (*tasks, *self._tasks) if task.cancel()]:
                await asyncio.wait(unfinished, timeout=0.05)  # nats-py can swallow a cancellation
        for task in done:
            task.result()

    async def _finish_calls(self) -> None:
        """The connection's own drain would cut off the appends of handlers that are still running."""
        with suppress(TimeoutError, nats.errors.Error):
            async with asyncio.timeout(_GRACE):
                await self.bus.stop_serving()
                while self._tasks:
                    await asyncio.wait(self._tasks)


@asynccontextmanager
async def _ending_with(bus: Bus) -> AsyncIterator[None]:
    """Ends the block if NATS shuts the service out. It is then started again, with fresh credentials."""

    async def watch(deadline: asyncio.Timeout) -> None:
        await bus.until_rejected()
        log.error("nats closed the connection", cause=bus.last_error)
        deadline.reschedule(0)

    try:
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(watch(deadline))
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if not deadline.expired():
            raise
        raise ConnectionAbortedError(f"NATS closed the connection: {bus.last_error}") from None


@asynccontextmanager
async def running(name: str) -> AsyncIterator[Service]:
    """Connect, let the body wire the service up, then run until the process is stopped."""
    process = CURRENT_PROCESS.get()
    settings = settings_of(name)
    bus = await connect(settings, name, local=process.transport)
    async with AsyncExitStack() as resources:
        resources.push_async_callback(bus.close)
        require_current_server(bus)
        await resources.enter_async_context(_ending_with(bus))
        await retry_on_outage(lambda: shards_of(bus))
        job_failures()  # so that the first has a rate
        service = Service(name, settings, bus, resources)
        yield service
        service.keep_running(keep_measuring_lag)
        port = await service.use(
            monitoring(settings.metrics_host, settings.metrics_port, lambda: bus.connection.is_connected)
        )
        log.info("monitoring", port=port)
        log.info("started")
        await service._run_until(process.serve_until_stopped())
    log.info("stopped")
