"""The board, and how one checker moves by one die."""

from typing import NamedTuple

CHECKERS = 15
HOME = 6
BAR = 25

Side = tuple[int, ...]
"""25 counts: a side's own points 1 to 24, then the bar. The rest are borne off."""

START: Side = tuple({24: 2, 13: 5, 8: 3, 6: 5}.get(point, 0) for point in range(1, BAR + 1))


class Move(NamedTuple):
    """From the mover's own `point`, 25 being the bar. Naming the die leaves no doubt when bearing off."""

    point: int
    die: int


class Board(NamedTuple):
    """As the side to move sees it. The mover's point `p` is the opponent's `25 - p`."""

    mover: Side
    opponent: Side

    def obstacle(self, point: int, die: int) -> str | None:
        """Why a checker cannot make this move, as a refusal's code; None if it can."""
        mover = self.mover
        if not mover[point - 1]:
            return "no_checker"
        if mover[BAR - 1] and point != BAR:
            return "must_enter"
        if point > die:
            return "point_closed" if self.opponent[24 - (point - die)] > 1 else None
        if any(mover[HOME:]):
            return "not_all_home"
        return "checker_behind" if point < die and any(mover[point:HOME]) else None

    def after(self, *moves: tuple[int, int]) -> "Board":
        mover = list(self.mover)
        opponent = self.opponent
        for point, die in moves:
            mover[point - 1] -= 1
            if (landing := point - die) > 0:
                mover[landing - 1] += 1
                if opponent[24 - landing]:
                    hit = list(opponent)
                    hit[24 - landing] = 0
                    hit[BAR - 1] += 1
                    opponent = tuple(hit)
        return Board(tuple(mover), opponent)

    def movable(self, die: int, highest: int = BAR) -> list[int]:
        """The points, from `highest` down, whose checkers can move by `die`."""
        mover = self.mover
        return [p for p in range(highest, 0, -1) if mover[p - 1] and not self.obstacle(p, die)]


def borne_off(side: Side) -> int:
    return CHECKERS - sum(side)


def pips(side: Side) -> int:
    return sum(point * count for point, count in enumerate(side, 1))


def multiple_lost(side: Side) -> int:
    """If the game ended now: 1 for a plain loss, 2 for a mars, and 3 for a katmerli mars."""
    if borne_off(side):
        return 1
    return 3 if any(side[24 - HOME :]) else 2


def in_contact(board: Board) -> bool:
    """Whether a checker can still be hit."""
    return any(board.mover[rearmost_opponent(board) :])


def rearmost_opponent(board: Board) -> int:
    """As the mover numbers the points; 0 for the bar."""
    return next(point for point in range(BAR) if board.opponent[24 - point])
