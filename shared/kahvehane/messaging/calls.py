"""Typed request and reply between services. This module needs no NATS, so the client can import it."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import DecodeError, Raw, Struct, json

from kahvehane.messaging.refusals import MALFORMED
from kahvehane.refusal import Refusal
from kahvehane.telemetry.stopwatch import timed, untimed

if TYPE_CHECKING:
    from kahvehane.messaging.bus import Bus

Q = TypeVar("Q")
A = TypeVar("A")


class Reply(Struct, omit_defaults=True):
    answer: Raw = Raw()
    refusal: Refusal | None = None


_reply = json.Decoder(Reply).decode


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
        slow_by_design: bool = False,
    ) -> None:
        """`callers` are the services that may make it, with "referee" for that of every game.

        `skip_reply` picks out the answers that the caller learns in another way.
        The handler of a `cancellable` call is cancelled when its caller no longer waits.
        Such a call, or one that is `slow_by_design`, is never logged as slow.
        """
        self.subject = subject
        self.callers = callers
        self.cancellable = cancellable
        self.slow_by_design = slow_by_design or cancellable
        self.skip_reply = skip_reply
        self.read_question = json.Decoder(question).decode
        self._answer = json.Decoder(answer).decode

    async def ask(self, bus: "Bus", question: Q, max_wait: float = 5.0, replicas: Sequence[str] = ()) -> A:
        """Raises the other side's `Refused`, or `Unavailable` after `max_wait` seconds.

        The `replicas` are asked first, in this order.
        """
        data = bus.fitted(json.encode(question))
        preferred = [self.subject_of(each) for each in replicas]
        with untimed() if self.slow_by_design else timed(self.subject):
            sent = await bus.request(self.subject, data, max_wait=max_wait, preferred=preferred)
            return await self.read_answer(bus, sent)

    async def read_answer(self, bus: "Bus", data: bytes) -> A:
        reply = _reply(await bus.whole(data))
        if reply.refusal:
            raise reply.refusal.raised()
        return self._answer(reply.answer)

    def subject_of(self, replica: str) -> str:
        return f"{self.subject}.{replica}"

    async def tell(self, bus: "Bus", question: Q) -> None:
        """Send once, and wait for nothing."""
        await bus.publish(self.subject, json.encode(question))


def decoded(decode: Callable[[Any], A], data: bytes | Raw) -> A:
    """Decode what somebody sent, refusing it with the reason if it is malformed."""
    try:
        return decode(data)
    except (DecodeError, UnicodeDecodeError) as fault:
        raise MALFORMED(str(fault)[:200]) from None
