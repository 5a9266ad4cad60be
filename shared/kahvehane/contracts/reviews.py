"""The computer's advice. What a hint or a review holds is each game's own."""

from datetime import date
from typing import Any, Generic, TypeVar

from msgspec import Raw, Struct

from kahvehane.api.frames import View
from kahvehane.contracts.accounts import ErasureCall
from kahvehane.messaging.calls import Call
from kahvehane.messaging.paging import Page, Part
from kahvehane.messaging.refusals import RefusalKind

P = TypeVar("P")


class ReviewProgress(Struct, frozen=True):
    ready: bool
    done: int
    turns: int
    ahead: int
    """How many other reviews come first."""


class DailyPractice(Struct, Generic[P], frozen=True):
    problems: list[P]
    """What is left of today's."""
    done_today: int
    kept: int
    """How many are being practised in all."""
    next_day: date | None
    """The first day after today on which any is due."""


HINT = Call("bots.hint", View, Raw, cancellable=True, callers=["gateway"])
ASK_FOR_REVIEW = Call("bots.ask_for_review", str, ReviewProgress, callers=["gateway"])
REVIEW = Call("bots.review", Part, Page, callers=["gateway"])
COACHING_DATA = Call("bots.coaching_data", str, dict[str, Any], callers=["gateway"])
"""What the coaches hold about a player."""
FORGET_COACHING = ErasureCall("bots.forget")

NO_HINTS = RefusalKind("no_hints", 403, "this game has no hints")
NO_REVIEW = RefusalKind("no_review", 404, "ask for the review with a POST, until it is ready")
REVIEW_FAILED = RefusalKind(
    "review_failed", 409, "this match could not be reviewed; it can be tried again tomorrow"
)
TOO_MANY_REVIEWS = RefusalKind("too_many_reviews", 429, "too many of a player's reviews are waiting")
