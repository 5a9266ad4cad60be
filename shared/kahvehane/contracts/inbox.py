"""Notices, and Web Push."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kahvehane.contracts import Nothing, PlayerRequest
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.table.events import Reason
from kahvehane.table.placings import Verdict

Kind = Literal["turn", "reminder", "ended", "challenge"]
Base64 = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_=-]+(?!\n)$")]


class Notice(Struct, frozen=True):
    kind: Kind
    table: str
    others: list[str]
    """The other people at the table."""
    verdict: Verdict | None
    at: int
    read: bool
    reason: Reason | None = None
    """Why the table ended."""


class Inbox(Struct, frozen=True):
    unread: int
    notices: list[Notice]


class Reading(Struct, frozen=True, forbid_unknown_fields=True):
    table: str | None = None
    """Only that this table has ended. Without it, everything."""


class Wanted(Struct, frozen=True, forbid_unknown_fields=True):
    turn: bool = True
    reminder: bool = True
    ended: bool = True
    challenge: bool = True


class PushKeys(Struct, frozen=True):
    p256dh: Base64
    auth: Base64


class PushAddress(Struct, frozen=True):
    endpoint: Annotated[str, Meta(pattern=r"^[!-~]+(?!\n)$", max_length=2000)]


class PushSubscription(PushAddress, frozen=True):
    """As a browser's `PushSubscription.toJSON()` gives it."""

    keys: PushKeys


class PushKey(Struct, frozen=True):
    key: str


INBOX = Call("notify.inbox", str, Inbox, callers=["gateway"])
ALL_NOTICES = Call("notify.all_notices", str, list[Notice], callers=["gateway"])
MARK_READ = Call("notify.mark_read", PlayerRequest[Reading], Nothing, callers=["gateway"])
NOTIFICATION_SETTINGS = Call("notify.settings", str, Wanted, callers=["gateway"])
SET_NOTIFICATION_SETTINGS = Call("notify.set_settings", PlayerRequest[Wanted], Wanted, callers=["gateway"])
FORGET = Call("notify.forget", str, Nothing, callers=["lobby"])

PUSH_KEY = Call("notify.push_key", Nothing, PushKey, callers=["gateway"])
SUBSCRIPTIONS = Call("notify.subscriptions", str, list[PushAddress], callers=["gateway"])
SUBSCRIBE = Call("notify.subscribe", PlayerRequest[PushSubscription], Nothing, callers=["gateway"])
UNSUBSCRIBE = Call("notify.unsubscribe", PlayerRequest[PushAddress], Nothing, callers=["gateway"])
UNSUBSCRIBE_ALL = Call("notify.unsubscribe_all", str, Nothing, callers=["gateway"])

UNKNOWN_PUSH_SERVICE = RefusalKind(
    "unknown_push_service", 400, "this site does not send to that push service"
)
