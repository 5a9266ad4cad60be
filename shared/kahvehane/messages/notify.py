from kahvehane.api import Nothing
from kahvehane.api.inbox import Inbox, Notice, PushAddress, PushKey, PushSubscription, Reading, Wanted
from kahvehane.calls import Call
from kahvehane.messages import By

INBOX = Call("notify.inbox", str, Inbox)
ALL_NOTICES = Call("notify.all_notices", By[int], list[Notice])
"""The next few, from this offset."""
MARK_READ = Call("notify.mark_read", By[Reading], Nothing)
WANTED = Call("notify.wanted", str, Wanted)
WANT = Call("notify.want", By[Wanted], Wanted)
FORGET = Call("notify.forget", str, Nothing)

PUSH_KEY = Call("notify.push_key", Nothing, PushKey)
SUBSCRIPTIONS = Call("notify.subscriptions", str, list[PushAddress])
SUBSCRIBE = Call("notify.subscribe", By[PushSubscription], Nothing)
UNSUBSCRIBE = Call("notify.unsubscribe", By[PushAddress], Nothing)
UNSUBSCRIBE_ALL = Call("notify.unsubscribe_all", str, Nothing)
