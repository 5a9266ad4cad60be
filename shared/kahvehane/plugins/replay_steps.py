"""A record, turn by turn."""

from typing import Any, NamedTuple

from kahvehane.config import installed
from kahvehane.records.table import Record
from kahvehane.table.draft import fold
from kahvehane.table.events import Event, Opened, Returned, StoodIn, TimeCharged, TurnBegan, is_lifecycle
from kahvehane.table.state import Table, opened


class Step(NamedTuple):
    turn: int
    """0 is the table before the first turn."""
    table: Table
    seat: int
    stand_in: bool
    """The computer played it for a person who had left."""
    used: int
    events: list[Event]
    """The game's own, and people leaving and returning. One between turns belongs to the turn before it."""
    before: Any
    after: Any


def steps_of(record: Record[Event]) -> list[Step]:
    game = installed.game(record.game)
    first, *events = record.events()
    assert isinstance(first, Opened)
    table = opened(first)
    state = game.start(record.setup)
    steps: list[Step] = []
    for event in events:
        table, state = fold(game, table, state, [event])
        if isinstance(event, TurnBegan):
            step = Step(event.turn, table, event.seat, table.seats[event.seat].absent, 0, [], state, state)
            steps += [step] if steps else [step._replace(turn=0, events=[]), step]
        elif isinstance(event, TimeCharged):
            steps[-1] = steps[-1]._replace(used=event.used, table=table, after=state)
        elif steps and (isinstance(event, StoodIn | Returned) or not is_lifecycle(event)):
            steps[-1].events.append(event)
    if steps:
        steps[-1] = steps[-1]._replace(table=table, after=state)
    return steps
