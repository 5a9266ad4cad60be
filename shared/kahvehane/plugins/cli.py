"""A game's part in the command line."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, get_args

import click

from kahvehane.api.frames import View
from kahvehane.config import installed
from kahvehane.plugins.replay_steps import Step
from kahvehane.table.commands import Command
from kahvehane.table.events import Level
from kahvehane.table.state import Turn

LEVEL_OPTION = click.option(
    "--level", type=click.Choice(get_args(Level)), default="medium", help="Which bot to ask."
)


class RandomPlayer(NamedTuple):
    """For `kahvehane load`."""

    seats: int
    options: dict[str, Any]
    """Those of the shortest match."""
    usual_turns: int
    choose: Callable[[Any, Turn], Command]
    """From the seat's view to a legal command."""
    choose_well: Callable[[View], Command] | None = None
    """For a tournament, if random play would never end its matches."""


class TerminalReplay(NamedTuple):
    """For `kahvehane replay`. Each function also takes the seat whose view is shown, or None for all."""

    seat_names: Sequence[str]
    describe: Callable[[Step, int | None], Iterable[str]]
    draw: Callable[[Any, int | None], Iterable[str]]
    """From the game's state to lines of text."""


class CliPart(NamedTuple):
    commands: click.Command | None = None
    """They appear as `kahvehane <ruleset>`."""
    random_player: RandomPlayer | None = None
    replay: TerminalReplay | None = None


def cli_parts() -> dict[str, CliPart]:
    return installed.parts("cli")
