"""Durable consumers: how a service learns of every commit, even those made while it was down."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import structlog
from msgspec import DecodeError, Raw, json
from msgspec.structs import replace
from nats.aio.msg import Msg
from nats.js.api import AckPolicy, ConsumerConfig
from prometheus_client import Counter, Gauge

from kahvehane.config import installed
from kahvehane.log.commit import Commit, NewerFormat, milestones, read_commit
from kahvehane.log.pull import BATCH, Batch, pulling
from kahvehane.log.remnant_filter import RemnantFilter
from kahvehane.log.shards import POLL_EVERY, shards_of
from kahvehane.log.snapshot import UnreadableSnapshot
from kahvehane.log.streams import checkpoints_in, read_last, stream_of, table_at
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.outage import is_outage, retry_on_outage
from kahvehane.refusal import Refused
from kahvehane.table.events import Lifecycle
from kahvehane.table.ids import TableId
from kahvehane.telemetry.metrics import PerService

# Each batch costs a transaction, and NATS two syncs. So while commits keep coming, the pause between grows.
_SHORTEST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0
_PAUSE_GROWS_BY = 1.5
_REDELIVER_AFTER = 3
_LONGEST_RETRY_PAUSE = 30
_PAUSE_AFTER_AN_OUTAGE = 1

CONSUMED = PerService(
    Counter, "kahvehane_consumed_total", "Commits that a consumer has handled", ["consumer"]
)
SET_ASIDE = PerService(
    Counter, "kahvehane_set_aside_total", "Commits that a consumer could not decode", ["consumer"]
)
RETRIED = PerService(
    Counter, "kahvehane_retried_total", "Times that a consumer failed on a commit", ["consumer"]
)
BEHIND = PerService(
    Gauge, "kahvehane_consumer_pending", "Commits that a consumer has yet to receive", ["consumer", "stream"]
)

log = structlog.get_logger()


class Undecodable(Exception):
    """These bytes are no commit, so trying them again cannot help."""


class Delivery(NamedTuple):
    commit: Commit
    events: list[Lifecycle]
    """Its milestones."""


def delivery_of(data: bytes) -> Delivery:
    try:
        commit = read_commit(data)
        TableId.parse(commit.table)
        return Delivery(commit, milestones(commit))
    except (DecodeError, UnicodeDecodeError, RecursionError, Refused) as fault:
        raise Undecodable(str(fault)) from None


def latest(commits: Iterable[Commit]) -> list[Commit]:
    """Each table's newest. They are sorted by table, so that two replicas lock rows in the same order."""
    return list({each.table: each for each in sorted(commits, key=attrgetter("table", "version"))}.values())


Handler = Callable[[Sequence[Delivery]], Awaitable[None]]


def chain_handlers(*handlers: Handler) -> Handler:
    async def handler(batch: Sequence[Delivery]) -> None:
        for each in handlers:
            await each(batch)

    return handler


def checkpoints_only(handler: Handler) -> Handler:
    """For commits that come from elsewhere than the service's consumer, which NATS filters."""

    async def filtered(batch: Sequence[Delivery]) -> None:
        if checkpoints := [each for each in batch if not each.commit.is_delta]:
            await handler(checkpoints)

    return filtered


async def until_checkpoints_consumed(bus: Bus) -> None:
    """Returns when every consumer has dealt with the checkpoints that the log holds now."""
    for shard in await shards_of(bus):
        stream = stream_of(shard)
        last = await read_last(bus, stream, checkpoints_in(shard))
        while last and await _passed_by_all(bus, stream) < last.seq:  # noqa: ASYNC110
            await asyncio.sleep(_SHORTEST_PAUSE)


async def _passed_by_all(bus: Bus, stream: str) -> int:
    floors = [(await bus.jetstream.consumer_info(stream, name)).ack_floor for name in installed.CONSUMERS]
    return min(floor.stream_seq if floor else 0 for floor in floors)


async def consume(bus: Bus, name: str, handler: Handler, deltas: bool = False) -> None:
    """Hand every checkpoint to the handler, in batches, for ever. With `deltas`, every commit.

    A commit can come twice, and in any order: a handler must not mind.
    """
    SET_ASIDE.labels(name)
    RETRIED.labels(name)
    handler = _ignoring_remnants(RemnantFilter(bus), handler)
    async with asyncio.TaskGroup() as shards:
        followed: set[int] = set()
        while True:
            for shard in set(await shards_of(bus)) - followed:
                followed.add(shard)
                shards.create_task(_consume_shard(bus, shard, name, handler, deltas))
            await asyncio.sleep(POLL_EVERY)


def _ignoring_remnants(remnants: RemnantFilter, handler: Handler) -> Handler:
    async def filtered(batch: Sequence[Delivery]) -> None:
        archived = await remnants.remnant_tables([each.commit for each in batch])
        if kept := [each for each in batch if each.commit.table not in archived]:
            await handler(kept)

    return filtered


async def _consume_shard(bus: Bus, shard: int, name: str, handler: Handler, deltas: bool) -> None:
    stream = stream_of(shard)
    config = ConsumerConfig(
        durable_name=name,
        filter_subject=None if deltas else checkpoints_in(shard),
        ack_policy=AckPolicy.EXPLICIT,
        ack_wait=_REDELIVER_AFTER,
        max_ack_pending=-1,  # commits that wait to be retried count as pending, and must hold up no others
    )
    await retry_on_outage(lambda: bus.jetstream.add_consumer(stream, config))
    async with pulling(bus, stream, name) as pull:

        async def take_batch() -> Batch:
            batch = await pull()
            try:
                await _handle(bus, name, batch.messages, handler)
            except Exception as fault:
                if not is_outage(fault):
                    raise
                await _handle_by_table(bus, name, batch.messages, handler)
            return batch

        pause = _SHORTEST_PAUSE
        while True:
            messages, were_waiting = await retry_on_outage(take_batch)
            BEHIND.labels(name, stream).set(messages[-1].metadata.num_pending if messages else 0)
            pause = next_pause(pause, were_waiting)
            if len(messages) < BATCH:  # after none too, since a stream that is down says so at once
                await asyncio.sleep(pause)


def next_pause(pause: float, were_waiting: bool) -> float:
    if were_waiting:
        return min(pause * _PAUSE_GROWS_BY, _LONGEST_PAUSE)
    return max(pause / 4, _SHORTEST_PAUSE)


async def _handle(bus: Bus, name: str, messages: list[Msg], handler: Handler) -> None:
    await _settle(name, messages, await dispatch_commits(bus, [each.data for each in messages], handler))


async def _handle_by_table(bus: Bus, name: str, messages: list[Msg], handler: Handler) -> None:
    """What looks like an outage may be one table's alone, as when a part of its log is missing.

    So tables are tried in a random order until one meets it, and the rest are handed back to NATS.
    """
    by_table = defaultdict(list)
    for message in messages:
        by_table[table_at(message.subject)].append(message)
    waiting = random.sample(list(by_table.values()), len(by_table))
    while waiting:
        table = waiting.pop()
        try:
            await _handle(bus, name, table, handler)
        except Exception:
            for message in table:
                await message.nak(delay=_PAUSE_AFTER_AN_OUTAGE)
            for message in chain(*waiting):
                await message.nak()
            raise


async def dispatch_commits(bus: Bus, stored: Sequence[bytes], handler: Handler) -> dict[int, Exception]:
    """Returns what went wrong with each commit that failed, by its place in `stored`. An outage is raised."""
    deliveries = {}
    faults: dict[int, Exception] = {}
    for n, data in enumerate(stored):
        try:
            deliveries[n] = delivery_of(data)
        except (Undecodable, NewerFormat) as fault:
            faults[n] = fault
    if len(deliveries) > 1 and not await fault_of(handler(list(deliveries.values()))):
        return faults
    for n, delivery in deliveries.items():  # one by one, so that only those to blame fail
        if found := await fault_of(_handle_alone(bus, delivery, handler)):
            faults[n] = found
    return faults


async def _handle_alone(bus: Bus, delivery: Delivery, handler: Handler) -> None:
    try:
        await handler([delivery])
    except UnreadableSnapshot:
        commit = delivery.commit
        folded = await TableLog(bus).snapshot_at(installed.game(TableId.parse(commit.table).game), commit)
        await handler([Delivery(replace(commit, snapshot=Raw(json.encode(folded))), delivery.events)])


async def fault_of(work: Awaitable[None]) -> Exception | None:
    """An outage is raised."""
    try:
        await work
    except Exception as fault:
        if is_outage(fault):
            raise
        return fault
    return None


async def _settle(name: str, messages: list[Msg], faults: dict[int, Exception]) -> None:
    for n, message in enumerate(messages):
        await (_settle_failed(name, message, faults[n]) if n in faults else message.ack())
    CONSUMED.labels(name).inc(len(messages) - len(faults))


async def _settle_failed(name: str, message: Msg, fault: Exception) -> None:
    where = {"consumer": name, "subject": message.subject, "sequence": message.metadata.sequence.stream}
    tries = message.metadata.num_delivered
    if isinstance(fault, Undecodable):  # it stays in the log, where `audit` finds it
        log.error("commit set aside", **where, cause=repr(fault))
        SET_ASIDE.labels(name).inc()
        await message.term()
        return
    if isinstance(fault, NewerFormat):
        log.warning("commit left for an upgraded replica", **where, cause=str(fault))
    else:
        log.error("commit will be retried", **where, tries=tries, cause=repr(fault))
    RETRIED.labels(name).inc()
    await message.nak(delay=min(tries, _LONGEST_RETRY_PAUSE))
