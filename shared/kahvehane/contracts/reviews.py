"""The computer's advice. Pairs go by seat, and chances run from 0 to 1."""

from typing import Any, Literal

from msgspec import Struct

from kahvehane.api.frames import View
from kahvehane.contracts.accounts import ErasureCall
from kahvehane.messaging.calls import Call
from kahvehane.messaging.paging import Page, Part
from kahvehane.messaging.refusals import RefusalKind

Moves = tuple[tuple[int, int], ...]
Size = Literal["slip", "mistake", "blunder"]
DecidedBy = Literal["luck", "skill", "both", "forfeit"]
CubeAction = Literal["roll", "double", "take", "drop"]


class Hint(Struct, frozen=True, omit_defaults=True):
    turn: int
    moves: Moves
    win: float
    """The chance of winning this game after these moves."""
    cube: CubeAction | None = None
    """In place of moves, when the cube is what has to be decided."""


class ReviewProgress(Struct, frozen=True):
    ready: bool
    done: int
    turns: int
    ahead: int
    """How many other reviews come first."""


class CubeState(Struct, frozen=True):
    value: int
    owner: int | None
    crawford: bool


class CubeDecision(Struct, frozen=True):
    chosen: CubeAction
    best: CubeAction
    no_double: float
    """The doubler's equity if they roll. A dropped double is worth 1."""
    double_taken: float


class ReviewedTurn(Struct, frozen=True, omit_defaults=True):
    """A play, or a decision about the cube."""

    game: int
    score: tuple[int, int]
    sides: tuple[tuple[int, ...], tuple[int, ...]]
    """Before the play."""
    seat: int
    dice: tuple[int, int]
    opening: bool
    moves: Moves
    choices: int
    best: Moves
    loss: float
    """Equity given away, where a plain win is 1 and a plain loss -1."""
    size: Size | None
    cost: float
    """The same loss, as chance of the match."""
    luck: float
    """Chance of the match that the roll brought, beyond an average roll."""
    better_rolls: int
    chances: float
    """Seat 0's chance of the match, after the play."""
    cube: CubeState | None = None
    """Only in a game with the cube."""
    cube_decision: CubeDecision | None = None
    """Then there are no moves, and the dice are 0 and 0."""


class ReviewedSeat(Struct, frozen=True):
    decisions: int
    mean_loss: float
    cost: float
    luck: float
    doubles: int
    doubles_expected: float


class Shares(Struct, frozen=True):
    """What took the winner's chance of the match from a half to 1. They add up to that half."""

    luck: float
    play: float
    resignations: float
    timeout: float


class Review(Struct, frozen=True):
    winner: int
    decided_by: DecidedBy
    seats: tuple[ReviewedSeat, ReviewedSeat]
    turns: list[ReviewedTurn]
    shares: Shares | None = None
    """None for a part of a match. A review of the first release gains them when it is next asked for."""


HINT = Call("bots.hint", View, Hint, cancellable=True, callers=["gateway"])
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
