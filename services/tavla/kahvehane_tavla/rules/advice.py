"""What a hint and a review say. Pairs go by seat, and chances run from 0 to 1."""

from typing import Literal

from msgspec import Struct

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
    """The dice are those of the opening roll, which is never a double."""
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
    trivial: bool = False
    """There was a choice, but the best and the worst differ by under 0.001 of equity."""

    @property
    def is_decision(self) -> bool:
        """Whether PR counts it."""
        return self.choices > 1 and not self.trivial


class ReviewedSeat(Struct, frozen=True):
    decisions: int
    mean_loss: float
    cost: float
    luck: float
    """The sum of its rolls' luck."""
    doubles: int
    doubles_expected: float


class Shares(Struct, frozen=True):
    """What took the winner's chance of the match from a half to 1. They add up to that half."""

    luck: float
    """What the other shares leave. The rolls' luck estimates the same, less exactly."""
    play: float
    resignations: float
    timeout: float


class Review(Struct, frozen=True):
    winner: int
    decided_by: DecidedBy
    seats: tuple[ReviewedSeat, ReviewedSeat]
    turns: list[ReviewedTurn]
    shares: Shares | None = None
    """None for a part of a match. A review stored in format 1 gains them when it is next asked for."""
