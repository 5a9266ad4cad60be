"""Calls that the notify service answers."""

from kahvehane.api import Nothing
from kahvehane.api.inbox import Inbox, Notice, PushAddress, PushKey, PushSubscription, Reading, Wanted
from kahvehane.calls import Call
from kahvehane.messages import PlayerRequest

INBOX = Call("notify.inbox", str, Inbox, callers=["gateway"])
ALL_NOTICES = Call("notify.all_notices", PlayerRequest[int], list[Notice], callers=["gateway"])
"""The next few, from this offset."""
MARK_READ = Call("notify.mark_read", PlayerRequest[Reading], Nothing, callers=["gateway"])
NOTIFICATION_SETTINGS = Call("notify.settings", str, Wanted, callers=["gateway"])
SET_NOTIFICATION_SETTINGS = Call("notify.set_settings", PlayerRequest[Wanted], Wanted, callers=["gateway"])
FORGET = Call("notify.forget", str, Nothing, callers=["lobby"])

PUSH_KEY = Call("notify.push_key", Nothing, PushKey, callers=["gateway"])
SUBSCRIPTIONS = Call("notify.subscriptions", str, list[PushAddress], callers=["gateway"])
SUBSCRIBE = Call("notify.subscribe", PlayerRequest[PushSubscription], Nothing, callers=["gateway"])
UNSUBSCRIBE = Call("notify.unsubscribe", PlayerRequest[PushAddress], Nothing, callers=["gateway"])
UNSUBSCRIBE_ALL = Call("notify.unsubscribe_all", str, Nothing, callers=["gateway"])
