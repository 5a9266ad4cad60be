"""What one seat sees: the felt, and its own rack."""

from msgspec import Struct

from kahvehane_okey.rules.events import (
    Cleared,
    Dealt,
    Discarded,
    Finished,
    OkeyEvent,
    PublicEvent,
    Received,
    Took,
)
from kahvehane_okey.rules.felt import Felt, evolve
from kahvehane_okey.rules.tiles import Tiles, without


class Sight(Struct, frozen=True):
    felt: Felt
    seat: int | None
    rack: Tiles
    """In the order that the tiles came. Empty for a spectator."""


def follow(sight: Sight, event: OkeyEvent) -> Sight:
    felt = evolve(sight.felt, event) if isinstance(event, PublicEvent) else sight.felt
    return Sight(felt, sight.seat, rack_after(sight.rack, sight.seat, event))


def rack_after(rack: Tiles, seat: int | None, event: OkeyEvent) -> Tiles:
    if isinstance(event, Cleared):
        return ()
    if isinstance(event, Dealt) and event.seat == seat:
        return event.tiles
    if isinstance(event, Received | Took) and event.seat == seat:
        return (*rack, event.tile)
    if isinstance(event, Discarded | Finished) and event.seat == seat:
        return without(rack, event.tile)
    return rack
