"""What lies open on the table for all to see. Only public events reach it, so it cannot hold a secret."""

from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kahvehane_okey.rules.deal import PILE, SEATS
from kahvehane_okey.rules.events import (
    Cleared,
    Discarded,
    Drew,
    Finished,
    FirstChosen,
    GaveUp,
    HandDrawn,
    IndicatorTurned,
    PublicEvent,
    Showed,
    Took,
)
from kahvehane_okey.rules.tiles import Tile

T = TypeVar("T")


class Thrown(NamedTuple):
    tile: Tile
    taken: bool = False


class Felt(Struct, frozen=True):
    scores: tuple[int, ...]
    """Points left, by seat. Empty in a single hand."""
    first: int | None = None
    hand: int = -1
    indicator: Tile | None = None
    mover: int | None = None
    drawn: bool = False
    """The mover holds 15 tiles."""
    pile: int = 0
    discards: tuple[tuple[Thrown, ...], ...] = ((),) * SEATS
    """All that each seat has discarded in this hand, oldest first."""
    shown: int | None = None
    result: Finished | HandDrawn | None = None
    gave_up: GaveUp | None = None
    partners: bool = False
    """Partners both show their team's score."""
    renkli: bool = False
    """A finish costs double when the indicator is red or black."""

    @property
    def offered(self) -> Tile | None:
        """The discard that the mover may take."""
        if self.mover is None or self.drawn:
            return None
        return self.discards[left_of(self.mover)][-1].tile

    def may_show(self, seat: int) -> bool:
        """Whether it is early enough: before the seat's own first draw or discard."""
        if self.discards[seat] or self.mover is None:
            return False
        return seat != self.mover or not self.drawn or not any(self.discards)


def left_of(seat: int) -> int:
    return (seat - 1) % SEATS


def right_of(seat: int) -> int:
    return (seat + 1) % SEATS


def side_of(seat: int, partners: bool) -> tuple[int, ...]:
    """The seat, and its partner if it has one."""
    return (seat, (seat + 2) % SEATS) if partners else (seat,)


def changed(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*by_seat[:seat], value, *by_seat[seat + 1 :])


def evolve(felt: Felt, event: PublicEvent) -> Felt:
    match event:
        case Cleared():
            return Felt(felt.scores, felt.first, felt.hand + 1, partners=felt.partners, renkli=felt.renkli)
        case FirstChosen(seat):
            return replace(felt, first=seat)
        case IndicatorTurned(_, starter, indicator):
            return replace(felt, indicator=indicator, mover=starter, drawn=True, pile=PILE)
        case Drew():
            return replace(felt, drawn=True, pile=felt.pile - 1)
        case Took(seat, tile):
            thrown = (*felt.discards[left_of(seat)][:-1], Thrown(tile, taken=True))
            return replace(felt, drawn=True, discards=changed(felt.discards, left_of(seat), thrown))
        case Discarded(seat, tile):
            discards = changed(felt.discards, seat, (*felt.discards[seat], Thrown(tile)))
            return replace(felt, mover=right_of(seat), drawn=False, discards=discards)
        case Showed(seat):
            return replace(felt, shown=seat, scores=_charged(felt, seat, 1))
        case Finished(seat=seat, cost=cost):
            return replace(felt, mover=None, result=event, scores=_charged(felt, seat, cost))
        case HandDrawn():
            return replace(felt, mover=None, result=event)
        case GaveUp():
            return replace(felt, mover=None, gave_up=event)


def _charged(felt: Felt, earner: int, cost: int) -> tuple[int, ...]:
    spared = side_of(earner, felt.partners)
    return tuple(score if seat in spared else score - cost for seat, score in enumerate(felt.scores))
