"""A record, turn by turn."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kahvehane import installed
from kahvehane.record import Record
from kahvehane.table.events import Event, Lifecycle, RoundBegan, TimeCharged, TurnBegan


class Step(NamedTuple):
    turn: int
    """0 is the table before the first turn."""
    round: int
    seat: int
    used: int
    events: list[Event]
    before: Any
    after: Any


def steps_of(record: Record[Event]) -> Iterator[Step]:
    game = installed.game(record.game)
    state = before = game.start(record.setup)
    turn = round_ = 0
    events: list[Event] = []
    for event in record.events():
        if isinstance(event, RoundBegan):
            round_ = event.round
        elif isinstance(event, TurnBegan):
            turn, before, events = event.turn, state, []
            if turn == 1:
                yield Step(0, round_, event.seat, 0, [], state, state)
        elif isinstance(event, TimeCharged):
            yield Step(turn, round_, event.seat, event.used, list(events), before, state)
        elif not isinstance(event, Lifecycle):
            events.append(event)
            state = game.evolve(state, event)
