"""How a random player of each game plays."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

from kahvehane.table.commands import Command
from kahvehane.table.state import Turn
from kahvehane_tavla.rules import Match, Play, plays


class Style(NamedTuple):
    seats: int
    options: dict[str, Any]
    usual_turns: int
    choose: Callable[[Any, Turn], Command]


def random_play(match: Match, turn: Turn) -> Play:
    assert match.dice
    choices = list(plays(match.board(turn.seat), match.dice).values())
    return Play(random.choice(choices) if choices else (), turn=turn.number)


STYLES = {"tavla": Style(seats=2, options={"length": 1}, usual_turns=80, choose=random_play)}
