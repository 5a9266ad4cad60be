"""The decisions in a table's record, each with what its player could see."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from kahvehane.config import installed
from kahvehane.records.table import Record
from kahvehane.table.events import Event, Returned, StoodIn
from kahvehane_okey.bot.judging import Decision
from kahvehane_okey.rules.events import Cleared, Discarded, Drew, Finished, Received, Took
from kahvehane_okey.rules.yuzbir.events import Laid, LaidOff, Swapped, TileDiscarded, TileReturned

_TABLE_MOVES = (Laid, LaidOff, Swapped)
_END_A_TURN = (Discarded, TileDiscarded, Finished)


def decisions_in(record: Record[Event]) -> list[Decision]:
    found: list[Decision] = []
    for decision in _each_decision(record):
        if isinstance(decision.played[0], Took) and found:
            found[-1] = found[-1]._replace(was_taken=True)
        found.append(decision)
    return found


def _each_decision(record: Record[Event]) -> Iterator[Decision]:
    """A turn that was cut short has none.

    If a tile is taken and put back, `played` is its return and the draw, and `sight` is from before the take.
    """
    game = installed.game(record.game)
    state = game.start(record.setup)
    turns: Counter[int] = Counter()
    absent = set()
    getting: Decision | None = None
    putting: Decision | None = None
    for event in record.events():
        seat = getattr(event, "seat", 0)
        if isinstance(event, StoodIn):
            absent.add(seat)
        elif isinstance(event, Returned):
            absent.discard(seat)
        elif isinstance(event, Cleared):
            turns.clear()
            getting = putting = None
        elif isinstance(event, TileReturned) and getting:
            getting = getting._replace(played=(event, Drew(seat)))
            putting = None
        elif isinstance(event, (Received, Took, *_TABLE_MOVES, *_END_A_TURN)):
            begun = Decision(state.felt.hand, turns[seat] + 1, seat, game.view(state, seat), ())
            if isinstance(event, Received | Took):
                got = event if isinstance(event, Took) else Drew(seat)
                getting = getting or begun._replace(played=(got,))
            else:
                putting = putting or begun
                putting = putting._replace(played=(*putting.played, event))
        if isinstance(event, _END_A_TURN):
            is_own = seat not in absent and not getattr(event, "automatic", False)
            yield from (each._replace(is_own=is_own) for each in (getting, putting) if each)
            turns[seat] += 1
            getting = putting = None
        if isinstance(event, game.event_type):
            state = game.evolve(state, event)


def turns_in(record: Record[Event]) -> list[list[Decision]]:
    """A turn's decisions stay together, because in 101 a take is valued by what was then laid too."""
    by_turn = groupby(decisions_in(record), key=lambda each: (each.hand, each.seat, each.turn))
    return [list(decisions) for _, decisions in by_turn]
