"""The news socket. It updates the unread count, the strip of live tables, and the lists on a page."""

import asyncio
from contextlib import closing, suppress
from datetime import timedelta
from functools import partial

from aiohttp import web
from msgspec import json

from kahvehane.api.frames import (
    CommunityChanged,
    InboxChanged,
    LiveTables,
    ModerationChanged,
    NewsFrame,
    TablesChanged,
    UnendedTables,
    UrgentNotice,
)
from kahvehane.contracts.inbox import INBOX, Notice, notice_kinds
from kahvehane.contracts.table_lists import TABLES_OF, TablesQuery, unended_tables
from kahvehane.log.playtime import wall_time_before
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.jobs import run_job
from kahvehane.table.ids import TableId
from kahvehane_gateway.features.inbox.wording import worded
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.sockets.friend_watch import FriendWatch
from kahvehane_gateway.sockets.registry import OpenSocket, SocketRegistry
from kahvehane_gateway.sockets.table_sockets import new_socket

_AT_MOST_EVERY = 0.25
_URGENT_FOR = timedelta(hours=1)


class NewsSockets:
    """The handler of /api/news."""

    def __init__(self, registry: SocketRegistry) -> None:
        self._registry = registry

    async def open(self, request: web.Request) -> web.WebSocketResponse:
        context = await RequestContext.identified(request)
        # A flag for each topic and no queue, so a client that stops reading costs nothing.
        wanted = {
            "inbox": context.visitor,
            "live_tables": context.visitor and "live_tables" in request.query,
            "my_tables": context.visitor and "my_tables" in request.query,
            "moderation": context.visitor and "moderation" in request.query,
            "open_tables": "open_tables" in request.query,
            "friends": context.visitor and "friends" in request.query,
            "community": context.visitor and "community" in request.query,
        }
        changed = {topic: asyncio.Event() for topic in wanted if wanted[topic]}
        friends = FriendWatch(context, lambda: hear("friends"))

        def hear(topic: str) -> None:
            if topic == "friendships":
                friends.friends_changed()
            elif topic in changed:
                changed[topic].set()
            if topic == "live_tables":
                hear("my_tables")
            if topic == "inbox":
                hear("moderation")

        with (
            new_socket(request) as socket,
            context.app.sockets.counted(context.socket_use()),
            self._registry.registered(OpenSocket(context, socket, hear)),
            closing(friends),
            suppress(ConnectionError),
        ):
            await socket.prepare(request)
            tasks = [
                asyncio.create_task(run_job(partial(_keep_sending, context, friends, socket, *each)))
                for each in changed.items()
            ]
            try:
                await socket.receive()  # there is nothing for a client to say
            finally:
                for task in tasks:
                    task.cancel()
        return socket


async def _keep_sending(
    context: RequestContext,
    friends: FriendWatch,
    socket: web.WebSocketResponse,
    topic: str,
    changed: asyncio.Event,
) -> None:
    with suppress(ConnectionError):
        while True:
            changed.clear()
            frame = await retry_on_outage(lambda: _frame_about(context, friends, topic))
            await socket.send_str(json.encode(frame).decode())
            await asyncio.sleep(_AT_MOST_EVERY)
            await changed.wait()


async def _frame_about(context: RequestContext, friends: FriendWatch, topic: str) -> NewsFrame:
    if topic == "friends":
        return await friends.frame()
    if topic == "community":
        return CommunityChanged()
    if topic == "inbox":
        inbox = await context.ask(INBOX, context.me.id)
        urgent = await worded(context, list(filter(_is_urgent, inbox.notices)))
        return InboxChanged(
            inbox.unread,
            [
                UrgentNotice(each.notice.id, each.sentence.striptags(), each.address, each.answer)
                for each in urgent
            ],
        )
    if topic == "moderation":
        unread = [each for each in (await context.ask(INBOX, context.me.id)).notices if not each.read]
        return ModerationChanged(sum(notice_kinds()[each.kind].subject == "act" for each in unread))
    if topic == "my_tables":
        return UnendedTables(await unended_tables(context.ask, context.me.id))
    if topic == "live_tables":
        mine = (await context.ask(TABLES_OF, TablesQuery(context.me.id))).tables
        live = [each for each in mine if TableId.parse(each.table).kind == "live" and not each.outcome]
        return LiveTables([each for each in live if each.my_turn or each.begun])
    return TablesChanged()


def _is_urgent(notice: Notice) -> bool:
    return (
        notice_kinds()[notice.kind].is_urgent
        and not notice.read
        and notice.at > wall_time_before(_URGENT_FOR)
    )
