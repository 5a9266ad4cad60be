"""Deleting the lobby's rows when their lifetimes are over."""

from kahvehane.config import lifetimes
from kahvehane.contracts.inbox import FORGET
from kahvehane.contracts.reviews import FORGET_COACHING
from kahvehane.contracts.table_lists import EVER_SEATED
from kahvehane.log.playtime import wall_time
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database
from kahvehane.table.timing import milliseconds

_GUESTS_AT_ONCE = 200

# A guest whom a report, an act or a request for a table names is kept for as long as that is.
# One who was erased keeps the emptied row, by which backups list them.
_IS_IDLE_GUEST = """
    registered_at IS NULL AND name <> '' AND NOT has_played AND created_at < now() - %s
    AND NOT EXISTS (SELECT FROM sessions WHERE player = id AND used_at >= now() - %s)
    AND NOT EXISTS (SELECT FROM reports WHERE id IN (reporter, accused))
    AND NOT EXISTS (SELECT FROM acts WHERE player = id)
    AND NOT EXISTS (SELECT FROM act_notices WHERE player = id)
    AND NOT EXISTS (SELECT FROM hosted WHERE host = id AND waiting)
"""
_IDLE_FOR = (lifetimes.IDLE_GUEST, lifetimes.IDLE_GUEST)


async def prune(database: Database, bus: Bus) -> None:
    await database.prune("sessions", "label IS NULL AND used_at < now() - %s", lifetimes.IDLE_SESSION)
    await database.prune("guesses", "at < now() - %s", lifetimes.WRONG_GUESS)
    await database.prune("answers", "at < now() - %s", lifetimes.SAVED_ANSWER)
    await database.prune("seeks", "seen_at < now() - %s", lifetimes.ABANDONED_SEEK)
    await database.prune("live_tables", "ended_at < now() - %s", lifetimes.ENDED_TABLE)
    oldest_event = wall_time() - milliseconds(lifetimes.SOCKET_EVENT.total_seconds())
    await database.prune("socket_events", "at < %s", oldest_event)
    await database.prune("gateways", "seen_at < now() - %s", lifetimes.SOCKET_EVENT)
    await database.prune("invitations", "expires_at < %s", wall_time())
    spent = "(NOT waiting OR seats IS NULL) AND created_at < now() - %s"
    await database.prune("hosted", spent, lifetimes.TABLE_REQUEST)
    idle = f"SELECT id FROM players WHERE {_IS_IDLE_GUEST} LIMIT %s"
    while found := await database.rows(idle, *_IDLE_FOR, _GUESTS_AT_ONCE):
        await _prune_guests(database, bus, [guest for (guest,) in found])


async def _prune_guests(database: Database, bus: Bus, guests: list[str]) -> None:
    seated = await EVER_SEATED.ask(bus, guests)
    await database.rows("UPDATE players SET has_played = true WHERE id = ANY(%s)", seated)
    async with database.transaction() as transaction:
        # Locked first, and judged again, since one of them may be coming back just now.
        await transaction.rows("SELECT FROM players WHERE id = ANY(%s) ORDER BY id FOR UPDATE", guests)
        await transaction.rows("SELECT FROM sessions WHERE player = ANY(%s) FOR UPDATE", guests)
        still_idle = f"SELECT id FROM players WHERE id = ANY(%s) AND {_IS_IDLE_GUEST}"
        gone = [guest for (guest,) in await transaction.rows(still_idle, guests, *_IDLE_FOR)]
        await transaction.write(
            ("DELETE FROM blocks WHERE player = ANY(%s) OR blocked = ANY(%s)", [(gone, gone)]),
            ("DELETE FROM sessions WHERE player = ANY(%s)", [(gone,)]),
            ("DELETE FROM players WHERE id = ANY(%s)", [(gone,)]),
        )
    for guest in gone:
        await FORGET.ask(bus, guest)
        await FORGET_COACHING.ask(bus, guest)
