"""The player of `kahvehane load`."""

import random

from kahvehane.plugins.cli import RandomPlayer
from kahvehane.table.commands import Command
from kahvehane.table.state import Turn
from kahvehane_tavla.rules import Match, Move, Play, plays
from kahvehane_tavla.rules.backgammon import CubeMatch, Double, DropDouble, RollDice, TakeDouble

_DOUBLE_RATE = 0.1
_DROP_RATE = 0.25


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


def random_command(match: CubeMatch, turn: Turn) -> Command:
    if match.awaits_answer:
        return DropDouble(turn=turn.number) if random.random() < _DROP_RATE else TakeDouble(turn=turn.number)
    if match.awaits_choice:
        return Double(turn=turn.number) if random.random() < _DOUBLE_RATE else RollDice(turn=turn.number)
    return random_play(match, turn)


RANDOM_PLAYER = RandomPlayer(seats=2, options={"length": 1}, usual_turns=80, choose=random_play)
# The shortest match in which anybody may double.
CUBE_PLAYER = RandomPlayer(seats=2, options={"length": 2}, usual_turns=80, choose=random_command)
