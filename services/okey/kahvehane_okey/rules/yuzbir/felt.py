"""What lies open on a table of 101. Only public events reach it, so it cannot hold a secret."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kahvehane_okey.rules.deal import SEATS
from kahvehane_okey.rules.events import Cleared, Drew, FirstChosen, GaveUp, IndicatorTurned, Took
from kahvehane_okey.rules.felt import Thrown, changed, left_of, right_of, side_of
from kahvehane_okey.rules.tiles import Tile, Tiles, face_of, number_of, okey_of
from kahvehane_okey.rules.yuzbir.events import (
    HandScored,
    HandVoided,
    Laid,
    LaidOff,
    Penalty,
    PublicEvent,
    RacksShown,
    Swapped,
    TileDiscarded,
    TileReturned,
)
from kahvehane_okey.rules.yuzbir.melds import End, Meld, extended, swapped, worth
from kahvehane_okey.rules.yuzbir.options import Options

RACK = 21
PILE = 20
PAIRS_TO_OPEN = 5
Way = Literal["melds", "pairs"]
_FED_FACTORS: dict[Way, int] = {"melds": 10, "pairs": 20}


class Opening(Struct, frozen=True, gc=False):
    by: Way
    size: int
    """Its points, or its number of pairs."""


class Felt101(Struct, frozen=True):
    options: Options
    sheet: tuple[HandScored, ...] = ()
    first: int | None = None
    hand: int = -1
    """Counts the deals from 0, void ones too."""
    indicator: Tile | None = None
    pile: int = 0
    discards: tuple[tuple[Thrown, ...], ...] = ((),) * SEATS
    melds: tuple[Meld, ...] = ()
    owners: tuple[int, ...] = ()
    """Who laid each meld."""
    openings: tuple[Opening | None, ...] = (None,) * SEATS
    counts: tuple[int, ...] = (0,) * SEATS
    """The tiles on each rack."""
    penalties: tuple[tuple[Penalty, ...], ...] = ((),) * SEATS
    fed: tuple[int, ...] = (0,) * SEATS
    """Each seat's penalty, in points, for a discard with which the next player opened."""
    # The turn.
    mover: int | None = None
    step: int = 0
    drawn: bool = False
    taken: Tile | None = None
    """The taken discard, until it has gone on the table."""
    has_put_back: bool = False
    has_just_opened: bool = False
    laid_off: tuple[tuple[int, End], ...] = ()
    # The end.
    racks_left: tuple[Tiles, ...] = ()
    result: Literal["scored", "void"] | None = None
    gave_up: GaveUp | None = None

    @property
    def okey(self) -> Tile:
        assert self.indicator
        return okey_of(self.indicator)

    @property
    def offered(self) -> Tile | None:
        """The discard that the mover may take."""
        if self.mover is None or self.drawn or self.has_put_back:
            return None
        return self.discards[left_of(self.mover)][-1].tile

    @property
    def totals(self) -> tuple[int, ...]:
        """By seat. Partners both have their team's."""
        sides = [side_of(seat, self.options.partners) for seat in range(SEATS)]
        return tuple(sum(hand.scores[seat].points for hand in self.sheet for seat in side) for side in sides)

    def needed_to_open(self, seat: int, by: Way) -> int:
        least = self.options.threshold if by == "melds" else PAIRS_TO_OPEN
        if not self.options.katlamali:
            return least
        own_side = side_of(seat, self.options.partners)
        rivals = [each for other, each in enumerate(self.openings) if other not in own_side]
        return max([least, *(each.size + 1 for each in rivals if each and each.by == by)])

    def may_lay(self, seat: int, by: Way) -> bool:
        """For a seat that has opened."""
        if by == "pairs":
            return any(each and each.by == "pairs" for each in self.openings)
        opening = self.openings[seat]
        return opening is not None and opening.by == "melds"


def opening_of(melds: tuple[Meld, ...], okey: Tile) -> Opening:
    if melds[0].kind == "pair":
        return Opening("pairs", len(melds))
    return Opening("melds", sum(worth(meld, okey) for meld in melds))


def evolve(felt: Felt101, event: PublicEvent) -> Felt101:
    match event:
        case Cleared():
            return Felt101(felt.options, felt.sheet, felt.first, felt.hand + 1)
        case FirstChosen(seat):
            return replace(felt, first=seat)
        case IndicatorTurned(_, starter, indicator):
            counts = changed((RACK,) * SEATS, starter, RACK + 1)
            return replace(felt, indicator=indicator, mover=starter, drawn=True, pile=PILE, counts=counts)
        case Drew(seat):
            return replace(_stepped(felt, seat, +1), drawn=True, pile=felt.pile - 1)
        case Took(seat, tile):
            discards = _marking_last(felt, left_of(seat), Thrown(tile, taken=True))
            return replace(_stepped(felt, seat, +1), drawn=True, taken=tile, discards=discards)
        case TileReturned(seat, tile, penalty):
            felt = replace(felt, penalties=_penalties_with(felt, seat, penalty))
            discards = _marking_last(felt, left_of(seat), Thrown(tile))
            return replace(
                _stepped(felt, seat, -1), drawn=False, taken=None, has_put_back=True, discards=discards
            )
        case Laid(seat, melds):
            return _after_laying(felt, seat, melds)
        case LaidOff(seat, tile, index, end):
            on_table = changed(felt.melds, index, extended(felt.melds[index], tile, end))
            laid_off = (*felt.laid_off, (index, end))
            return replace(_stepped(felt, seat, -1, (tile,)), melds=on_table, laid_off=laid_off)
        case Swapped(seat, tile, index):
            on_table = changed(felt.melds, index, swapped(felt.melds[index], tile, felt.okey))
            return replace(_stepped(felt, seat, 0, (tile,)), melds=on_table)
        case TileDiscarded(seat, tile, _, penalty):
            return _after_discarding(felt, seat, tile, penalty)
        case RacksShown(racks):
            return replace(felt, mover=None, racks_left=racks)
        case HandScored():
            return replace(felt, result="scored", sheet=(*felt.sheet, event))
        case HandVoided():
            return replace(felt, mover=None, result="void")
        case GaveUp():
            return replace(felt, mover=None, gave_up=event)


def _stepped(felt: Felt101, seat: int, gained: int, put_on_table: Tiles = ()) -> Felt101:
    counts = changed(felt.counts, seat, felt.counts[seat] + gained)
    taken = None if felt.taken in put_on_table else felt.taken
    return replace(felt, step=felt.step + 1, counts=counts, taken=taken)


def _marking_last(felt: Felt101, seat: int, thrown: Thrown) -> tuple[tuple[Thrown, ...], ...]:
    return changed(felt.discards, seat, (*felt.discards[seat][:-1], thrown))


def _after_laying(felt: Felt101, seat: int, melds: tuple[Meld, ...]) -> Felt101:
    if not felt.openings[seat]:
        opening = opening_of(melds, felt.okey)
        fed = changed(felt.fed, left_of(seat), _fed_penalty(felt, opening.by))
        felt = replace(felt, openings=changed(felt.openings, seat, opening), fed=fed, has_just_opened=True)
    tiles = tuple(tile for meld in melds for tile in meld.tiles)
    owners = felt.owners + (seat,) * len(melds)
    return replace(_stepped(felt, seat, -len(tiles), tiles), melds=felt.melds + melds, owners=owners)


def _fed_penalty(felt: Felt101, by: Way) -> int:
    """For an opening that is being laid, which always holds the taken tile if there is one."""
    if not felt.options.fed_penalty or not felt.taken or felt.taken == felt.okey:
        return 0
    return _FED_FACTORS[by] * number_of(face_of(felt.taken, felt.okey))


def _penalties_with(felt: Felt101, seat: int, penalty: Penalty | None) -> tuple[tuple[Penalty, ...], ...]:
    return changed(felt.penalties, seat, (*felt.penalties[seat], penalty)) if penalty else felt.penalties


def _after_discarding(felt: Felt101, seat: int, tile: Tile, penalty: Penalty | None) -> Felt101:
    return replace(
        felt,
        discards=changed(felt.discards, seat, (*felt.discards[seat], Thrown(tile))),
        counts=changed(felt.counts, seat, felt.counts[seat] - 1),
        penalties=_penalties_with(felt, seat, penalty),
        mover=right_of(seat),
        step=0,
        drawn=False,
        has_put_back=False,
        has_just_opened=False,
        laid_off=(),
    )
