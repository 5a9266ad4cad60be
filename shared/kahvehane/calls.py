"""Typed request and reply between services."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

import structlog
from msgspec import DecodeError, Raw, Struct, json
from nats.aio.msg import Msg
from prometheus_client import Counter, Histogram

from kahvehane.bus import Bus, DiskFull, Unavailable
from kahvehane.log.commit import NewerFormat
from kahvehane.refusal import Refusal, Refused
from kahvehane.runtime.outage import is_outage

Q = TypeVar("Q")
A = TypeVar("A")

DISK_FULL = Refusal("disk_full", "the site cannot store anything just now; send the same again")
_INTERNAL = Refusal("internal", "the server failed to handle this")
_ASK_ANOTHER_AFTER = 0.02

SERVED = Counter("kahvehane_calls_total", "Calls served, by how they went", ["call", "result"])
SECONDS = Histogram(
    "kahvehane_call_seconds",
    "Time to serve a call",
    ["call"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)

# finding a series costs more than counting
_served = cache(SERVED.labels)
_seconds = cache(SECONDS.labels)

log = structlog.get_logger()


class _Reply(Struct, omit_defaults=True):
    answer: Raw = Raw()
    refusal: Refusal | None = None
    final: bool = False
    """An `internal` refusal without this comes from a replica that is too old for the work."""


_reply = json.Decoder(_Reply).decode


class Call(Generic[Q, A]):
    """A subject, with the types of its question and answer. A question can arrive more than once."""

    def __init__(
        self,
        subject: str,
        question: type[Q],
        answer: type[A],
        skip_reply: Callable[[Q, A], bool] | None = None,
    ) -> None:
        """`skip_reply` picks out the answers that the caller learns in another way."""
        self.subject = subject
        self._skip_reply = skip_reply
        self._question = json.Decoder(question).decode
        self._answer = json.Decoder(answer).decode

    async def ask(self, bus: Bus, question: Q, max_wait: float = 5.0, replicas: Sequence[str] = ()) -> A:
        """Raises the other side's `Refused`, or `Unavailable` after `max_wait` seconds.

        The `replicas` are asked first, in this order.
        """
        data = json.encode(question)
        give_up = time.monotonic() + max_wait
        preferred = [self.subject_of(each) for each in replicas]
        reply = _reply(await bus.request(self.subject, data, max_wait=max_wait, preferred=preferred))
        while reply.refusal and reply.refusal.code == _INTERNAL.code and not reply.final:
            await asyncio.sleep(_ASK_ANOTHER_AFTER)
            if (left := give_up - time.monotonic()) <= 0:
                raise Unavailable(f"no upgraded replica answered {self.subject}")
            reply = _reply(await bus.request(self.subject, data, max_wait=left))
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
        result, reply = await self._outcome(message.data, handler)
        _served(self.subject, result).inc()
        _seconds(self.subject).observe(time.perf_counter() - began)
        if reply and message.reply:
            await bus.publish(message.reply, json.encode(reply))

    async def _outcome(self, data: bytes, handler: Callable[[Q], Awaitable[A]]) -> tuple[str, _Reply | None]:
        try:
            question = decoded(self._question, data)
            answer = await handler(question)
            if self._skip_reply and self._skip_reply(question, answer):
                return "done", None
            return "done", _Reply(Raw(json.encode(answer)))
        except Refused as refused:
            log.debug("refused", call=self.subject, code=refused.code)
            return "refused", _Reply(refusal=refused.refusal)
        except NewerFormat as newer:
            log.debug("left for an upgraded replica", call=self.subject, cause=str(newer))
            return "outdated", _Reply(refusal=_INTERNAL)
        except Exception as error:
            if is_outage(error):  # silence makes the caller ask again, perhaps of a healthier replica
                log.warning("unanswered", call=self.subject, cause=repr(error))
                return "unavailable", _Reply(refusal=DISK_FULL) if isinstance(error, DiskFull) else None
            log.exception("failed", call=self.subject)
            return "failed", _Reply(refusal=_INTERNAL, final=True)


def decoded(decode: Callable[[Any], A], data: bytes | Raw) -> A:
    """Decode what somebody sent, refusing it with the reason if it is malformed."""
    try:
        return decode(data)
    except (DecodeError, UnicodeDecodeError) as fault:
        raise Refused("malformed", str(fault)[:200]) from None
