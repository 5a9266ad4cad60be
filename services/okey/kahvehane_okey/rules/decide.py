"""What each command, shuffle and spent clock causes."""

from collections.abc import Sequence

from kahvehane.refusal import Refused
from kahvehane.table.events import Outcome, StoodIn
from kahvehane.table.game import Act, Luck, Need, Rest
from kahvehane_okey.rules.commands import Discard, Draw, Finish, Leave, OkeyCommand, Show, Take
from kahvehane_okey.rules.deal import SEATS, SHUFFLE_BOUNDS, deal
from kahvehane_okey.rules.events import (
    Dealt,
    Discarded,
    Drew,
    Finished,
    FirstChosen,
    GaveUp,
    HandDrawn,
    IndicatorTurned,
    OkeyEvent,
    Piled,
    Received,
    Showed,
    Took,
)
from kahvehane_okey.rules.felt import side_of
from kahvehane_okey.rules.finishing import finish
from kahvehane_okey.rules.state import State, evolve
from kahvehane_okey.rules.tiles import Tile, okey_of

MAX_TURNS = 400
MISSED_TURNS = 2
Events = Sequence[OkeyEvent | StoodIn]


def needs(state: State) -> Need:
    felt = state.felt
    if felt.gave_up:
        return forfeit(felt.gave_up, felt.partners, felt.scores)
    if felt.result:
        if not felt.scores:
            winners = side_of(felt.result.seat, felt.partners) if isinstance(felt.result, Finished) else ()
            return Outcome("played", ranks_by([seat in winners for seat in range(SEATS)]))
        return Rest() if min(felt.scores) > 0 else Outcome("played", ranks_by(felt.scores), felt.scores)
    if felt.first is None:
        return Luck("first", (SEATS,))
    if felt.mover is None:
        return Luck(f"deal:{felt.hand}", SHUFFLE_BOUNDS)
    return Act(felt.mover, step=int(felt.drawn))


def forfeit(gave_up: GaveUp, partners: bool, scores: tuple[int, ...]) -> Outcome:
    losers = side_of(gave_up.seat, partners)
    return Outcome(gave_up.reason, ranks_by([seat not in losers for seat in range(SEATS)]), scores)


def receive(state: State, numbers: Sequence[int]) -> list[OkeyEvent]:
    felt = state.felt
    if felt.first is None:
        return [FirstChosen(numbers[0])]
    starter = (felt.first + felt.hand) % SEATS
    indicator, racks, pile = deal(numbers, starter)
    dealt = [Dealt(seat, rack) for seat, rack in enumerate(racks)]
    return [Piled(pile), *dealt, IndicatorTurned(felt.hand, starter, indicator)]


def decide(state: State, seat: int, command: OkeyCommand) -> Events:
    felt = state.felt
    rack = state.racks[seat]
    if isinstance(command, Draw | Take) and felt.drawn:
        raise Refused("already_drawn", "you hold 15 tiles; put one down")
    if isinstance(command, Discard | Finish):
        if not felt.drawn:
            raise Refused("too_early", "draw or take a tile first")
        if command.tile is not None and command.tile not in rack:
            raise Refused("no_such_tile", "that tile is not on your rack")
    match command:
        case Draw():
            return _draw(state, seat)
        case Take():
            assert felt.offered
            return [Took(seat, felt.offered)]
        case Discard(tile=tile):
            return _discard(state, seat, tile, automatic=False)
        case Finish(tile=chosen):
            assert felt.indicator
            return [finish(seat, felt.indicator, rack, chosen, felt.renkli)]
        case Show():
            return _show(state, seat)
        case Leave():
            return [GaveUp(seat, "resigned") if state.practice else StoodIn(seat)]


def expire(state: State, seat: int) -> Events:
    if state.practice:
        return [GaveUp(seat, "timeout")]
    drawing = [] if state.felt.drawn else _draw(state, seat)
    for event in drawing:
        state = evolve(state, event)
    assert state.felt.indicator
    # The newest tile goes, so that the rack is as its owner left it.
    tile = next(tile for tile in reversed(state.racks[seat]) if tile != okey_of(state.felt.indicator))
    absent = [StoodIn(seat)] if state.missed[seat] + 1 >= MISSED_TURNS else []
    return [*drawing, *_discard(state, seat, tile, automatic=True), *absent]


def command_behind(
    event: OkeyEvent | StoodIn, _state: State, round_: int, turn: int
) -> tuple[int, OkeyCommand] | None:
    if isinstance(event, Received | Drew):
        return event.seat, Draw(turn=turn)
    if isinstance(event, Took):
        return event.seat, Take(turn=turn)
    if isinstance(event, Discarded):
        return event.seat, Discard(event.tile, turn=turn)
    if isinstance(event, Finished):
        return event.seat, Finish(event.tile, turn=turn)
    if isinstance(event, Showed):
        return event.seat, Show(round_)
    return (event.seat, Leave()) if isinstance(event, GaveUp | StoodIn) else None


def _draw(state: State, seat: int) -> list[OkeyEvent]:
    return [Received(seat, state.pile[0]), Drew(seat)]


def _discard(state: State, seat: int, tile: Tile, automatic: bool) -> list[OkeyEvent]:
    discarded = Discarded(seat, tile, automatic)
    turns = 1 + sum(map(len, state.felt.discards))
    return [discarded] if state.pile and turns < MAX_TURNS else [discarded, HandDrawn()]


def _show(state: State, seat: int) -> Events:
    felt = state.felt
    if not felt.scores:
        raise Refused("no_score", "a single hand keeps no score, so there is nothing to show for")
    if felt.indicator not in state.racks[seat]:
        raise Refused("no_such_tile", "the indicator's twin is not on your rack")
    if felt.shown is not None or not felt.may_show(seat):
        raise Refused("too_late_to_show", "the twin is shown once, before your first draw or discard")
    return [Showed(seat)]


def ranks_by(merits: Sequence[int]) -> tuple[int, ...]:
    return tuple(1 + sum(other > own for other in merits) for own in merits)
