"""A table with no servers: the referee's own decisions, with time and dice in the test's hands."""

import random
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from kahvehane.refusal import Refused
from kahvehane.table import decide
from kahvehane.table.commands import Contribute
from kahvehane.table.draft import Draft
from kahvehane.table.events import Opened
from kahvehane.table.timing import Moment
from kahvehane.table.versions import LIFECYCLE, under_newest_rules
from kahvehane_tavla.rules import TAVLA, Play
from tests.support.positions import moves

EXPIRY = 900_000


class PureTable:
    """Each method returns the events that it caused."""

    def __init__(
        self, game=TAVLA, rolls=(), seed=0, invited=(), against=None, lifecycle=LIFECYCLE, **options
    ):
        self.game = game
        self.rolls = list(rolls)
        self.now = Moment(0)
        self.log = []
        self._random = random.Random(seed)
        setup = under_newest_rules(game, game.setup(options, game.settings_type(), against))
        setup = replace(setup, lifecycle=lifecycle)
        draft = Draft.opening(game, Opened("table", setup, "commitment", "key", invited, EXPIRY), self.now)
        self._keep(draft)

    def sit(self, player):
        return self._commit(decide.sit(self.table, player))

    def sit_at(self, player, place):
        return self._commit(decide.sit_at(self.table, player, place))

    def begin(self):
        seats = range(len(self.table.invited) or self.table.setup.seats)
        for seat in seats:
            self.sit(f"player {seat}")
        for seat in seats:
            self.send(seat, Contribute(f"{seat:064x}"))
        return self

    def send(self, seat, command):
        return self._commit(decide.decide(self.game, self.table, self.state, seat, command))

    def bot(self, seat, command):
        return self._commit(decide.decide_for_computer(self.game, self.table, self.state, seat, command))

    def play(self, text):
        turn = self.table.turn
        return self.send(turn.seat, Play(moves(text), turn=turn.number))

    def wait(self, seconds, stopped=0):
        self.now = Moment(self.now.time + round(1000 * seconds), self.now.stopped + 1000 * stopped)
        return self._commit(decide.due(self.game, self.table, self.state, self.now))

    def _commit(self, events):
        draft = Draft(self.game, self.table, self.state, self.now)
        draft.add(events)
        while draft.luck:
            chance = [self._random.randrange(bound) for bound in draft.luck.bounds]
            draft.receive([die - 1 for die in self.rolls.pop(0)] if self.rolls else chance)
        return self._keep(draft)

    def _keep(self, draft):
        self.table, self.state = draft.table, draft.state
        self.log += draft.events
        return draft.events


def given(sides, dice, then=(), **options):
    """White is to play `dice` in this position, and `then` are the next rolls."""
    bench = PureTable(rolls=[(2, 1), *then], **options).begin()
    bench.state = replace(bench.state, sides=sides, dice=dice)
    return bench


@contextmanager
def refused(code):
    with pytest.raises(Refused) as caught:
        yield caught
    assert caught.value.code == code
