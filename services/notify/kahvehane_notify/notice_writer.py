"""The one path into an inbox. Tables' notices come from the log, and all others from a service's outbox."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import asdict
from prometheus_client import Counter

from kahvehane.config.lifetimes import NOTICE, SEEN_ENDING
from kahvehane.contracts import Nothing
from kahvehane.contracts.accounts import PLAYERS
from kahvehane.contracts.friends import BLOCKS
from kahvehane.contracts.inbox import DELIVER, DueNotice, TopicNotices, notice_kinds
from kahvehane.contracts.tables import ENDED
from kahvehane.log.consumer import Delivery
from kahvehane.log.playtime import wall_time_before
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.telemetry.metrics import registry_of
from kahvehane_notify.table_notices import topics_in

_PUSHED_WITHIN = timedelta(days=1)
_KEPT_FOR_GOOD = [kind.name for kind in notice_kinds().values() if not kind.is_optional]

_IS_NEWS = """
    INSERT INTO topics VALUES (%s, %s, %s)
    ON CONFLICT (topic) DO UPDATE SET version = excluded.version, at = excluded.at
    WHERE excluded.version > topics.version RETURNING version
"""
_SEEN = "SELECT 1 FROM seen_endings WHERE player = %s AND table_id = %s AND at > now() - %s"
# The pause lets a player who has the site open read it first.
_DELIVER = """
    WITH delivered AS (
        INSERT INTO notices
            (topic, player, kind, subject, turn, others, "case", partner, verdict, reason, at, read)
        SELECT %(topic)s, %(player)s, %(kind)s, %(subject)s, %(turn)s, %(others)s::text[], %(case)s,
               %(partner)s, %(verdict)s, %(reason)s, %(at)s, %(is_read)s
        WHERE NOT EXISTS (SELECT FROM unwanted WHERE player = %(player)s AND kind = %(kind)s)
        RETURNING id, player
    ), queued AS (
        INSERT INTO pushes SELECT id, endpoint, now() + interval '2 seconds'
        FROM delivered JOIN subscriptions USING (player) WHERE %(is_pushed)s FOR KEY SHARE OF subscriptions
    ) SELECT player FROM delivered
"""

NOTICES = Counter(
    "kahvehane_notices_total", "Notices put in an inbox", ["kind"], registry=registry_of("notify")
)
for _kind in notice_kinds():
    NOTICES.labels(_kind)


class NoticeWriter:
    """Adds and withdraws notices. Only a topic's latest version counts, in whatever order they come."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def follow(self, batch: Sequence[Delivery]) -> None:
        oldest = wall_time_before(NOTICE)  # or a catch-up would bring back what has been pruned
        if topics := [each for each in topics_in(batch) if each.at >= oldest]:
            await self.deliver(topics)

    @handles(DELIVER)
    async def deliver(self, topics: list[TopicNotices]) -> Nothing:
        addressed = {notice.player for topic in topics for notice in topic.notices}
        players = await PLAYERS.ask(self._bus, list(addressed)) if addressed else []
        reachable = {each.id for each in players if each.name}
        due = {
            topic.topic: [
                each
                for each in topic.notices
                if each.player in reachable and not await self._is_blocked(each)
            ]
            for topic in topics
        }
        told: set[str] = set()
        async with self._database.transaction() as transaction:
            for topic in sorted(topics, key=lambda each: each.topic):
                if await transaction.rows(_IS_NEWS, topic.topic, topic.version, topic.at):
                    told |= await _bring_up_to_date(transaction, topic, due[topic.topic])
        for player in told:
            await announce(self._bus, player, "inbox")
        return Nothing()

    async def prune(self) -> None:
        oldest = wall_time_before(NOTICE)
        await self._database.prune("notices", "at < %s AND kind <> ALL(%s)", oldest, _KEPT_FOR_GOOD)
        await self._database.prune("topics", "at < %s", oldest)
        await self._database.prune("seen_endings", "at < now() - %s", SEEN_ENDING)

    async def _is_blocked(self, notice: DueNotice) -> bool:
        if not notice_kinds()[notice.kind].obeys_blocks:
            return False
        blocked = await BLOCKS.ask(self._bus, notice.player)
        return any(each.id in notice.others for each in blocked.players)


async def _bring_up_to_date(transaction: Transaction, topic: TopicNotices, due: list[DueNotice]) -> set[str]:
    """Returns whose inbox changed."""
    missing = {(each.player, each.kind, each.turn): each for each in due}
    changed = set()
    for key, player, kind, turn in await transaction.rows(
        "SELECT id, player, kind, turn FROM notices WHERE topic = %s", topic.topic
    ):
        if not missing.pop((player, kind, turn), None):
            await transaction.rows("DELETE FROM notices WHERE id = %s", key)
            changed.add(player)
    is_pushed = topic.at > wall_time_before(_PUSHED_WITHIN)
    for each in missing.values():
        row = asdict(each) | {"topic": topic.topic, "at": topic.at, "is_pushed": is_pushed}
        if each.kind == ENDED.name and await transaction.rows(_SEEN, each.player, each.subject, SEEN_ENDING):
            row["is_read"] = True
        if await transaction.rows(_DELIVER, **row):
            changed.add(each.player)
            NOTICES.labels(each.kind).inc()
    return changed
