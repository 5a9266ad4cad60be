"""How a random player of each game plays."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

from kahvehane.table.commands import Command
from kahvehane.table.state import Turn
from kahvehane_okey.rules import Discard, Draw, Finish, Sight, Take, finishing_discards
from kahvehane_tavla.rules import Match, Move, Play, plays


class Style(NamedTuple):
    seats: int
    options: dict[str, Any]
    usual_turns: int
    choose: Callable[[Any, Turn], Command]


def random_play(match: Match, turn: Turn) -> Play:
    """Die by die. Listing every play costs ten times as much, so that is left for when a die is stuck."""
    assert match.dice
    first, second = match.dice if random.getrandbits(1) else match.dice[::-1]
    board, moves = match.board(turn.seat), []
    for die in (first, second) * (2 if first == second else 1):
        if not (points := board.movable(die)):
            choices = list(plays(match.board(turn.seat), match.dice).values())
            return Play(random.choice(choices) if choices else (), turn=turn.number)
        moves.append(Move(random.choice(points), die))
        board = board.after(moves[-1])
    return Play(tuple(moves), turn=turn.number)


def random_step(sight: Sight, turn: Turn) -> Command:
    assert sight.felt.indicator
    if not sight.felt.drawn:
        return (Take if sight.felt.offered and random.random() < 0.25 else Draw)(turn=turn.number)
    if finishing_discards(sight.felt.indicator, sight.rack):
        return Finish(turn=turn.number)
    return Discard(random.choice(sight.rack), turn=turn.number)


STYLES = {
    "okey": Style(seats=4, options={}, usual_turns=60, choose=random_step),
    "tavla": Style(seats=2, options={"length": 1}, usual_turns=80, choose=random_play),
}
