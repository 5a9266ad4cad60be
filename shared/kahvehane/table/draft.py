"""A commit in the making: events, all that follows from them, and the state they lead to."""

from collections.abc import Iterable
from typing import Any, Self

from kahvehane.table.decide import Events, next_automatic_step
from kahvehane.table.events import Event, Opened, TurnBegan, is_lifecycle
from kahvehane.table.game import AnyGame, Luck
from kahvehane.table.state import Table, evolve, opened
from kahvehane.table.timing import Moment


def fold(game: AnyGame, table: Table, state: Any, events: Iterable[Event]) -> tuple[Table, Any]:
    """Apply events. Lifecycle events change the table, and a game's own change its state."""
    for event in events:
        if is_lifecycle(event):
            table = evolve(table, event)
        else:
            state = game.evolve(state, event)
    return table, state


class Draft:
    """The events of a commit that is not yet stored, and the state after them."""

    def __init__(self, game: AnyGame, table: Table, state: Any, now: Moment) -> None:
        self.game = game
        self.table = table
        self.state = state
        self.now = now
        self.events: list[Event] = []
        self.luck: Luck | None = None
        """While this is set the draft is unfinished: fetch the numbers and `receive` them."""

    @classmethod
    def opening(cls, game: AnyGame, event: Opened, now: Moment) -> Self:
        draft = cls(game, opened(event), game.start(event.setup), now)
        draft.add([event])
        return draft

    def add(self, events: Events) -> None:
        step: Events | Luck = events
        while step and not isinstance(step, Luck):
            self.events += step
            self.table, self.state = fold(self.game, self.table, self.state, step)
            waits = isinstance(step[-1], TurnBegan)  # for its player
            step = [] if waits else next_automatic_step(self.game, self.table, self.state, self.now)
        self.luck = step if isinstance(step, Luck) else None

    def receive(self, numbers: list[int]) -> None:
        self.add(self.game.receive(self.state, numbers))
