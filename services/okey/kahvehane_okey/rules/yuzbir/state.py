"""What the referee of 101 knows, and the part of it that one seat sees."""

from msgspec import Struct

from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.events import Cleared, Dealt, Piled, Received, Took
from kahvehane_okey.rules.felt import changed
from kahvehane_okey.rules.tiles import Tiles, without, without_all
from kahvehane_okey.rules.yuzbir import felt as open_part
from kahvehane_okey.rules.yuzbir.events import (
    Laid,
    LaidOff,
    PublicEvent,
    Swapped,
    TileDiscarded,
    TileReturned,
    YuzbirEvent,
)
from kahvehane_okey.rules.yuzbir.felt import Felt101


class Sight101(Struct, frozen=True):
    felt: Felt101
    seat: int | None
    rack: Tiles
    """In the order that the tiles came. Empty for a spectator."""


class State(Struct, frozen=True):
    practice: bool
    felt: Felt101
    racks: tuple[Tiles, ...] = ((),) * SEATS
    pile: Tiles = ()
    missed: tuple[int, ...] = (0,) * SEATS
    """How many turns in a row the server has had to play for each seat."""


def evolve(state: State, event: YuzbirEvent) -> State:
    felt = _felt_after(state.felt, event)
    racks = tuple(_rack_after(rack, seat, felt, event) for seat, rack in enumerate(state.racks))
    pile = state.pile
    missed = state.missed
    if isinstance(event, Piled):
        pile = event.tiles
    elif isinstance(event, Received):
        pile = pile[1:]
    elif isinstance(event, TileDiscarded):
        missed = changed(missed, event.seat, missed[event.seat] + 1 if event.automatic else 0)
    return State(state.practice, felt, racks, pile, missed)


def follow(sight: Sight101, event: YuzbirEvent) -> Sight101:
    felt = _felt_after(sight.felt, event)
    return Sight101(felt, sight.seat, _rack_after(sight.rack, sight.seat, felt, event))


def _felt_after(felt: Felt101, event: YuzbirEvent) -> Felt101:
    return open_part.evolve(felt, event) if isinstance(event, PublicEvent) else felt


def _rack_after(rack: Tiles, seat: int | None, felt: Felt101, event: YuzbirEvent) -> Tiles:
    if isinstance(event, Cleared):
        return ()
    if seat is None or getattr(event, "seat", None) != seat:
        return rack
    if isinstance(event, Dealt):
        return event.tiles
    if isinstance(event, Received | Took):
        return (*rack, event.tile)
    if isinstance(event, TileReturned | LaidOff | TileDiscarded):
        return without(rack, event.tile)
    if isinstance(event, Swapped):
        return (*without(rack, event.tile), felt.okey)
    if isinstance(event, Laid):
        return without_all(rack, (tile for meld in event.melds for tile in meld.tiles))
    return rack
