"""Keeping each inbox in step with the log."""

from collections.abc import Sequence
from typing import get_args

from prometheus_client import Counter

from kahvehane.config.lifetimes import NOTICE, SEEN_ENDING
from kahvehane.contracts.accounts import PLAYERS
from kahvehane.contracts.inbox import Kind
from kahvehane.log.commit import Commit
from kahvehane.log.consumer import Delivery, latest
from kahvehane.log.playtime import wall_time
from kahvehane.log.snapshot import read_table
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.news import announce
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.events import (
    Ended,
    Filled,
    Opened,
    RematchOffered,
    Revealed,
    RoundBegan,
    Seated,
    Uninvited,
)
from kahvehane.table.ids import TableId
from kahvehane.table.state import Table
from kahvehane.table.timing import milliseconds
from kahvehane.telemetry.metrics import registry_of
from kahvehane_notify.due_notices import due_notices, others_at

_IS_NEWS = """
    INSERT INTO heard VALUES (%s, %s, %s)
    ON CONFLICT (table_id) DO UPDATE SET version = excluded.version, at = excluded.at
    WHERE excluded.version > heard.version RETURNING version
"""
_SEEN = "SELECT 1 FROM seen_endings WHERE player = %s AND table_id = %s AND at > now() - %s"
# The pause lets a player who is at the table read it first.
_DELIVER = """
    WITH delivered AS (
        INSERT INTO notices (table_id, player, kind, turn, verdict, reason, others, at, read)
        SELECT %s, %s, %s, %s, %s, %s, %s::text[], %s, %s
        WHERE NOT EXISTS (SELECT FROM unwanted WHERE player = %s AND kind = %s)
        RETURNING id, player
    ), queued AS (
        INSERT INTO outbox SELECT id, endpoint, now() + interval '2 seconds'
        FROM delivered JOIN subscriptions USING (player) FOR KEY SHARE OF subscriptions
    ) SELECT player FROM delivered
"""


NOTICES = Counter(
    "kahvehane_notices_total", "Notices put in an inbox", ["kind"], registry=registry_of("notify")
)
for _kind in get_args(Kind):
    NOTICES.labels(_kind)


class NoticeWriter:
    """A consumer that adds and withdraws notices."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus

    async def follow(self, batch: Sequence[Delivery]) -> None:
        oldest = _oldest_kept()  # or a catch-up would bring back what has been pruned
        commits = latest(
            each.commit for each in batch if each.commit.at >= oldest and _may_cause_notices(each)
        )
        tables = [(commit, table) for commit in commits if _can_have_notices(table := read_table(commit))]
        if not tables:
            return
        addressed = {each.player for _, table in tables for each in due_notices(table)}
        erased = {each.id for each in await PLAYERS.ask(self._bus, list(addressed)) if not each.name}
        told: set[str] = set()
        async with self._database.transaction() as transaction:
            for commit, table in tables:
                if await transaction.rows(_IS_NEWS, commit.table, commit.version, commit.at):
                    told |= await _bring_up_to_date(transaction, commit, table, erased)
        for player in told:
            await announce(self._bus, player, "inbox")

    async def prune(self) -> None:
        await self._database.prune("notices", "at < %s", _oldest_kept())
        await self._database.prune("heard", "at < %s", _oldest_kept())
        await self._database.prune("seen_endings", "at < now() - %s", SEEN_ENDING)


def _oldest_kept() -> int:
    return wall_time() - milliseconds(NOTICE.total_seconds())


def _may_cause_notices(delivery: Delivery) -> bool:
    """Without opening the snapshot, which most commits do not deserve."""
    commit, events = delivery
    if TableId.parse(commit.table).kind == "correspondence":
        return not events or any(not isinstance(event, Revealed | RematchOffered) for event in events)
    is_news = any(isinstance(event, Opened | Seated | Uninvited | Filled | Ended) for event in events)
    return is_news or RoundBegan(1) in events


def _can_have_notices(table: Table) -> bool:
    setup = table.setup
    return setup.correspondence or setup.challenge or bool(setup.tournament) or any(due_notices(table))


async def _bring_up_to_date(
    transaction: Transaction, commit: Commit, table: Table, erased: set[str]
) -> set[str]:
    """Returns whose inbox changed."""
    due = {each[:3]: each for each in due_notices(table) if each.player not in erased}
    changed = set()
    for key, player, kind, turn in await transaction.rows(
        "SELECT id, player, kind, turn FROM notices WHERE table_id = %s", table.id
    ):
        if not due.pop((player, kind, turn), None):
            await transaction.rows("DELETE FROM notices WHERE id = %s", key)
            changed.add(player)
    for each in due.values():
        is_seen = each.kind == "ended" and bool(
            await transaction.rows(_SEEN, each.player, table.id, SEEN_ENDING)
        )
        others = others_at(table, each.player)
        if await transaction.rows(
            _DELIVER, table.id, *each, others, commit.at, is_seen, each.player, each.kind
        ):
            changed.add(each.player)
            NOTICES.labels(each.kind).inc()
    return changed
