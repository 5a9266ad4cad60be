"""The player of `kahvehane load`. Random tiles would never open, so it lays them as orta does."""

import random

from kahvehane.plugins.cli import RandomPlayer
from kahvehane.table.commands import Command
from kahvehane.table.state import Turn
from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules.yuzbir import Sight101

_PLAYER = LEVELS["medium"]._replace(discard=lambda sight: random.choice(sight.rack))


def random_step(sight: Sight101, turn: Turn) -> Command:
    return choose(_PLAYER, sight, turn.number)


RANDOM_PLAYER = RandomPlayer(seats=4, options={}, usual_turns=21, choose=random_step)
