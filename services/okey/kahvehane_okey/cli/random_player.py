"""The player of `kahvehane load`."""

import random

from kahvehane.plugins.cli import RandomPlayer
from kahvehane.table.commands import Command
from kahvehane.table.state import Turn
from kahvehane_okey.bot.turn import next_command
from kahvehane_okey.rules import Discard, Draw, Finish, Sight, Take, finishing_discards


def random_step(sight: Sight, turn: Turn) -> Command:
    assert sight.felt.indicator
    if not sight.felt.drawn:
        return (Take if sight.felt.offered and random.random() < 0.25 else Draw)(turn=turn.number)
    if finishing_discards(sight.felt.indicator, sight.rack):
        return Finish(turn=turn.number)
    return Discard(random.choice(sight.rack), turn=turn.number)


RANDOM_PLAYER = RandomPlayer(
    seats=4, options={}, usual_turns=60, choose=random_step, choose_well=next_command
)
