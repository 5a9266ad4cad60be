"""Closing a player's waiting tables for them."""

from contextlib import suppress
from typing import NamedTuple

from msgspec import Raw, json

from kahvehane.contracts.referee import REFEREE_TIMEOUT, CommandRequest, referee_at
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.table.commands import Cancel

# A table that is opening has no state yet.
_WAITING = """
    SELECT table_id AS "table", host, table_states.invited
    FROM table_states JOIN table_requests USING (table_id)
    WHERE is_waiting AND (host = %(player)s OR %(player)s = ANY(table_states.invited))
    UNION ALL
    SELECT table_id, host, invited FROM table_requests
    WHERE (host = %(player)s OR %(player)s = ANY(invited)) AND created_at > now() - interval '1 hour'
      AND NOT EXISTS (SELECT FROM table_states WHERE table_id = table_requests.table_id)
"""


class WaitingTable(NamedTuple):
    table: str
    host: str
    invited: list[str]


async def waiting_tables_of(database: Database, player: str) -> list[WaitingTable]:
    """Those that they host, or that keep a seat for them."""
    return await database.objects(WaitingTable, _WAITING, player=player)


async def withdraw_tables(database: Database, bus: Bus, host: str, inviting: str) -> None:
    for each in await waiting_tables_of(database, host):
        if each.host == host and inviting in each.invited:
            await withdraw_table(bus, each.table, host)


async def withdraw_table(bus: Bus, table: str, host: str) -> None:
    with suppress(Refused):  # it has just begun, or ended
        request = CommandRequest(table, host, "withdrawn", Raw(json.encode(Cancel())))
        await referee_at(table).command.ask(bus, request, REFEREE_TIMEOUT)
