"""A position, and what the computer makes of it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kahvehane_tavla.rules.advice import CubeAction, Size
from kahvehane_tavla.rules.board import BAR, CHECKERS, Board, Side
from kahvehane_tavla.rules.plays import Moves

HIGHEST_CUBE = 4096

Die = Annotated[int, Meta(ge=1, le=6)]
Points = Annotated[int, Meta(ge=1, le=25)]
Counts = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=BAR, max_length=BAR)]
CubeValue = Annotated[int, Meta(ge=1, le=HIGHEST_CUBE)]


def require_possible(mover: Side, opponent: Side) -> None:
    for name, side in (("mover", mover), ("opponent", opponent)):
        if sum(side) > CHECKERS:
            raise ValueError(f"the {name} has {sum(side)} checkers, and a side has at most {CHECKERS}")
    for point in range(1, BAR):
        if mover[point - 1] and opponent[24 - point]:
            raise ValueError(f"both sides have checkers on the mover's point {point}")


def require_unfinished(mover: Side, opponent: Side) -> None:
    for name, side in (("mover", mover), ("opponent", opponent)):
        if not any(side):
            raise ValueError(f"the {name} has no checker left, so the game is over")


class Position(Struct, frozen=True):
    """A side is 25 counts: its own points 1 to 24, then the bar.

    `dice` is null before the roll, and `cube` in Turkish tavla. `away` has the points that the mover and the
    opponent still need, and is null outside a match. `jacoby` and `beavers` are for money play.
    """

    mover: Counts
    opponent: Counts
    dice: tuple[Die, Die] | None = None
    away: tuple[Points, Points] | None = None
    cube: CubeValue | None = None
    owner: Literal["mover", "opponent"] | None = None
    crawford: bool = False
    jacoby: bool = False
    beavers: bool = False

    def __post_init__(self) -> None:
        require_possible(self.mover, self.opponent)
        require_unfinished(self.mover, self.opponent)
        if self.cube and self.cube.bit_count() != 1:
            raise ValueError(f"the cube shows 1, 2, 4, 8 and so on, and never {self.cube}")
        if self.crawford and not (self.away and 1 in self.away):
            raise ValueError("in the Crawford game a player needs exactly one point")
        if (self.jacoby or self.beavers) and (self.away or not self.cube):
            raise ValueError("the Jacoby rule and beavers need a cube, and are not played in a match")

    @property
    def board(self) -> Board:
        return Board(self.mover, self.opponent)


class Attempt(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Moves for a position with dice, and a cube action for one without."""

    moves: Annotated[Moves, Meta(max_length=4)] = ()
    cube: CubeAction | None = None


class AnalysisRequest(Struct, frozen=True, forbid_unknown_fields=True):
    position: Position
    attempt: Attempt | None = None


class Endings(Struct, frozen=True):
    """The mover's chances in this game. A win includes a mars, and a mars a katmerli mars."""

    win: float
    mars: float
    katmerli: float
    marsed: float
    katmerlied: float


class RankedPlay(Struct, frozen=True):
    moves: Moves
    chances: Endings
    equity: float
    loss: float
    """Beside the best play."""


class CubeAnalysis(Struct, frozen=True):
    double: bool
    take: bool
    no_double: float
    """The mover's equity if they roll. A dropped double is worth 1."""
    double_taken: float
    """After a beaver, if that is the answer."""
    beaver: bool = False
    """The opponent should answer a double with a beaver."""


class Judgement(Struct, frozen=True):
    loss: float
    size: Size | None
    right: bool
    """It is the best, or too close to the best to tell."""


class Analysis(Struct, frozen=True):
    chances: Endings
    """Before the roll, or after the best play."""
    plays: list[RankedPlay]
    """The best first. The attempt is always among them."""
    cube: CubeAnalysis | None
    """Before the roll, if the mover may double."""
    attempt: Judgement | None
