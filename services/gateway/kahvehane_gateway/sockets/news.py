"""The socket behind the bell and the front page's lists."""

import asyncio
from contextlib import suppress

from aiohttp import web
from msgspec import json

from kahvehane.api.frames import InboxChanged, TablesChanged
from kahvehane.messages.notify import INBOX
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
        wanted = {"inbox": visit.visitor, "open_tables": "open_tables" in request.query}
        changed = {topic: asyncio.Event() for topic in wanted if wanted[topic]}

        def hear(topic: str) -> None:
            if topic in changed:
                changed[topic].set()

        with (
            new_socket(request) as socket,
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
            frame: InboxChanged | TablesChanged = TablesChanged()
            if topic == "inbox":
                frame = InboxChanged((await persistently(lambda: visit.ask(INBOX, visit.me.id))).unread)
            await socket.send_str(json.encode(frame).decode())
            await asyncio.sleep(_AT_MOST_EVERY)
            await changed.wait()
