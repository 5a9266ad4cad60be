"""A transactional outbox: notices are written with the change that causes them, and then sent to the inbox.

So no notice is lost or sent for a change that failed, and a change does not wait for `notify`.
"""

import asyncio
from contextlib import suppress

from msgspec import convert, to_builtins
from msgspec.structs import replace
from psycopg.types.json import Jsonb

from kahvehane.contracts.inbox import DELIVER, DueNotice, TopicNotices
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.runtime.database import Batch, Database

_AT_ONCE = 20

# Unless the topic has versions of its own, the database's clock orders its changes.
_QUEUE = """
    INSERT INTO notice_outbox VALUES (
        %(topic)s, coalesce(%(version)s, 1e6 * extract(epoch FROM clock_timestamp())), %(at)s, %(notices)s
    ) ON CONFLICT (topic) DO UPDATE
    SET version = excluded.version, at = excluded.at, notices = excluded.notices
    WHERE excluded.version > notice_outbox.version
"""
_QUEUED = f"SELECT to_jsonb(notice_outbox) FROM notice_outbox ORDER BY at DESC LIMIT {_AT_ONCE}"
_SENT = "DELETE FROM notice_outbox WHERE topic = %s AND version = %s"


def queue_notices(topic: str, notices: list[DueNotice], version: int | None = None) -> Batch:
    """These take the place of the topic's earlier notices."""
    return _QUEUE, [
        {"topic": topic, "version": version, "at": wall_time(), "notices": Jsonb(to_builtins(notices))}
    ]


def told_again(notice: DueNotice) -> DueNotice:
    """With a new `turn`, a notice takes the place of its like, and is unread again."""
    return replace(notice, turn=wall_time() // 10_000)


def withdraw_notices(*topics: str) -> Batch:
    return _QUEUE, [row for topic in topics for row in queue_notices(topic, [])[1]]


class Outbox:
    """Sends a service's `notice_outbox`. Several replicas may send the same row."""

    SEND_EVERY = 1

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def send(self) -> None:
        while queued := convert(await self._database.column(_QUEUED), list[TopicNotices]):
            await DELIVER.ask(self._bus, queued)
            await self._database.write((_SENT, sorted((each.topic, each.version) for each in queued)))

    async def send_at_once(self) -> None:
        """For a request whose answer should follow its notices. The background does what this cannot."""
        with suppress(Unavailable, TimeoutError):
            await asyncio.wait_for(self.send(), self.SEND_EVERY)
