"""Typed request and reply between services."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine, Sequence
from typing import Any, Generic, TypeVar

import structlog
from msgspec import DecodeError, Raw, Struct, json
from nats.aio.msg import Msg
from prometheus_client import Counter, Histogram

from kahvehane.bus import Bus, DiskFull
from kahvehane.log.commit import NewerFormat
from kahvehane.refusal import Refusal, Refused
from kahvehane.runtime.metrics import PerService
from kahvehane.runtime.outage import is_outage

Q = TypeVar("Q")
A = TypeVar("A")

DISK_FULL = Refusal("disk_full", "the site cannot store anything just now; send the same again")
_INTERNAL = Refusal("internal", "the server failed to handle this")

SERVED = PerService(Counter, "kahvehane_calls_total", "Calls served, by how they went", ["call", "result"])
SECONDS = PerService(
    Histogram,
    "kahvehane_call_seconds",
    "Time to serve a call",
    ["call"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)

log = structlog.get_logger()


class _Reply(Struct, omit_defaults=True):
    answer: Raw = Raw()
    refusal: Refusal | None = None


_reply = json.Decoder(_Reply).decode


class Call(Generic[Q, A]):
    """A subject, with the types of its question and answer. A question can arrive more than once.

    Either may have up to `large_messages.MAX_BYTES`.
    """

    def __init__(
        self,
        subject: str,
        question: type[Q],
        answer: type[A],
        skip_reply: Callable[[Q, A], bool] | None = None,
        cancellable: bool = False,
        callers: Collection[str] = (),
    ) -> None:
        """`callers` are the services that may make it, with "referee" for that of every game.

        `skip_reply` picks out the answers that the caller learns in another way.
        The handler of a `cancellable` call is cancelled when its caller no longer waits.
        """
        self.subject = subject
        self.callers = callers
        self.cancellable = cancellable
        self._skip_reply = skip_reply
        self._question = json.Decoder(question).decode
        self._answer = json.Decoder(answer).decode

    async def ask(self, bus: Bus, question: Q, max_wait: float = 5.0, replicas: Sequence[str] = ()) -> A:
        """Raises the other side's `Refused`, or `Unavailable` after `max_wait` seconds.

        The `replicas` are asked first, in this order.
        """
        data = bus.fitted(json.encode(question))
        preferred = [self.subject_of(each) for each in replicas]
        sent = await bus.request(self.subject, data, max_wait=max_wait, preferred=preferred)
        return self._answer_in(_reply(await bus.whole(sent)))

    async def read_answer(self, bus: Bus, message: Msg) -> A:
        """For a caller that collects the answers of many replicas by itself."""
        return self._answer_in(_reply(await bus.whole(message.data)))

    def _answer_in(self, reply: _Reply) -> A:
        if reply.refusal:
            raise reply.refusal.raised()
        return self._answer(reply.answer)

    def subject_of(self, replica: str) -> str:
        return f"{self.subject}.{replica}"

    async def tell(self, bus: Bus, question: Q) -> None:
        """Send once, and wait for nothing."""
        await bus.publish(self.subject, json.encode(question))

    async def answer(self, bus: Bus, message: Msg, handler: Callable[[Q], Awaitable[A]]) -> None:
        began = time.perf_counter()
        outcome = self._outcome(bus, message.data, handler)
        if self.cancellable and message.reply:
            result, reply = await unless(bus.until_asker_leaves(message.reply), outcome) or (
                "abandoned",
                None,
            )
        else:
            result, reply = await outcome
        SERVED.labels(self.subject, result).inc()
        SECONDS.labels(self.subject).observe(time.perf_counter() - began)
        if reply and message.reply:
            await bus.reply(message.reply, self._fitted(bus, reply))

    def _fitted(self, bus: Bus, reply: _Reply) -> bytes:
        try:
            return bus.fitted(json.encode(reply))
        except Refused as refused:
            log.warning("an answer cannot be sent", call=self.subject, cause=refused.detail)
            return json.encode(_Reply(refusal=refused.refusal))

    async def _outcome(
        self, bus: Bus, data: bytes, handler: Callable[[Q], Awaitable[A]]
    ) -> tuple[str, _Reply | None]:
        try:
            question = decoded(self._question, await bus.whole(data))
            answer = await handler(question)
            if self._skip_reply and self._skip_reply(question, answer):
                return "done", None
            return "done", _Reply(Raw(json.encode(answer)))
        except Refused as refused:
            log.debug("refused", call=self.subject, code=refused.code)
            return "refused", _Reply(refusal=refused.refusal)
        except NewerFormat as newer:
            log.debug("left for an upgraded replica", call=self.subject, cause=str(newer))
            return "outdated", None
        except Exception as error:
            if is_outage(error):  # silence makes the caller ask again, perhaps of a healthier replica
                log.warning("unanswered", call=self.subject, cause=repr(error))
                return "unavailable", _Reply(refusal=DISK_FULL) if isinstance(error, DiskFull) else None
            log.exception("failed", call=self.subject)
            return "failed", _Reply(refusal=_INTERNAL)


async def unless(interruption: Coroutine[Any, Any, None], work: Coroutine[Any, Any, A]) -> A | None:
    """The result of `work`. If `interruption` ends first, the work is cancelled and the result is None."""
    working = asyncio.create_task(work)
    watching = asyncio.create_task(interruption)
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            return working.result()
        watching.result()
        return None
    finally:
        working.cancel()
        watching.cancel()


def decoded(decode: Callable[[Any], A], data: bytes | Raw) -> A:
    """Decode what somebody sent, refusing it with the reason if it is malformed."""
    try:
        return decode(data)
    except (DecodeError, UnicodeDecodeError) as fault:
        raise Refused("malformed", str(fault)[:200]) from None
