"""A player's notifications. No route takes a player's id, so none can reach another's."""

from kahvehane.api import Nothing
from kahvehane.api.inbox import Inbox, PushAddress, PushKey, PushSubscription, Reading, Wanted
from kahvehane.messages import notify
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.visit import Visit

api = Endpoints()


@api("GET", "/me/inbox")
async def inbox(visit: Visit) -> Inbox:
    return await visit.ask(notify.INBOX, visit.me.id)


@api("POST", "/me/inbox/read")
async def mark_read(visit: Visit, wish: Reading) -> Nothing:
    return await visit.wish(notify.MARK_READ, wish)


@api("GET", "/me/notifications")
async def wanted(visit: Visit) -> Wanted:
    """Which kinds of notification you get."""
    return await visit.ask(notify.WANTED, visit.me.id)


@api("PUT", "/me/notifications")
async def want(visit: Visit, wish: Wanted) -> Wanted:
    """Choose which kinds of notification you get."""
    return await visit.wish(notify.WANT, wish)


@api("GET", "/push-key")
async def push_key(visit: Visit) -> PushKey:
    """The `applicationServerKey` to subscribe with."""
    return await visit.ask(notify.PUSH_KEY, Nothing())


@api("PUT", "/me/push")
async def subscribe(visit: Visit, wish: PushSubscription) -> Nothing:
    """Send Web Push to this browser's subscription."""
    return await visit.wish(notify.SUBSCRIBE, wish)


@api("DELETE", "/me/push")
async def unsubscribe(visit: Visit, wish: PushAddress) -> Nothing:
    """Stop sending Web Push to a subscription."""
    return await visit.wish(notify.UNSUBSCRIBE, wish)
