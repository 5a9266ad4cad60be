from datetime import timedelta
from typing import NamedTuple

from kahvehane.config import lifetimes
from kahvehane.config.settings import Settings
from kahvehane.contracts.inbox import DueNotice
from kahvehane.contracts.tables import VisitRequest
from kahvehane.runtime.database import Database, Queries, Transaction
from kahvehane.runtime.outbox import queue_notices, told_again, withdraw_notices
from kahvehane_lobby.feature import Feature

CALL_EVERY = timedelta(minutes=2)

# A call is noted like a visit to the place "called/…", which lasts until the next may be made.
_MAY_CALL = """
    INSERT INTO visits SELECT 'called/' || %s, unnest(%s::text[]), now() + %s
    ON CONFLICT (place, player) DO UPDATE SET until = excluded.until WHERE visits.until < now()
    RETURNING player
"""
_FORGET_CALLS = "DELETE FROM visits WHERE place = ANY(%s) RETURNING place || '/' || player"
_VISIT = """
    WITH before AS (SELECT FROM visits WHERE place = %(place)s AND player = %(player)s AND until > now())
    INSERT INTO visits VALUES (%(place)s, %(player)s, now() + %(seconds)s * interval '1 second')
    ON CONFLICT (place, player) DO UPDATE
    SET until = excluded.until, since = CASE WHEN visits.until > now() THEN visits.since ELSE now() END
    RETURNING EXISTS (TABLE before), extract(epoch FROM now() - since)::float
"""
_BELIEVED_FOR = 12


class NotedVisit(NamedTuple):
    has_come_or_gone: bool
    is_new: bool
    """It stays so for longer than a visitor who has vanished is believed to be there."""


async def note_visit(database: Database, visit: VisitRequest) -> NotedVisit:
    seconds = _BELIEVED_FOR if visit.here else 0
    [(was_here, age)] = await database.rows(_VISIT, place=visit.place, player=visit.player, seconds=seconds)
    return NotedVisit(was_here != visit.here, visit.here and age < 2 * _BELIEVED_FOR)


async def visitors_of(source: Queries, place: str) -> dict[str, bool]:
    """Each who has been there, with whether they are now. A program need never say either."""
    return dict(await source.rows("SELECT player, until > now() FROM visits WHERE place = %s", place))


async def send_calls(
    database: Database, place: str, calls: list[DueNotice], every: timedelta = CALL_EVERY
) -> None:
    """Whoever has been called to this place lately is not called again."""
    async with database.transaction() as transaction:
        due = await transaction.column(_MAY_CALL, place, sorted(each.player for each in calls), every)
        for call in calls:
            if call.player in due:
                await transaction.write(queue_notices(f"called/{place}/{call.player}", [told_again(call)]))


async def withdraw_calls(database: Database, places: list[str]) -> None:
    async with database.transaction() as transaction:
        topics = await transaction.column(_FORGET_CALLS, [f"called/{each}" for each in places])
        await transaction.write(withdraw_notices(*topics))


async def erase(transaction: Transaction, player: str) -> None:
    await transaction.rows("DELETE FROM visits WHERE player = %s", player)


async def prune(database: Database, _settings: Settings) -> None:
    await database.prune("visits", "until < now() - %s", lifetimes.VISIT)


FEATURE = Feature(erase=erase, prune=prune)
