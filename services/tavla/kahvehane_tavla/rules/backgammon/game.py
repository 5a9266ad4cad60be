"""Modern tavla, in the shape that the kernel asks of a game."""

from collections.abc import Sequence
from typing import Any

from kahvehane.table.events import Level, Setup
from kahvehane.table.game import Audience, Game, Scoring, read_options
from kahvehane_tavla.rules.backgammon import decide
from kahvehane_tavla.rules.backgammon.commands import CubeCommand
from kahvehane_tavla.rules.backgammon.events import CubeEvent
from kahvehane_tavla.rules.backgammon.match import CubeMatch, evolve
from kahvehane_tavla.rules.decide import receive
from kahvehane_tavla.rules.events import GameBegan
from kahvehane_tavla.rules.game import Tavla, rolls_in
from kahvehane_tavla.rules.options import CubeOptions, TavlaSettings, setup_of


class Backgammon:
    name = "backgammon"
    state_type = view_type = CubeMatch
    event_type: Any = CubeEvent
    command_type: Any = CubeCommand
    settings_type: Any = TavlaSettings
    hint_type = Tavla.hint_type
    review_type = Tavla.review_type
    leave_command = Tavla.leave_command
    scoring = Scoring("length", overshoot=47)  # a backgammon with the cube on 16
    dice = Tavla.dice

    needs = staticmethod(decide.needs)
    receive = staticmethod(receive)
    expire = staticmethod(decide.expire)
    command_behind = staticmethod(decide.command_behind)
    decide = staticmethod(decide.decide)
    evolve = follow = staticmethod(evolve)
    asked = staticmethod(Tavla.asked)
    evidence = staticmethod(rolls_in)

    def setup(self, chosen: dict[str, Any], settings: TavlaSettings, against: Level | None) -> Setup:
        return setup_of(read_options(chosen, CubeOptions), settings, against)

    def start(self, setup: Setup) -> CubeMatch:
        return CubeMatch(read_options(setup.options, CubeOptions).length)

    def begin(self, match: CubeMatch) -> Sequence[CubeEvent]:
        return [GameBegan()]

    def audience(self, event: CubeEvent) -> Audience:
        return "all"

    def view(self, match: CubeMatch, seat: int | None) -> CubeMatch:
        return match


BACKGAMMON: Game[CubeMatch, CubeMatch, CubeEvent, CubeCommand] = Backgammon()
