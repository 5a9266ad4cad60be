"""Delivering the feed to the webhook, in order and at least once. The feed itself is the queue."""

from collections.abc import Awaitable, Callable
from datetime import timedelta

import structlog
from prometheus_client import Counter, Gauge

from kahvehane.contracts.portal import FEED_ENTRIES, FeedEntry
from kahvehane.runtime.database import Database
from kahvehane.runtime.service import Service
from kahvehane.telemetry.metrics import registry_of
from kahvehane_lobby.portal.subjects import Subjects

LOOK_EVERY = 1
ANSWER_WITHIN = 15
_LEASE = timedelta(seconds=ANSWER_WITHIN + 10)
_LONGEST_PAUSE = 300

FAILING = Gauge(
    "kahvehane_webhook_failing_seconds",
    "How long the webhook's receiver has been failing, or 0",
    registry=registry_of("lobby"),
)
POSTS = Counter(
    "kahvehane_webhook_posts_total", "Posts to the webhook", ["outcome"], registry=registry_of("lobby")
)

# Whoever starts the lobby may have put the address right, so the pause ends.
_SET = """
    INSERT INTO webhook DEFAULT VALUES ON CONFLICT (only_row) DO UPDATE
    SET is_set = true, due = CASE WHEN webhook.sender IS NULL THEN now() ELSE webhook.due END
"""
_STATE = """
    SELECT delivered, due <= now(), coalesce(extract(epoch FROM now() - failing_since), 0)::float FROM webhook
"""
_CLAIM = """
    UPDATE webhook SET sender = %(me)s, due = now() + %(lease)s
    WHERE delivered = %(delivered)s AND due <= now() RETURNING failures
"""
_DELIVERED = """
    UPDATE webhook
    SET delivered = %s, sender = NULL, due = now(), failures = 0, failing_since = NULL, cause = NULL
    WHERE sender = %s
"""
_FAILED = """
    UPDATE webhook SET sender = NULL, due = now() + %s, failures = failures + 1,
        failing_since = coalesce(failing_since, now()), cause = %s
    WHERE sender = %s
"""

Post = Callable[[FeedEntry], Awaitable[str | None]]
log = structlog.get_logger()


def pause_after(failures: int) -> timedelta:
    return timedelta(seconds=min(2**failures, _LONGEST_PAUSE))


class WebhookSender:
    """Every replica runs one. They take a lease for each post, so only one posts at a time."""

    def __init__(self, service: Service, database: Database, subjects: Subjects, post: Post) -> None:
        self._bus = service.bus
        self._replica = service.replica
        self._database = database
        self._subjects = subjects
        self._post = post

    async def note_as_set(self) -> None:
        await self._database.rows(_SET)

    async def deliver(self) -> None:
        """Until nothing is left, a post fails, or another replica takes over."""
        while True:
            [(delivered, is_due, failing_for)] = await self._database.rows(_STATE)
            FAILING.set(failing_for)
            if not (is_due and (entries := await FEED_ENTRIES.ask(self._bus, delivered))):
                return
            for entry in entries:
                if not await self._deliver_one(entry, delivered):
                    return
                delivered = entry.sequence

    async def _deliver_one(self, entry: FeedEntry, delivered: int) -> bool:
        [entry] = await self._subjects.added_to([entry])
        claimed = await self._database.column(_CLAIM, me=self._replica, lease=_LEASE, delivered=delivered)
        if not claimed:
            return False
        if cause := await self._post(entry):
            failures = claimed[0] + 1
            POSTS.labels("failed").inc()
            log.warning("the webhook failed", sequence=entry.sequence, tries=failures, cause=cause)
            await self._database.rows(_FAILED, pause_after(failures), cause, self._replica)
            return False
        POSTS.labels("delivered").inc()
        await self._database.rows(_DELIVERED, entry.sequence, self._replica)
        return True
