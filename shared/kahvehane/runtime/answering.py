"""The answering side of a call."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import structlog
from msgspec import Raw, json
from nats.aio.msg import Msg
from prometheus_client import Counter, Histogram

from kahvehane.log.commit import NewerFormat
from kahvehane.messaging.bus import Bus, DiskFull
from kahvehane.messaging.calls import Call, Reply, decoded
from kahvehane.messaging.outage import is_outage
from kahvehane.messaging.refusals import DISK_FULL, INTERNAL
from kahvehane.refusal import Refused
from kahvehane.telemetry.metrics import PerService
from kahvehane.telemetry.slow_log import SLOW_LOG
from kahvehane.telemetry.stopwatch import Stopwatch

S = TypeVar("S")
Q = TypeVar("Q")
A = TypeVar("A")
Method = Callable[[S, Q], Coroutine[Any, Any, A]]

_SHARE_WORTH_A_BREAKDOWN = 0.4  # of the threshold, since a slow request may be made of several calls

SERVED = PerService(Counter, "kahvehane_calls_total", "Calls served, by how they went", ["call", "result"])
SECONDS = PerService(
    Histogram,
    "kahvehane_call_seconds",
    "Time to serve a call",
    ["call"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)

log = structlog.get_logger()


def handles(call: Call[Q, A]) -> Callable[[Method[S, Q, A]], Method[S, Q, A]]:
    """Marks a method as the handler of this call, for `Service.serve_all`."""

    def mark(method: Method[S, Q, A]) -> Method[S, Q, A]:
        vars(method)["call"] = call
        return method

    return mark


async def answer(call: Call[Q, A], bus: Bus, message: Msg, handler: Callable[[Q], Awaitable[A]]) -> None:
    stopwatch = Stopwatch()
    outcome = _outcome(call, bus, message.data, handler)
    if call.cancellable and message.reply:
        result, reply = await unless(bus.until_asker_leaves(message.reply), outcome) or ("abandoned", None)
    else:
        result, reply = await outcome
    SERVED.labels(call.subject, result).inc()
    SECONDS.labels(call.subject).observe(stopwatch.elapsed)
    if stopwatch.stop() >= _SHARE_WORTH_A_BREAKDOWN * SLOW_LOG.threshold and not call.slow_by_design:
        await _explain(call.subject, bus, message.reply, stopwatch)
    if reply and message.reply:
        await bus.reply(message.reply, _fitted(call.subject, bus, reply))


async def _explain(subject: str, bus: Bus, reply: str, stopwatch: Stopwatch) -> None:
    """A gateway's call is logged as a part of its request or move."""
    await bus.send_breakdown(reply, stopwatch.breakdown())
    if not reply.startswith("_INBOX.gateway."):
        SLOW_LOG.note("slow call", stopwatch, call=subject)


def _fitted(subject: str, bus: Bus, reply: Reply) -> bytes:
    try:
        return bus.fitted(json.encode(reply))
    except Refused as refused:
        log.warning("an answer cannot be sent", call=subject, cause=refused.detail)
        return json.encode(Reply(refusal=refused.refusal))


async def _outcome(
    call: Call[Q, A], bus: Bus, data: bytes, handler: Callable[[Q], Awaitable[A]]
) -> tuple[str, Reply | None]:
    try:
        question = decoded(call.read_question, await bus.whole(data))
        answered = await handler(question)
        if call.skip_reply and call.skip_reply(question, answered):
            return "done", None
        return "done", Reply(Raw(json.encode(answered)))
    except Refused as refused:
        log.debug("refused", call=call.subject, code=refused.code)
        return "refused", Reply(refusal=refused.refusal)
    except NewerFormat as newer:
        log.debug("left for an upgraded replica", call=call.subject, cause=str(newer))
        return "outdated", None
    except Exception as error:
        if is_outage(error):  # silence makes the caller ask again, perhaps of a healthier replica
            log.warning("unanswered", call=call.subject, cause=repr(error))
            return "unavailable", Reply(refusal=DISK_FULL().refusal) if isinstance(error, DiskFull) else None
        log.exception("failed", call=call.subject)
        return "failed", Reply(refusal=INTERNAL().refusal)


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
