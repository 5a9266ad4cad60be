"""All that the rest of the site may know of a tournament's format."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from kahvehane.tournament.events import Paired, Terms
from kahvehane.tournament.state import Match, Tournament

MIN_PLAYERS = 4
MAX_PLAYERS = 256


Group = list[tuple[int, tuple[int, ...]]]
"""Its sides, the best first, each with its wins and the tie-breaks of a round robin."""


class Bracket(NamedTuple):
    name: Literal["main", "consolation"]
    sizes: dict[int, int]
    """How many matches each of its rounds has."""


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
    """Which of `third_place`, `rounds`, `lives` and `group_size` it heeds."""
    brackets: Callable[[Terms, int], list[Bracket]] | None = None
    """For so many sides, the rounds that are drawn as trees."""
    groups: Callable[[Tournament], list[Group]] | None = None
    lives_left: Callable[[Tournament], list[int]] | None = None
    """By side. A format that has them shows its standings throughout."""
    champion: Callable[[Tournament], int | None] | None = None
    """At the end. Without it, first place goes by the merits alone."""
    places_shown: int = 4
    """By a format that shows its standings only at the end."""
    going_on: int = 1
    """How many sides go on from a match that is not the final."""
    goes_on: Callable[[Tournament, Match, int], bool] | None = None
    """Whether a side has another match after this one. Without it, only `lives_left` puts one out."""
    withdraws_no_shows: bool = False
    """A side that misses two matches running is withdrawn."""
    for_four_seats: "Format | None" = None
    """Its form at tables of more than two sides. Without one, only games of two seats can be played."""
