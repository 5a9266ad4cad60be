"""The player of `kahvehane load`."""

import random

from kahvehane.plugins.cli import RandomPlayer
from kahvehane.table.state import Turn
from kahvehane_tavla.rules import Match, Move, Play, plays


def random_play(match: Match, turn: Turn) -> Play:
    """Die by die. Listing every play costs ten times as much, so that is left for when a die is stuck."""
    assert match.dice
    first, second = match.dice if random.getrandbits(1) else match.dice[::-1]
    board = match.board(turn.seat)
    moves = []
    for die in (first, second) * (2 if first == second else 1):
        if not (points := board.movable(die)):
            choices = list(plays(match.board(turn.seat), match.dice).values())
            return Play(random.choice(choices) if choices else (), turn=turn.number)
        moves.append(Move(random.choice(points), die))
        board = board.after(moves[-1])
    return Play(tuple(moves), turn=turn.number)


RANDOM_PLAYER = RandomPlayer(seats=2, options={"length": 1}, usual_turns=80, choose=random_play)
