"""The tavla computer's advice. Pairs go by seat, and chances run from 0 to 1."""

from typing import Literal

from msgspec import Struct

Moves = tuple[tuple[int, int], ...]
Size = Literal["slip", "mistake", "blunder"]
DecidedBy = Literal["luck", "skill", "both", "forfeit"]


class Hint(Struct, frozen=True):
    turn: int
    moves: Moves
    win: float
    """The chance of winning this game after these moves."""


class ReviewProgress(Struct, frozen=True):
    ready: bool
    done: int
    turns: int
    ahead: int
    """How many other reviews come first."""


class ReviewedTurn(Struct, frozen=True):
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
    """None in a review of the first release, until it is asked for again."""
