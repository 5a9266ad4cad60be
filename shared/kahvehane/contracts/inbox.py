"""The inbox, and Web Push. Each feature declares its own kinds of notice."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from kahvehane.contracts import Nothing, PlayerRequest, declared
from kahvehane.contracts.accounts import ErasureCall
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.table.events import Reason
from kahvehane.table.placings import Verdict

Base64 = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_=-]+(?!\n)$")]
Wanted = dict[str, bool]
"""By kind of notice."""


class DueNotice(Struct, frozen=True, omit_defaults=True):
    """What a service wants a player to be told. A topic has one for each player, kind and turn."""

    player: str
    kind: str
    subject: str
    turn: int = 0
    others: list[str] = []
    case: str = ""
    partner: str | None = None
    verdict: Verdict | None = None
    reason: Reason | None = None
    is_read: bool = False


class NoticeKind(Struct, frozen=True):
    """Its words are in the gateway, in the `notices.html` of its feature."""

    name: str
    subject: Literal["table", "room", "tournament", "club", "person", "act"]
    is_urgent: bool = False
    """It needs an answer now, so for an hour, until it is read, it is shown on whatever page is open."""
    is_optional: bool = True
    """Otherwise it cannot be turned off, and is kept for as long as the account."""
    obeys_blocks: bool = False
    """It is not delivered to a player who has blocked one of its `others`."""

    def to(self, player: str, subject: str, others: Sequence[str] = (), case: str = "") -> DueNotice:
        return DueNotice(player, self.name, subject, others=list(others), case=case)


@cache
def notice_kinds() -> dict[str, NoticeKind]:
    return {kind.name: kind for kind in declared(NoticeKind)}


class TopicNotices(Struct, frozen=True):
    """All that a topic calls for, as of a version. Its other notices are withdrawn."""

    topic: str
    version: int
    at: int
    notices: list[DueNotice]


class Notice(Struct, frozen=True):
    """Something that a player is told.

    `subject` is the id of a table, tournament, club or player, or the number of a moderator's act. `table`
    repeats it if it is a table. `others` are the people whom it is about: at a table, the opponents.
    `case` says which of its kind's wordings applies, and `reason` why the table ended.
    """

    kind: str
    table: str | None
    others: list[str]
    verdict: Verdict | None
    at: int
    read: bool
    reason: Reason | None = None
    id: int = 0
    subject: str = ""
    case: str = ""
    partner: str | None = None


class Inbox(Struct, frozen=True):
    unread: int
    notices: list[Notice]


class Reading(Struct, frozen=True, forbid_unknown_fields=True):
    """With neither field, everything has been read."""

    table: str | None = None
    """Only that this table has ended."""
    notices: list[Annotated[int, Meta(ge=0, le=2**53)]] | None = None
    """Only those with these ids."""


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
NOTICES_OF_KINDS = Call("notify.notices", PlayerRequest[list[str]], list[Notice], callers=["gateway"])
READERS = Call("notify.readers", list[str], set[tuple[str, str]], callers=["gateway"])
"""Each of these topics, with each player who has read its notice."""
DELIVER = Call("notify.deliver", list[TopicNotices], Nothing, callers=["lobby", "tournaments"])
TITLES = Call("lobby.titles", PlayerRequest[list[str]], dict[str, str], callers=["gateway", "notify"])
"""The names of the rooms, clubs and tournaments among these subjects, as this player may know them."""
MARK_READ = Call("notify.mark_read", PlayerRequest[Reading], Nothing, callers=["gateway"])
NOTIFICATION_SETTINGS = Call("notify.settings", str, Wanted, callers=["gateway"])
SET_NOTIFICATION_SETTINGS = Call("notify.set_settings", PlayerRequest[Wanted], Wanted, callers=["gateway"])
FORGET = ErasureCall("notify.forget")

PUSH_KEY = Call("notify.push_key", Nothing, PushKey, callers=["gateway"])
SUBSCRIPTIONS = Call("notify.subscriptions", str, list[PushAddress], callers=["gateway"])
SUBSCRIBE = Call("notify.subscribe", PlayerRequest[PushSubscription], Nothing, callers=["gateway"])
UNSUBSCRIBE = Call("notify.unsubscribe", PlayerRequest[PushAddress], Nothing, callers=["gateway"])
UNSUBSCRIBE_ALL = Call("notify.unsubscribe_all", str, Nothing, callers=["gateway"])

UNKNOWN_PUSH_SERVICE = RefusalKind(
    "unknown_push_service", 400, "this site does not send to that push service"
)
