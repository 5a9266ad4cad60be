"""The socket behind the bell, the strip of live tables and the front page's lists."""

import asyncio
from contextlib import suppress

from aiohttp import web
from msgspec import json

from kahvehane.api.frames import InboxChanged, LiveTables, NewsFrame, TablesChanged
from kahvehane.ids import TableId
from kahvehane.messages.notify import INBOX
from kahvehane.messages.projections import TABLES_OF, TablesOf
from kahvehane.runtime.outage import persistently
from kahvehane_gateway.sockets.doorman import Caller, Doorman
from kahvehane_gateway.sockets.entrance import new_socket
from kahvehane_gateway.visit import Visit

_AT_MOST_EVERY = 0.25


class NewsSockets:
    def __init__(self, doorman: Doorman) -> None:
        self._doorman = doorman

    async def open(self, request: web.Request) -> web.WebSocketResponse:
        visit = await Visit.identified(request)
        # A flag for each topic and no queue, so a client that stops reading costs nothing.
        wanted = {
            "inbox": visit.visitor,
            "live_tables": visit.visitor and "live_tables" in request.query,
            "open_tables": "open_tables" in request.query,
        }
        changed = {topic: asyncio.Event() for topic in wanted if wanted[topic]}

        def hear(topic: str) -> None:
            if topic in changed:
                changed[topic].set()

        with (
            new_socket(request) as socket,
            visit.house.sockets.counted(visit.socket_use()),
            self._doorman.admitted(Caller(visit, socket, hear)),
            suppress(ConnectionError),
        ):
            await socket.prepare(request)
            tellers = [asyncio.create_task(_keep_telling(visit, socket, *each)) for each in changed.items()]
            try:
                await socket.receive()  # there is nothing for a client to say
            finally:
                for teller in tellers:
                    teller.cancel()
        return socket


async def _keep_telling(
    visit: Visit, socket: web.WebSocketResponse, topic: str, changed: asyncio.Event
) -> None:
    with suppress(ConnectionError):
        while True:
            changed.clear()
            frame = await persistently(lambda: _frame_about(visit, topic))
            await socket.send_str(json.encode(frame).decode())
            await asyncio.sleep(_AT_MOST_EVERY)
            await changed.wait()


async def _frame_about(visit: Visit, topic: str) -> NewsFrame:
    if topic == "inbox":
        return InboxChanged((await visit.ask(INBOX, visit.me.id)).unread)
    if topic == "live_tables":
        mine = (await visit.ask(TABLES_OF, TablesOf(visit.me.id))).tables
        live = [each for each in mine if TableId.parse(each.table).kind == "live" and not each.outcome]
        return LiveTables([each for each in live if each.my_turn or each.begun])
    return TablesChanged()
