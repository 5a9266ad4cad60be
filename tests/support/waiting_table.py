"""A table with no servers that only its host has sat down at, with real commits."""

import random

from msgspec.structs import replace

from kahvehane.table import decide
from kahvehane.table.commands import Contribute
from kahvehane.table.draft import Draft
from kahvehane.table.events import Opened
from kahvehane.table.ids import TableId
from kahvehane.table.timing import Moment
from kahvehane.table.versions import under_newest_rules
from kahvehane.table.withdrawal import withdraw
from kahvehane_dice.rules import commitment
from kahvehane_okey.rules import OKEY
from tests.support.offline_table import OfflineTable


class WaitingTable(OfflineTable):
    def __init__(self, *guests, game=OKEY, invited=(), places=(), changes=None, **options):
        self.game, self.commits, self.now = game, [], Moment(0)
        self.random = random.Random(0)
        self._seed = self.random.randbytes(32)
        setup = under_newest_rules(game, game.setup(options, game.settings_type(), None))
        setup = replace(setup, challenge=bool(invited), **changes or {})
        table = str(TableId.new(0, game.name, setup.kind, self.random.randbytes(12)))
        opened = Opened(table, setup, commitment(self._seed), "key", invited, 900_000, places)
        draft = Draft.opening(game, opened, self.now)
        draft.add(decide.sit(draft.table, "host"))
        self._keep(draft)
        self.sit(*guests)

    @property
    def players(self):
        return [seat.player for seat in self.table.seats]

    def sit(self, *players):
        for player in players:
            self.commit(decide.sit(self.table, player))

    def contribute(self, *players):
        for player in players:
            self.send(self.table.seat_of(player), Contribute(self.random.randbytes(32).hex()))

    def withdraw(self, player):
        """Returns the events that were decided."""
        if events := list(withdraw(self.game, self.table, self.state, player)):
            self.commit(events)
        return events

    def finished(self):
        """Everybody contributes, and the hand is played out. Returns the record."""
        if not self.table.outcome:
            self.contribute(*self.table.awaited if self.table.phase == "contributing" else ())
            self.play_for_the_absent()
        return self.revealed().record()
