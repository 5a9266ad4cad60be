"""A play is all the moves of one roll."""

from collections.abc import Sequence
from itertools import compress

from kahvehane.refusal import Refused
from kahvehane_tavla.rules.board import BAR, Board, Move

Dice = tuple[int, int]
Moves = tuple[Move, ...]

_OBSTACLES = {
    "no_checker": "there is no checker of yours there",
    "must_enter": "a hit checker must enter first",
    "point_closed": "the point is closed",
    "not_all_home": "bearing off needs every checker home",
    "checker_behind": "a checker further back must move first",
}


def plays(board: Board, dice: Dice) -> dict[Board, Moves]:
    """Every position that the roll can reach, with one way there. Empty if it cannot be played."""
    high = max(dice)
    low = min(dice)
    if high == low:
        return _furthest(board, [high] * 4)[1]
    (high_used, high_first), (low_used, low_first) = (
        _furthest(board, [high, low]),
        _furthest(board, [low, high]),
    )
    if high_used == low_used == 2:
        return low_first | high_first
    return high_first if high_used >= low_used else low_first


def can_play(board: Board, dice: Dice) -> bool:
    for point in compress(range(BAR, 0, -1), reversed(board.mover)):
        if not (board.obstacle(point, dice[0]) and board.obstacle(point, dice[1])):
            return True
    return False


def check(board: Board, dice: Dice, moves: Sequence[Move]) -> Board:
    """Where a play leads, or a refusal that names the rule. One that uses every die needs no search."""
    unused = [dice[0]] * 4 if dice[0] == dice[1] else list(dice)
    reached = board
    for point, die in moves:
        if die not in unused:
            raise Refused("no_such_die", f"no {die} is left to play")
        if obstacle := (reached.obstacle(point, die) if 1 <= point <= BAR else "no_checker"):
            raise Refused(obstacle, f"cannot play a {die} from {point}: {_OBSTACLES[obstacle]}")
        unused.remove(die)
        reached = reached.after((point, die))
    if unused and can_play(reached, (unused[0], unused[-1])):
        raise _die_wasted()  # without a search, which for a double can reach thousands of positions
    if not unused or not (legal := plays(board, dice)):
        return reached
    if not any(reached.mover) and reached in legal:
        return reached  # the last checker need not take the long way to the same end
    if len(moves) < len(next(iter(legal.values()))):
        raise _die_wasted()
    if reached not in legal:
        raise Refused("larger_die", "when only one die can be played, it is the larger")
    return reached


def _die_wasted() -> Refused:
    return Refused("die_wasted", "every die that can be played must be")


def _furthest(board: Board, dice: list[int]) -> tuple[int, dict[Board, Moves]]:
    """Play the dice in this order for as long as possible: how many were used, and where they lead."""
    reached: dict[Board, Moves] = {board: ()}
    double = dice[0] == dice[1]
    for used, die in enumerate(dice):
        further = {
            position.after((point, die)): (*moves, Move(point, die))
            for position, moves in reached.items()
            # The moves of a double can always be made from the back forwards, so no other order is tried.
            for point in position.movable(die, moves[-1].point if double and moves else BAR)
        }
        if not further:
            return used, reached if used else {}
        reached = further
    return len(dice), reached
