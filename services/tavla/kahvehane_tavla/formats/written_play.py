"""Finding the legal play that somebody wrote down."""

from contextlib import suppress

from kahvehane.refusal import Refused
from kahvehane_tavla.rules import Board, Move, plays
from kahvehane_tavla.rules.board import BAR, Side
from kahvehane_tavla.rules.plays import Dice, Moves, check

Hops = list[tuple[int, int]]


def play_written_as(board: Board, dice: Dice, hops: Hops) -> Moves | None:
    """A hop may use several dice, the order may be any, and hits need not be marked."""
    with suppress(Refused):
        moves = _die_by_die(dice, hops)
        check(board, dice, moves)
        return moves
    own = _own_side_after(board.mover, hops)
    landings = [end for _, end in hops if end]
    fitting = [
        (reached.opponent[BAR - 1], moves)
        for reached, moves in plays(board, dice).items()
        if reached.mover == own and not any(reached.opponent[24 - point] for point in landings)
    ]
    # A checker that could go either way round did not hit on its way, or the hit would have been written.
    return min(fitting)[1] if fitting else None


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
