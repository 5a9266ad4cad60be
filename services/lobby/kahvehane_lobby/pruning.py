"""Deleting the lobby's rows when their lifetimes are over, and guests who never played."""

from kahvehane.config import lifetimes
from kahvehane.config.settings import Settings
from kahvehane.contracts.table_lists import EVER_SEATED
from kahvehane.messaging.bus import Bus
from kahvehane.runtime.database import Database
from kahvehane.runtime.jobs import run_for_each
from kahvehane_lobby.erasure import erase_in_services, erase_rows
from kahvehane_lobby.feature import features

_GUESTS_AT_ONCE = 50

# One who was erased keeps the emptied row, by which backups list them.
_IDLE_GUESTS = """
    SELECT id FROM players
    WHERE registered_at IS NULL AND name <> '' AND NOT has_played AND created_at < now() - %(idle)s
      AND NOT EXISTS (SELECT FROM sessions WHERE player = id AND used_at >= now() - %(idle)s)
"""


async def prune(database: Database, bus: Bus, settings: Settings) -> None:
    await run_for_each(lambda feature: feature.prune(database, settings), features())
    query = _IDLE_GUESTS + "".join(f" AND NOT ({each.keeps_guest})" for each in features())
    while guests := await database.column(
        f"{query} LIMIT %(most)s", idle=lifetimes.IDLE_GUEST, most=_GUESTS_AT_ONCE
    ):
        seated = await EVER_SEATED.ask(bus, guests)
        await database.rows("UPDATE players SET has_played = true WHERE id = ANY(%s)", seated)
        for guest in guests:
            await _delete_if_idle(database, bus, query, guest)


async def _delete_if_idle(database: Database, bus: Bus, query: str, guest: str) -> None:
    """They are locked first, and judged again, since they may be coming back just now."""
    async with database.transaction() as transaction:
        await transaction.rows("SELECT FROM players WHERE id = %s FOR UPDATE", guest)
        await transaction.rows("SELECT FROM sessions WHERE player = %s FOR UPDATE", guest)
        if not await transaction.rows(f"{query} AND id = %(guest)s", idle=lifetimes.IDLE_GUEST, guest=guest):
            return
        await erase_in_services(bus, guest)  # first, because nothing would try it again
        await erase_rows(transaction, guest)
        await transaction.rows("DELETE FROM players WHERE id = %s", guest)
