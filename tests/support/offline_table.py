"""Whole tables with no servers, as a site would have stored them: real commits, and dice from a seed."""

import random

from msgspec import Raw, json

from kahvehane.api.frames import View
from kahvehane.log.snapshot import checkpoint_of
from kahvehane.records.signing import signed
from kahvehane.records.table import record_of
from kahvehane.table import decide
from kahvehane.table.commands import Contribute
from kahvehane.table.draft import Draft
from kahvehane.table.events import Opened, Revealed
from kahvehane.table.ids import TableId
from kahvehane.table.timing import Moment
from kahvehane.table.versions import under_newest_rules
from kahvehane_dice.rules import commitment, draw
from kahvehane_okey.bot.turn import next_command
from kahvehane_okey.bot.yuzbir.turn import LEVELS, choose
from kahvehane_okey.rules import OKEY, Leave, Take
from kahvehane_tavla.cli.random_player import random_command, random_play
from kahvehane_tavla.rules import TAVLA
from tests.support.okey import plain_step

SIGNING_KEY = bytes(range(32))
FAR_AHEAD = 10**10
"""A start in play time that no site has reached, so no deadline passes while a table is stored."""
DAWN = 1_700_000_000_000


class OfflineTable:
    def __init__(self, game=TAVLA, seed=0, players=None, start=0, shard=0, **options):
        self.game, self.commits, self.now = game, [], Moment(start)
        self.random = random.Random(seed)
        self._seed = self.random.randbytes(32)
        setup = under_newest_rules(game, game.setup(options, game.settings_type(), None))
        table = str(TableId.new(shard, game.name, setup.kind, self.random.randbytes(12)))
        players = players or [f"{n:020}" for n in range(setup.seats)]
        draft = Draft.opening(
            game, Opened(table, setup, commitment(self._seed), "key", (), start + 900_000), self.now
        )
        draft.add(decide.sit(draft.table, players[0]))
        self._keep(draft)
        for player in players[1:]:
            self.commit(decide.sit(self.table, player))
        for seat in range(setup.seats):
            self.send(seat, Contribute(self.random.randbytes(32).hex()))

    def send(self, seat, command):
        self.commit(decide.decide(self.game, self.table, self.state, seat, command))

    def wait(self, milliseconds):
        self.now = Moment(self.now.time + milliseconds)
        if due := decide.due(self.game, self.table, self.state, self.now):
            self.commit(due)

    def play(self, turns=10**6):
        """At random, to the end or until that many turns have been played."""
        while not self.table.outcome and (self.table.turns <= turns or not self.table.turn):
            self.wait(self.random.randrange(500, 3000))
            if (turn := self.table.turn) and self.table.turns <= turns:
                self.send(turn.seat, self._choice(turn))
        return self

    def play_for_the_absent(self, everyone=False):
        """At okey, to the end. The computer plays the seats that it holds, and people play as well as it."""
        for seat in range(4) if everyone else ():
            self.send(seat, Leave())
        while not self.table.outcome:
            if not (turn := self.table.turn):
                self.wait(self.table.setup.timing.rest)
                continue
            view = View(0, turn.seat, self.table, Raw(json.encode(OKEY.view(self.state, turn.seat))))
            order = decide.decide_for_computer if self.table.awaits_computer else decide.decide
            self.commit(order(OKEY, self.table, self.state, turn.seat, next_command(view)))
        return self

    def revealed(self):
        self.commit([Revealed(self._seed.hex())])
        return self

    def record(self):
        return json.decode(json.encode(signed(record_of(self.game, self.commits), SIGNING_KEY)))

    def commit(self, events):
        draft = Draft(self.game, self.table, self.state, self.now)
        draft.add(events)
        while draft.luck:
            contributions = [seat.contribution for seat in draft.table.seats]
            draft.receive(
                draw(self._seed, draft.table.id, contributions, draft.luck.label, draft.luck.bounds)
            )
        self._keep(draft)

    def _choice(self, turn):
        if self.game.name == "tavla":
            random.seed(self.random.random())
            return random_play(self.state, turn)
        if self.game.name == "backgammon":
            random.seed(self.random.random())
            return random_command(self.state, turn)
        if self.game.name == "yuzbir":
            return choose(LEVELS["medium"], self.game.view(self.state, turn.seat), turn.number)
        if self.state.felt.offered and self.random.random() < 0.2:
            return Take(turn=turn.number)
        return plain_step(OKEY.view(self.state, turn.seat), turn)

    def _keep(self, draft):
        self.table, self.state = draft.table, draft.state
        self.commits.append(checkpoint_of(draft, len(self.commits) + 1, DAWN + self.now.time, {}))
