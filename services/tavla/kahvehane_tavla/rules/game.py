"""Tavla, in the shape that the kernel asks of a game."""

from collections.abc import Sequence
from typing import Any

from kahvehane.table.events import Event, Setup
from kahvehane.table.game import Audience, DiceRolls, Game, Scoring, read_options
from kahvehane_tavla.rules import decide, options
from kahvehane_tavla.rules.advice import Hint, Review
from kahvehane_tavla.rules.commands import ResignMatch, TavlaCommand
from kahvehane_tavla.rules.events import GameBegan, OpeningRolled, Rolled, TavlaEvent
from kahvehane_tavla.rules.match import Match, evolve


def rolls_in(events: Sequence[Event]) -> dict[str, Any]:
    return {"rolls": [event.dice for event in events if isinstance(event, OpeningRolled | Rolled)]}


class Tavla:
    name = "tavla"
    state_type = view_type = Match
    event_type: Any = TavlaEvent
    command_type: Any = TavlaCommand
    settings_type: Any = options.TavlaSettings
    hint_type = Hint
    review_type = Review
    leave_command = ResignMatch()
    scoring = Scoring("length", overshoot=1)
    dice = DiceRolls(frozenset({"opening_rolled", "rolled"}), count_in=lambda match: match.rolls)

    setup = staticmethod(options.setup)
    needs = staticmethod(decide.needs)
    receive = staticmethod(decide.receive)
    expire = staticmethod(decide.expire)
    command_behind = staticmethod(decide.command_behind)
    decide = staticmethod(decide.decide)
    evolve = follow = staticmethod(evolve)
    evidence = staticmethod(rolls_in)

    def start(self, setup: Setup) -> Match:
        chosen = read_options(setup.options, options.Options)
        return Match(chosen.length, opening=chosen.opening, starter=chosen.starter)

    def begin(self, match: Match) -> list[TavlaEvent]:
        return [GameBegan()]

    @staticmethod
    def asked(match: Match) -> int | None:
        return None if match.offer is None else 1 - match.offer

    def audience(self, event: TavlaEvent) -> Audience:
        return "all"

    def view(self, match: Match, seat: int | None) -> Match:
        return match


TAVLA: Game[Match, Match, TavlaEvent, TavlaCommand] = Tavla()
