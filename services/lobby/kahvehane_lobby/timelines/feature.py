from msgspec import json

from kahvehane.config import lifetimes
from kahvehane.config.settings import Settings
from kahvehane.contracts import Nothing
from kahvehane.contracts.timelines import (
    REPORT_SOCKETS,
    SOCKET_ENDS,
    SOCKET_EVENTS,
    SocketEvent,
    SocketReport,
)
from kahvehane.log.playtime import wall_time_before
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import Feature, list_of

SHOWN = 2000

_NOTE = """
    WITH alive AS (INSERT INTO gateways VALUES (%s, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now())
    INSERT INTO socket_events
    SELECT noted->>0, noted->>1, noted->>2, (noted->>3)::bigint, noted->>4, noted->>5, %s,
        (noted->>6)::integer
    FROM json_array_elements(%s::json) AS noted ON CONFLICT DO NOTHING
"""
# With each event comes the last sign of life of its gateway, if that has since fallen silent.
_AT_TABLE = """
    SELECT table_id, player, socket, at, kind, code, delay_ms, (1000 * extract(epoch FROM seen_at))::bigint
    FROM socket_events LEFT JOIN gateways ON id = gateway AND seen_at < now() - interval '15 seconds'
    WHERE table_id = %s ORDER BY at DESC, kind = 'connected', kind = 'refused' LIMIT %s
"""


class SocketEvents:
    """Handlers for storing and reading socket events."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(REPORT_SOCKETS)
    async def note(self, call: SocketReport) -> Nothing:
        await self._database.rows(_NOTE, call.gateway, call.gateway, json.encode(call.events).decode())
        return Nothing()

    @handles(SOCKET_EVENTS)
    async def at_table(self, table: str) -> list[SocketEvent]:
        events = []
        cut_off = {}
        for *columns, silent_since in reversed(await self._database.rows(_AT_TABLE, table, SHOWN)):
            event = SocketEvent(*columns)
            events.append(event)
            if event.kind == "connected" and silent_since:
                at = max(event.at, silent_since)
                cut_off[event.socket] = SocketEvent(table, event.player, event.socket, at, "gateway_stopped")
        ended = {event.socket for event in events if event.kind in SOCKET_ENDS}
        return events + [event for socket, event in cut_off.items() if socket not in ended]


async def serve(service: Service, database: Database) -> None:
    await service.serve_all(SocketEvents(database))


async def erase(transaction: Transaction, player: str) -> None:
    await transaction.rows("DELETE FROM socket_events WHERE player = %s", player)


async def prune(database: Database, _settings: Settings) -> None:
    await database.prune("socket_events", "at < %s", wall_time_before(lifetimes.SOCKET_EVENT))
    await database.prune("gateways", "seen_at < now() - %s", lifetimes.SOCKET_EVENT)


_LATEST = """
    SELECT table_id AS "table", at, kind, code, delay_ms FROM socket_events WHERE player = id ORDER BY at DESC
"""
FEATURE = Feature(serve, {"latest_connections": list_of(f"{_LATEST} LIMIT 2000")}, erase, prune=prune)
