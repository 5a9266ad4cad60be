"""Hands of 101 from a seed, refereed by the rules, for the coach's benchmark and its training."""

from collections.abc import Callable, Sequence
from functools import reduce
from random import Random
from typing import Any

from kahvehane.table.events import Event
from kahvehane.table.game import Act, Luck
from kahvehane_okey.bot.yuzbir.moves import mover_of
from kahvehane_okey.bot.yuzbir.plans import voids_the_hand
from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules.events import Drew, Took
from kahvehane_okey.rules.options import OkeySettings
from kahvehane_okey.rules.yuzbir import YUZBIR, Sight101, Take
from kahvehane_okey.rules.yuzbir.events import TileDiscarded, TileReturned
from kahvehane_okey.rules.yuzbir.felt import Felt101
from kahvehane_okey.rules.yuzbir.state import follow

Player = Callable[[Sight101], Sequence[Event]]
"""It gives a whole decision: the draw or the take, or else all table moves and the discard."""


def play_hand(seed: str, players: Sequence[Player], options: dict[str, Any]) -> Felt101:
    """The felt at its end. If the hand was void, the sheet is empty."""
    shuffle = Random(seed)
    state = YUZBIR.start(YUZBIR.setup(options, OkeySettings(), None))
    state = reduce(YUZBIR.evolve, YUZBIR.begin(state), state)
    while not state.felt.result:
        match YUZBIR.needs(state):
            case Luck(bounds=bounds):
                numbers = [shuffle.randrange(bound) for bound in bounds]
                state = reduce(YUZBIR.evolve, YUZBIR.receive(state, numbers), state)
            case Act(seat):
                for event in players[seat](YUZBIR.view(state, seat)):
                    _, command = YUZBIR.command_behind(event, state, 0, 0)
                    state = reduce(YUZBIR.evolve, YUZBIR.decide(state, seat, command), state)
    return state.felt


def play_as(level: str, sight: Sight101) -> list[Event]:
    bot = LEVELS[level]
    seat = mover_of(sight)
    if not sight.felt.drawn:
        takes = isinstance(choose(bot, sight, 0), Take)
        return [Took(seat, sight.felt.offered) if takes else Drew(seat)]
    events: list[Event] = []
    while move := bot.table_move(sight):
        events.append(move)
        sight = follow(sight, move)
        if voids_the_hand(sight):
            return events
    if sight.felt.taken:
        return [*events, TileReturned(seat, sight.felt.taken)]
    return [*events, discard(sight, bot.discard(sight))]


def discard(sight: Sight101, tile: str) -> TileDiscarded:
    """The referee adds any penalty."""
    return TileDiscarded(mover_of(sight), tile, automatic=False, penalty=None)
