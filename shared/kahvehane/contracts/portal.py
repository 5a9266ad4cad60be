"""What the server of an operator's portal may ask: the feed of results, its players, and the usage."""

from datetime import date
from typing import Any, Literal

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.rewards import Why
from kahvehane.messaging.calls import Call
from kahvehane.messaging.refusals import RefusalKind
from kahvehane.table.events import Reason

FEED_PAGE = 100
MAX_USAGE_DAYS = 3660


class FeedRewards(Struct, frozen=True):
    """What a result gave a player. An annulment has the opposite amounts, so a reader can add them all up."""

    cekirdek: int = 0
    rating_change: int = 0
    rating: int | None = None
    """Afterwards. None if the match did not count."""


class FeedPlayer(Struct, frozen=True):
    id: str
    subject: str | None
    """At the site's `oidc_issuer`. None for the computer, and for whoever has none or has been erased."""
    kind: Literal["member", "guest", "bot", "computer"]
    """As play began."""
    rank: int
    won: bool
    rewards: FeedRewards


class FeedEntry(Struct, frozen=True):
    """The result of a match, or its annulment."""

    sequence: int
    """It grows from each entry to the next, in steps of any size, and needs 64 bits."""
    type: Literal["result", "annulment"]
    at: int
    table: str
    game: str
    options: dict[str, Any]
    practice: bool
    tournament: str | None
    reason: Reason
    why: Why | None
    """Why it gave less than a match can."""
    players: list[FeedPlayer]


class Feed(Struct, frozen=True):
    results: list[FeedEntry]
    next: int
    """The `after` of the next request. With no results, it is that of this one."""


class PortalPlayer(Struct, frozen=True):
    player: Player
    tables_waiting: int
    """Those that wait for them to move, to contribute, or to answer a challenge."""


class ErasureOrder(Struct, frozen=True):
    player: str
    """An id, or a registered name."""
    reason: str = ""


class UsageDay(Struct, frozen=True):
    day: date
    players: int = 0
    """People who ended a match. Guests count, and bots do not."""
    new_players: int = 0
    """Those of them who had ended none before."""
    matches: dict[str, int] = {}
    """By game."""
    returned_after_1: int | None = None
    """How many of the new players played on the next day. None until that day begins."""
    returned_after_7: int | None = None
    returned_after_30: int | None = None


class Usage(Struct, frozen=True):
    timezone: str
    days: list[UsageDay]


CHECK_OPERATORS_TOKEN = Call("lobby.check_operators_token", str, Nothing, callers=["gateway"])
FEED = Call("lobby.feed", int, Feed, callers=["gateway"])
FEED_ENTRIES = Call("projections.feed_entries", int, list[FeedEntry], callers=["lobby"])
"""The next few after this sequence. They have no subjects, which only the lobby knows."""
PLAYER_WITH_SUBJECT = Call("lobby.player_with_subject", str, Player, callers=["gateway"])
OPERATORS_ERASURE = Call("lobby.operators_erasure", ErasureOrder, Nothing, callers=["gateway"])
USAGE = Call("projections.usage", date, Usage, callers=["gateway"])
"""From this day to today."""
DAYS_PLAYED = Call("projections.days_played", str, list[date], callers=["gateway"])

NO_OPERATORS_TOKEN = RefusalKind(
    "no_operators_token", 401, "this needs an operator's token, which `kahvehane token create` makes"
)
TOKEN_REVOKED = RefusalKind("token_revoked", 401, "the operator has revoked this token")
