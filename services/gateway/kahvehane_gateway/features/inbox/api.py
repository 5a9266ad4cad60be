"""A player's notifications. No route takes a player's id, so none can reach another's."""

from typing import Any

from kahvehane.contracts import Nothing
from kahvehane.contracts.inbox import (
    INBOX,
    MARK_READ,
    NOTICES_OF_KINDS,
    NOTIFICATION_SETTINGS,
    PUSH_KEY,
    SET_NOTIFICATION_SETTINGS,
    SUBSCRIBE,
    SUBSCRIPTIONS,
    UNSUBSCRIBE,
    Inbox,
    PushAddress,
    PushKey,
    PushSubscription,
    Reading,
    Wanted,
    notice_kinds,
)
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

api = Endpoints("inbox")


@api("GET", "/me/inbox")
async def inbox(context: RequestContext) -> Inbox:
    """100 of your notices, the unread first."""
    return await context.ask(INBOX, context.me.id)


@api("POST", "/me/inbox/read")
async def mark_read(context: RequestContext, body: Reading) -> Nothing:
    """Mark as read the `notices` with these ids, the ending of one `table`, or with neither, everything."""
    return await context.ask_as_player(MARK_READ, body)


@api("GET", "/me/notifications")
async def wanted(context: RequestContext) -> Wanted:
    """Which kinds of notification you get."""
    return await context.ask(NOTIFICATION_SETTINGS, context.me.id)


@api("PUT", "/me/notifications")
async def want(context: RequestContext, body: Wanted) -> Wanted:
    """Choose which kinds of notification you get. A kind that is left out is on."""
    return await context.ask_as_player(SET_NOTIFICATION_SETTINGS, body)


@api("GET", "/push-key")
async def push_key(context: RequestContext) -> PushKey:
    """The `applicationServerKey` to subscribe with."""
    return await context.ask(PUSH_KEY, Nothing())


@api("PUT", "/me/push")
async def subscribe(context: RequestContext, body: PushSubscription) -> Nothing:
    """Send Web Push to this browser's subscription."""
    return await context.ask_as_player(SUBSCRIBE, body)


@api("DELETE", "/me/push")
async def unsubscribe(context: RequestContext, body: PushAddress) -> Nothing:
    """Stop sending Web Push to a subscription."""
    return await context.ask_as_player(UNSUBSCRIBE, body)


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    return {
        "notifications": await wanted(context),
        "push_subscriptions": await context.ask(SUBSCRIPTIONS, context.me.id),
        "inbox": await context.ask_as_player(NOTICES_OF_KINDS, list(notice_kinds())),
    }
