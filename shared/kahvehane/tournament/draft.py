"""A tournament's commit in the making: events, and all that follows from them."""

from collections.abc import Sequence
from functools import reduce

from kahvehane.table.game import Luck
from kahvehane.tournament import decide
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import Paired, TournamentEvent
from kahvehane.tournament.evolve import evolve
from kahvehane.tournament.state import Tournament


class Draft:
    """As a table's draft."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.events: list[TournamentEvent] = []
        self.luck: Luck | None = None
        """While this is set the draft is unfinished: fetch the numbers and `receive` them."""

    def add(self, events: Events) -> None:
        step: Events | Luck = events
        while step and not isinstance(step, Luck):
            self._apply(step)
            for event in step:
                if isinstance(event, Paired):
                    match = self.tournament.matches[event.round, event.place]
                    self._apply(decide.without_play(self.tournament, match))
            step = decide.next_automatic_step(self.tournament)
        self.luck = step if isinstance(step, Luck) else None

    def receive(self, numbers: Sequence[int]) -> None:
        self.add(decide.receive(self.tournament, numbers))

    def _apply(self, events: Events) -> None:
        self.events += events
        self.tournament = reduce(evolve, events, self.tournament)
