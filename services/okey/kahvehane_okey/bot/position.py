"""A seat's view as the `Position` of an advice, in okey and in 101."""

from kahvehane_okey.rules.advice import Position
from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.felt import Felt, left_of
from kahvehane_okey.rules.tiles import Tiles
from kahvehane_okey.rules.yuzbir.felt import Felt101


def seats_from(seat: int) -> list[int]:
    """Its own, and then the others in the order of play."""
    return [(seat + n) % SEATS for n in range(SEATS)]


def position_at(felt: Felt | Felt101, seat: int, rack: Tiles) -> Position:
    """Without the melds and openings of 101."""
    assert felt.indicator
    seats = seats_from(seat)
    return Position(
        "okey" if isinstance(felt, Felt) else "yuzbir",
        felt.indicator,
        rack,
        felt.pile,
        discards=tuple(tuple(each.tile for each in felt.discards[own] if not each.taken) for own in seats),
        taken=tuple(tuple(each.tile for each in felt.discards[left_of(own)] if each.taken) for own in seats),
        offered=felt.offered,
    )
