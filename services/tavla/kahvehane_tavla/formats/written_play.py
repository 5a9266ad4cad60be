"""Finding the legal play that somebody wrote down."""

from collections.abc import Callable, Iterator

from kahvehane.refusal import Refused
from kahvehane_tavla.rules import Board, Move
from kahvehane_tavla.rules.board import BAR, Side
from kahvehane_tavla.rules.plays import Dice, Moves, check, plays

Hops = list[tuple[int, int]]


def play_written_as(board: Board, dice: Dice, hops: Hops) -> Moves | None:
    """A hop may use several dice, the order may be any, and hits need not be marked."""
    if any(end >= start for start, end in hops):
        return None
    moves = _die_by_die(dice, hops)
    if _reached_by(board, dice, moves):
        return moves
    own = _own_side_after(board.mover, hops)
    landings = [end for _, end in hops if end]
    fitting = [
        (reached.opponent[BAR - 1], moves)
        for reached, moves in _plays_towards(own, board, dice).items()
        if reached.mover == own and not any(reached.opponent[24 - point] for point in landings)
    ]
    # A checker that could go either way round did not hit on its way, or the hit would have been written.
    return min(fitting)[1] if fitting else None


def forced_play(board: Board, dice: Dice) -> Moves | None:
    """The roll's play, if it has only one."""
    if dice[0] == dice[1] and _after_double(board, dice[0], max) != _after_double(board, dice[0], min):
        return None  # without listing the plays, of which a double can have thousands
    first, *others = plays(board, dice).values()
    return None if others else first


def _after_double(board: Board, die: int, choose: Callable[[list[int]], int]) -> Board:
    for _ in range(4):
        if points := list(board.movable(die, BAR)):
            board = board.after((choose(points), die))
    return board


def _plays_towards(own: Side, board: Board, dice: Dice) -> dict[Board, Moves]:
    """The legal plays that leave the mover's checkers as `own` has them, with one way to each position.

    A roll can have thousands of plays, and a file thousands of rolls, so the others are never listed.
    """
    found = {}
    for moves in (
        _double_towards(own, board, dice[0]) if dice[0] == dice[1] else _pairs_towards(own, board, dice)
    ):
        if board.after(*moves).mover == own and (reached := _reached_by(board, dice, moves)):
            found[reached] = moves
    return found


def _double_towards(own: Side, board: Board, die: int) -> list[Moves]:
    """From the back forwards there is one way: nothing refills the last point with a checker too many."""
    moves: Moves = ()
    while len(moves) < 4 and (points := _points_to_leave(own, board.after(*moves))):
        moves += (Move(points[0], die),)
    return [moves] if moves else []


def _pairs_towards(own: Side, board: Board, dice: Dice) -> Iterator[Moves]:
    """The preferred way comes last. A first move may leave a point that the second refills."""
    leaving = _points_to_leave(own, board)[:2]
    for first, second in (sorted(dice), sorted(dice, reverse=True)):
        starts = {*leaving, *(point - second for point in leaving if point > second)}
        for start in sorted(starts, reverse=True):
            if not board.obstacle(start, first):
                move = Move(start, first)
                points = _points_to_leave(own, board.after(move))
                yield (move, Move(points[0], second)) if points else (move,)


def _points_to_leave(own: Side, board: Board) -> list[int]:
    return [point for point in range(BAR, 0, -1) if board.mover[point - 1] > own[point - 1]]


def _reached_by(board: Board, dice: Dice, moves: Moves) -> Board | None:
    try:
        return check(board, dice, moves)
    except Refused:
        return None


def _die_by_die(dice: Dice, hops: Hops) -> Moves:
    """Bearing off takes the smallest die that is large enough."""
    unused = [dice[0]] * 4 if dice[0] == dice[1] else sorted(dice)
    moves = []
    for start, end in hops:
        die = start - end
        if not end:
            die = next((each for each in unused if each >= die), die)
        if die in unused:
            unused.remove(die)
        moves.append(Move(start, die))
    return tuple(moves)


def _own_side_after(side: Side, hops: Hops) -> Side:
    counts = [0, *side]
    for start, end in hops:
        counts[start] -= 1
        counts[end] += 1
    return tuple(counts[1:])
