"""From a seat's view to its next command. A turn takes several, and nothing is remembered between them."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import json

from kahvehane.api.frames import View
from kahvehane.table.commands import Command
from kahvehane_okey.bot.yuzbir import easy, hard, medium
from kahvehane_okey.bot.yuzbir.moves import Policy, mover_of
from kahvehane_okey.rules.events import Took
from kahvehane_okey.rules.tiles import Tile
from kahvehane_okey.rules.yuzbir.commands import (
    Discard,
    Draw,
    Lay,
    LayOff,
    PutBack,
    Swap,
    Take,
    YuzbirCommand,
)
from kahvehane_okey.rules.yuzbir.events import Laid, LaidOff, Swapped
from kahvehane_okey.rules.yuzbir.state import Sight101, follow


class Player(NamedTuple):
    """A level's three choices."""

    takes: Callable[[Sight101], bool]
    """It is shown the table as it would be after taking."""
    table_move: Policy
    discard: Callable[[Sight101], Tile]


LEVELS = {
    "easy": Player(easy.takes, easy.table_move, easy.discard),
    "medium": Player(medium.takes, medium.table_move, medium.discard),
    "hard": Player(hard.takes, hard.table_move, hard.discard),
}


def next_command(view: View) -> Command:
    assert view.table.setup.level
    assert view.table.turn
    return choose(
        LEVELS[view.table.setup.level], json.decode(view.game, type=Sight101), view.table.turn.number
    )


def choose(player: Player, sight: Sight101, turn: int) -> YuzbirCommand:
    felt = sight.felt
    step = felt.step
    if not felt.drawn:
        if felt.offered and player.takes(follow(sight, Took(mover_of(sight), felt.offered))):
            return Take(turn=turn, step=step)
        return Draw(turn=turn, step=step)
    match player.table_move(sight):
        case Laid(_, melds):
            return Lay(melds, turn=turn, step=step)
        case LaidOff(_, tile, meld, end):
            return LayOff(tile, meld, end, turn=turn, step=step)
        case Swapped(_, tile, meld):
            return Swap(tile, meld, turn=turn, step=step)
        case None if felt.taken:  # by the person whose seat this is
            return PutBack(turn=turn, step=step)
        case None:
            return Discard(player.discard(sight), turn=turn, step=step)
