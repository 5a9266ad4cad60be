"""What the referee knows: the felt, every rack and the pile."""

from msgspec import Struct

from kahvehane_okey.rules import felt as open_part
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.events import Discarded, OkeyEvent, Piled, PublicEvent, Received
from kahvehane_okey.rules.felt import Felt, changed
from kahvehane_okey.rules.sight import rack_after
from kahvehane_okey.rules.tiles import Tiles


class State(Struct, frozen=True):
    practice: bool
    felt: Felt
    racks: tuple[Tiles, ...] = ((),) * SEATS
    pile: Tiles = ()
    missed: tuple[int, ...] = (0,) * SEATS
    """How many turns running the server has had to play for each seat."""


def evolve(state: State, event: OkeyEvent) -> State:
    felt = open_part.evolve(state.felt, event) if isinstance(event, PublicEvent) else state.felt
    racks = tuple(rack_after(rack, seat, event) for seat, rack in enumerate(state.racks))
    pile = state.pile
    missed = state.missed
    if isinstance(event, Piled):
        pile = event.tiles
    elif isinstance(event, Received):
        pile = pile[1:]
    elif isinstance(event, Discarded):
        missed = changed(missed, event.seat, missed[event.seat] + 1 if event.automatic else 0)
    return State(state.practice, felt, racks, pile, missed)
