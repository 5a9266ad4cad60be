"""All that the rest of the site may know of a tournament's format."""

from collections.abc import Callable
from typing import NamedTuple

from kahvehane.tournament.events import Paired, Terms
from kahvehane.tournament.state import Match, Tournament

MIN_PLAYERS = 4
MAX_PLAYERS = 256


class Format(NamedTuple):
    name: str
    pairings: Callable[[Tournament], list[Paired]]
    """The matches that are due now."""
    merits: Callable[[Tournament], list[tuple[int, ...]]]
    """By side. More is better."""
    tiebreaks: tuple[str, ...] = ()
    """The names of the merits after wins. A format that has them shows its standings throughout."""
    max_players: int = MAX_PLAYERS
    options: tuple[str, ...] = ()
    """Which of `third_place` and `rounds` it heeds."""
    bracket: Callable[[Terms, int], list[int]] | None = None
    """For so many sides, how many matches each round has, if they are drawn as a bracket."""
    going_on: int = 1
    """How many sides go on from a match that is not the final."""
    goes_on: Callable[[Tournament, Match, int], bool] | None = None
    """Whether a side has another match after this one. Without it, every side plays to the end."""
    withdraws_no_shows: bool = False
    """A side that misses two matches running is withdrawn."""
    for_four_seats: "Format | None" = None
    """Its form at tables of more than two sides. Without one, only games of two seats can be played."""
