"""Closing a player's waiting tables for them."""

from contextlib import suppress

from msgspec import Raw, json

from kahvehane.contracts.referee import CommandRequest
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.runtime.database import Database
from kahvehane.table.commands import Cancel
from kahvehane_lobby.tables.setup import REFEREE_TIMEOUT, referee_at


async def withdraw_tables(database: Database, bus: Bus, host: str, inviting: str) -> None:
    """Those that keep a seat for `inviting`."""
    query = "SELECT table_id FROM hosted WHERE host = %s AND waiting AND %s = ANY(invited)"
    for (table,) in await database.rows(query, host, inviting):
        await withdraw_table(bus, table, host)


async def withdraw_table(bus: Bus, table: str, host: str) -> None:
    with suppress(Refused):  # it has just begun, or ended
        request = CommandRequest(table, host, "withdrawn", Raw(json.encode(Cancel())))
        await referee_at(table).command.ask(bus, request, REFEREE_TIMEOUT)
