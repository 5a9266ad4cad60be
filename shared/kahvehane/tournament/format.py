"""All that the rest of the site may know of a tournament's format."""

from collections.abc import Callable, Sequence
from functools import partial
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


def free_seats_in(number: int, tournament: Tournament) -> list[Paired]:
    """This round's byes and short tables that have not begun. The worst seed's comes first."""
    found = [
        Paired(*match.key, match.sides)
        for match in tournament.in_round(number)
        if len(match.sides) < tournament.terms.sides_at_a_table
        and not (match.has_begun or all(map(tournament.is_out, match.sides)))
    ]
    return sorted(found, key=lambda each: (len(each.sides), -each.sides[0]))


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
    """The fields of a plan that it heeds. `finals` stands for the lengths of the last two rounds."""
    vacancies: Callable[[Tournament], Sequence[Paired | None]] = partial(free_seats_in, 1)
    """The matches that a latecomer could join, in order of preference. None is to wait for the next round."""
    fixtures: Callable[[Tournament], list[Paired]] | None = None
    """The matches that are known before they are due."""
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
    pairs_by_scores: bool = False
    """Its pairings depend on the scores too, and not only on who won."""
    counts_places: bool = False
    """The first of its merits is not wins, but points for the places at each table."""
    for_four_seats: "Format | None" = None
    """Its form at tables of more than two sides. Without one, only games of two seats can be played."""
    for_pairs: "Format | None" = None
    """Its form for two pairs, if that differs."""
