"""The connection to NATS, and requests that outlast a dead or paused replica."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, count, repeat
from typing import Any, NamedTuple, Self

import nats.errors
import structlog
from msgspec import DecodeError, json
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from kahvehane.messaging import large_messages
from kahvehane.messaging.local_transport import LocalTransport
from kahvehane.messaging.nats_client import Listener, NatsClient
from kahvehane.telemetry.stopwatch import STOPWATCH, Breakdown, keep_breakdown

RESEND_EVERY = 0.5
_POLL_EVERY = 0.25
_LOOK_FOR_REJECTION_EVERY = 1
_PIECE_TIMEOUT = 3
_BREAKDOWN = "-spent"

log = structlog.get_logger()


class Unavailable(Exception):
    """Something that is needed did not answer. Trying again is safe."""


class DiskFull(Unavailable):
    pass


class _Waiting(NamedTuple):
    answer: asyncio.Future[bytes | None]
    is_hurried: bool


class Bus:
    """A service's one connection to NATS. With a `local` transport, calls inside the process skip it."""

    def __init__(self, name: str, quiet: bool, local: LocalTransport | None) -> None:
        self._name = name
        self._quiet = quiet
        self._local = local
        self._served: list[Subscription] = []
        self._subscriptions_confirmed = 0
        """How many NATS is known to have, because a request that was sent after them has its answer."""
        self.connection = NatsClient()
        self.jetstream = self.connection.jetstream(timeout=2)
        self.on_gap: list[Callable[[], None]] = []
        """Called when messages may have been missed: after a reconnection, or a subscription's overflow."""
        self._inbox = ""
        self._tokens = count()
        self._waiting: dict[str, _Waiting] = {}
        self._large = large_messages.LargeMessages()
        self._sending: set[asyncio.Task[None]] = set()
        self._last_error = ""
        self._refused_login = False

    @classmethod
    async def connect(
        cls, url: str, name: str, quiet: bool = False, local: LocalTransport | None = None, **access: Any
    ) -> Self:
        """Waits for the server as long as it takes, now and whenever it goes away."""
        bus = cls(name, quiet, local)
        await bus.connection.connect(
            url.split(","),
            name=name,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.1,  # type: ignore[arg-type]
            # A node that hangs is left within about five seconds.
            ping_interval=1.5,  # type: ignore[arg-type]
            inbox_prefix=f"_INBOX.{name}",  # which no other service may subscribe to
            error_cb=bus._on_error,
            reconnected_cb=bus._on_reconnected,
            **access,
        )
        bus._refused_login = False
        bus._inbox = bus.connection.new_inbox()
        await bus.connection.listen(f"{bus._inbox}.*", bus._on_reply)
        await bus.connection.listen(f"{bus._inbox}.large.*", bus._on_piece_wanted)
        if local:
            local.add_inbox(name, bus._inbox, bus._on_reply)
        return bus

    async def close(self) -> None:
        if self._local:
            self._local.remove_calls(self._name)
            self._local.remove_inbox(self._inbox)
        await self.connection.close()

    async def serve(self, subject: str, listener: Listener, queue: str = "") -> None:
        """Take the requests to `subject`. Replicas that name the same `queue` share them."""
        self._served.append(await self.connection.listen(subject, listener, queue))
        if self._local:
            self._local.add_call(self._name, subject, listener)

    async def stop_serving(self) -> None:
        """Returns when no more requests can come."""
        if self._local:
            self._local.remove_calls(self._name)
        await asyncio.gather(*(each.drain() for each in self._served))  # type: ignore[no-untyped-call]

    @property
    def last_error(self) -> str:
        return repr(self.connection.last_error) if self.connection.last_error else self._last_error

    async def until_rejected(self) -> None:
        """Returns when waiting can no longer help: the server has sent an error, or refuses the password.

        nats-py closes for good on most errors, and its `closed_cb` is skipped if that close itself fails.
        """
        while not (self.connection.is_closed or self._refused_login):  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_FOR_REJECTION_EVERY)

    async def publish(
        self, subject: str, data: bytes, reply: str = "", headers: dict[str, str] | None = None
    ) -> None:
        """Dropped while disconnected: whatever matters is sent again, and a backlog would only be stale."""
        if self.connection.is_connected:
            await self.connection.publish(subject, data, reply, headers)

    async def reply(self, subject: str, data: bytes) -> None:
        if not (self._local and self._local.deliver_reply(Msg(self.connection, subject, "", data))):
            await self.publish(subject, data)

    async def send_breakdown(self, reply: str, breakdown: Breakdown) -> None:
        """Tell an asker where the time went. It goes beside the answer, since some calls get none."""
        if reply.startswith("_INBOX."):
            await self.reply(reply + _BREAKDOWN, json.encode(breakdown))

    async def request(
        self,
        subject: str,
        data: bytes,
        *,
        headers: dict[str, str] | None = None,
        max_wait: float = 1.0,
        once: bool = False,
        preferred: Sequence[str] = (),
    ) -> bytes:
        """Ask until there is an answer, for `max_wait` seconds. An answer to any of the copies counts.

        The first copies go to the `preferred` subjects. If nobody listens to one, the next is sent at once.
        """
        loop = asyncio.get_running_loop()
        reply = f"{self._inbox}.{next(self._tokens)}"
        waits = [max_wait] if once else [RESEND_EVERY] * max(1, round(max_wait / RESEND_EVERY))
        subscriptions_made = self.connection.subscriptions_made
        if stopwatch := STOPWATCH.get():
            stopwatch.note_call(subject, reply)
        try:
            for copy, (target, wait) in enumerate(
                zip(chain(preferred, repeat(subject)), waits, strict=False)
            ):
                answer: asyncio.Future[bytes | None] = loop.create_future()
                self._waiting[reply] = _Waiting(answer, is_hurried=target != subject)
                timer = loop.call_later(wait, _settle, answer, None)
                try:
                    if copy or not self._deliver_locally(target, data, reply):
                        await self.publish(target, data, reply, headers)
                    if (body := await answer) is not None:
                        self._subscriptions_confirmed = subscriptions_made
                        return body
                finally:
                    timer.cancel()
        finally:
            del self._waiting[reply]
        raise Unavailable(f"{subject} did not answer")

    def _deliver_locally(self, subject: str, data: bytes, reply: str) -> bool:
        """Not while NATS is away, so that an outage is the same however the services are run.

        Nor ahead of a subscription: whoever subscribes and then asks for the state must miss no change.
        """
        if not (self._local and self.connection.is_connected):
            return False
        if self._subscriptions_confirmed < self.connection.subscriptions_made:
            return False
        return self._local.deliver_request(self._name, Msg(self.connection, subject, reply, data))

    def fitted(self, data: bytes) -> bytes:
        """What to send for JSON of any size. The receiver gives that to `whole`."""
        if len(data) <= self.connection.max_payload:
            return data
        return self._large.keep(data, f"{self._inbox}.large")

    async def whole(self, sent: bytes) -> bytes:
        if not large_messages.is_address(sent):
            return sent
        return await large_messages.fetch(sent, partial(self.request, max_wait=_PIECE_TIMEOUT, once=True))

    async def until_asker_leaves(self, reply: str) -> None:
        """Returns when nobody waits for an answer on `reply`: the asker has one, gave up, or is dead.

        It sends empty messages there. An asker that no longer waits returns one, as NATS does for a dead one.
        """
        own = f"{self._inbox}.{next(self._tokens)}"
        left: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
        self._waiting[own] = _Waiting(left, is_hurried=True)
        try:
            await asyncio.sleep(_POLL_EVERY)
            while not left.done():
                await self.publish(reply, b"", own)
                await asyncio.wait([left], timeout=_POLL_EVERY)
        finally:
            del self._waiting[own]

    def _on_piece_wanted(self, message: Msg) -> None:
        if piece := self._large.piece(message.subject, int(message.data)):
            self._reply_soon(message, piece)

    def _reply_soon(self, message: Msg, data: bytes) -> None:
        if message.reply.startswith("_INBOX."):
            task = asyncio.create_task(self.publish(message.reply, data))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)

    def _on_reply(self, message: Msg) -> None:
        if message.reply and not message.data:  # from `until_asker_leaves`
            if message.subject not in self._waiting:
                self._reply_soon(message, b"")
            return
        # An empty message says "no responders": somebody may be back by the next copy.
        if (waiting := self._waiting.get(message.subject)) and (message.data or waiting.is_hurried):
            _settle(waiting.answer, message.data or None)
        elif message.subject.endswith(_BREAKDOWN):
            with suppress(DecodeError):
                breakdown = json.decode(message.data, type=Breakdown)
                keep_breakdown(message.subject.removesuffix(_BREAKDOWN), breakdown)

    async def _on_error(self, error: Exception) -> None:
        if repr(error) != self._last_error and not self._quiet:
            self._last_error = repr(error)
            log.warning("nats error", cause=self._last_error)
        if "authorization violation" in str(error).lower():
            self._refused_login = True
        if isinstance(error, nats.errors.SlowConsumerError):
            self._report_gap()

    async def _on_reconnected(self) -> None:
        self._last_error = ""
        log.info("nats reconnected")
        self._report_gap()

    def _report_gap(self) -> None:
        for callback in self.on_gap:
            callback()


def _settle(answer: asyncio.Future[bytes | None], body: bytes | None) -> None:
    if not answer.done():
        answer.set_result(body)
