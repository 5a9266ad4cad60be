"""Notifications."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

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
