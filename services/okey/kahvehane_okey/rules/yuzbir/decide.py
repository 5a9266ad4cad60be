"""What each command, shuffle and timeout causes in 101."""

from collections.abc import Sequence
from functools import reduce

from kahvehane.refusal import Refused
from kahvehane.table.events import Outcome, StoodIn
from kahvehane.table.game import Act, Luck, Need, Rest
from kahvehane_okey.rules.commands import Leave
from kahvehane_okey.rules.deal import SEATS, SHUFFLE_BOUNDS, deal
from kahvehane_okey.rules.decide import MISSED_TURNS, forfeit, ranks_by
from kahvehane_okey.rules.events import (
    Dealt,
    Drew,
    FirstChosen,
    GaveUp,
    IndicatorTurned,
    Piled,
    Received,
    Took,
)
from kahvehane_okey.rules.tiles import COLOURS, Tile, Tiles, face_of, number_of
from kahvehane_okey.rules.yuzbir import table_moves
from kahvehane_okey.rules.yuzbir.commands import (
    Discard,
    Draw,
    Lay,
    LayOff,
    PutBack,
    Swap,
    TableMove,
    Take,
    YuzbirCommand,
)
from kahvehane_okey.rules.yuzbir.events import (
    HandVoided,
    Laid,
    LaidOff,
    RacksShown,
    Swapped,
    TileDiscarded,
    TileReturned,
    YuzbirEvent,
)
from kahvehane_okey.rules.yuzbir.felt import RACK, Felt101
from kahvehane_okey.rules.yuzbir.scoring import discard_penalty, doublings_of, score_hand
from kahvehane_okey.rules.yuzbir.state import State, evolve

Events = Sequence[YuzbirEvent | StoodIn]


def needs(state: State) -> Need:
    felt = state.felt
    if felt.gave_up:
        return forfeit(felt.gave_up, felt.options.partners, felt.totals)
    if len(felt.sheet) == felt.options.hands:
        return Outcome("played", ranks_by([-total for total in felt.totals]), felt.totals)
    if felt.result:
        return Rest()
    if felt.first is None:
        return Luck("first", (SEATS,))
    if felt.mover is None:
        return Luck(f"deal:{felt.hand}", SHUFFLE_BOUNDS)
    return Act(felt.mover, felt.step)


def receive(state: State, numbers: Sequence[int]) -> list[YuzbirEvent]:
    felt = state.felt
    if felt.first is None:
        return [FirstChosen(numbers[0])]
    starter = (felt.first + felt.hand) % SEATS
    indicator, racks, pile = deal(numbers, starter, RACK)
    dealt = [Dealt(seat, rack) for seat, rack in enumerate(racks)]
    return [Piled(pile), *dealt, IndicatorTurned(felt.hand, starter, indicator)]


def decide(state: State, seat: int, command: YuzbirCommand) -> Events:
    felt = state.felt
    rack = state.racks[seat]
    if isinstance(command, Draw | Take) and felt.drawn:
        raise Refused("already_drawn", "you have had this turn's tile")
    if isinstance(command, TableMove | Discard) and not felt.drawn:
        raise Refused("too_early", "draw or take a tile first")
    match command:
        case Draw():
            return _draw(state, seat)
        case Take():
            if not felt.offered:
                raise Refused("must_draw", "after putting a tile back, draw from the pile")
            return [Took(seat, felt.offered)]
        case PutBack():
            if not felt.taken:
                raise Refused("nothing_taken", "there is no taken tile to put back")
            return [TileReturned(seat, felt.taken, "put_back" if felt.options.put_back_penalty else None)]
        case Lay(melds=melds):
            return _with_any_void(state, table_moves.lay(felt, seat, rack, melds))
        case LayOff(tile=tile, meld=index, end=end):
            return [table_moves.lay_off(felt, seat, rack, tile, index, end)]
        case Swap(tile=tile, meld=index):
            return [table_moves.swap(felt, seat, rack, tile, index)]
        case Discard(tile=tile):
            table_moves.require_on_rack(rack, (tile,))
            if felt.taken:
                raise Refused("taken_tile_unused", f"the taken {felt.taken} must go on the table, or back")
            return _discard(state, seat, tile, automatic=False)
        case Leave():
            return [GaveUp(seat, "resigned") if state.practice else StoodIn(seat)]


def expire(state: State, seat: int) -> Events:
    if state.practice:
        return [GaveUp(seat, "timeout")]
    events: list[YuzbirEvent] = [TileReturned(seat, state.felt.taken)] if state.felt.taken else []
    if state.felt.taken or not state.felt.drawn:
        events += _draw(state, seat)
    state = reduce(evolve, events, state)
    tile = _automatic_discard(state.felt, state.racks[seat])
    absent = [StoodIn(seat)] if state.missed[seat] + 1 >= MISSED_TURNS else []
    return [*events, *_discard(state, seat, tile, automatic=True), *absent]


def command_behind(
    event: YuzbirEvent | StoodIn, state: State, _round: int, turn: int
) -> tuple[int, YuzbirCommand] | None:
    step = state.felt.step
    if isinstance(event, Received | Drew):
        return event.seat, Draw(turn=turn, step=step)
    if isinstance(event, Took):
        return event.seat, Take(turn=turn, step=step)
    if isinstance(event, TileReturned):
        return event.seat, PutBack(turn=turn, step=step)
    if isinstance(event, Laid):
        return event.seat, Lay(event.melds, turn=turn, step=step)
    if isinstance(event, LaidOff):
        return event.seat, LayOff(event.tile, event.meld, event.end, turn=turn, step=step)
    if isinstance(event, Swapped):
        return event.seat, Swap(event.tile, event.meld, turn=turn, step=step)
    if isinstance(event, TileDiscarded):
        return event.seat, Discard(event.tile, turn=turn, step=step)
    return (event.seat, Leave()) if isinstance(event, GaveUp | StoodIn) else None


def _draw(state: State, seat: int) -> list[YuzbirEvent]:
    return [Received(seat, state.pile[0]), Drew(seat)]


def _with_any_void(state: State, laid: Laid) -> Events:
    openings = evolve(state, laid).felt.openings
    return [laid, HandVoided()] if all(each and each.by == "pairs" for each in openings) else [laid]


def _discard(state: State, seat: int, tile: Tile, automatic: bool) -> list[YuzbirEvent]:
    finishes = len(state.racks[seat]) == 1
    discarded = TileDiscarded(seat, tile, automatic, None if finishes else discard_penalty(state.felt, tile))
    if state.pile and not finishes:
        return [discarded]
    doublings = doublings_of(state.felt, seat, tile) if finishes else ()
    after = evolve(state, discarded)
    shown = tuple(
        rack if opening else () for rack, opening in zip(after.racks, after.felt.openings, strict=True)
    )
    return [
        discarded,
        RacksShown(shown),
        score_hand(after.felt, after.racks, seat if finishes else None, doublings),
    ]


def _automatic_discard(felt: Felt101, rack: Tiles) -> Tile:
    def order(tile: Tile) -> tuple[bool, bool, int, int]:
        face = face_of(tile, felt.okey)
        return tile == felt.okey, bool(discard_penalty(felt, tile)), number_of(face), COLOURS.index(face[0])

    return min(rack, key=order)
