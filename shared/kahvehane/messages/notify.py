"""Calls that the notify service answers."""

from kahvehane.api import Nothing
from kahvehane.api.inbox import Inbox, Notice, PushAddress, PushKey, PushSubscription, Reading, Wanted
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest

INBOX = Call("notify.inbox", str, Inbox)
ALL_NOTICES = Call("notify.all_notices", PlayerRequest[int], list[Notice])
"""The next few, from this offset."""
MARK_READ = Call("notify.mark_read", PlayerRequest[Reading], Nothing)
NOTIFICATION_SETTINGS = Call("notify.wanted", str, Wanted)
SET_NOTIFICATION_SETTINGS = Call("notify.want", PlayerRequest[Wanted], Wanted)
FORGET = Call("notify.forget", str, Nothing)

PUSH_KEY = Call("notify.push_key", Nothing, PushKey)
SUBSCRIPTIONS = Call("notify.subscriptions", str, list[PushAddress])
SUBSCRIBE = Call("notify.subscribe", PlayerRequest[PushSubscription], Nothing)
UNSUBSCRIBE = Call("notify.unsubscribe", PlayerRequest[PushAddress], Nothing)
UNSUBSCRIBE_ALL = Call("notify.unsubscribe_all", str, Nothing)
