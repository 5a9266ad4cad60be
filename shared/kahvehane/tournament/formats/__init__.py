"""Each format says which matches are due next, and by what its sides are ranked."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from kahvehane.tournament.events import Paired, Standing, Terms
from kahvehane.tournament.formats import by_tables, knockout, round_robin, swiss
from kahvehane.tournament.state import Tournament


class Rules(NamedTuple):
    pairings: Callable[[Tournament], list[Paired]]
    merits: Callable[[Tournament], list[tuple[int, ...]]]
    """By side. More is better."""
    shows_tiebreaks: bool


_BY_TABLES = Rules(by_tables.pairings, by_tables.merits, shows_tiebreaks=False)
_FOR_TWO_SIDES = {
    "knockout": Rules(knockout.pairings, knockout.merits, shows_tiebreaks=False),
    "round_robin": Rules(round_robin.pairings, round_robin.merits, shows_tiebreaks=True),
    "swiss": Rules(swiss.pairings, swiss.merits, shows_tiebreaks=True),
}


def rules_of(terms: Terms) -> Rules:
    return _BY_TABLES if terms.is_by_tables else _FOR_TWO_SIDES[terms.format]


def standings(tournament: Tournament) -> tuple[Standing, ...]:
    """As things stand. Sides that tie share a rank, and are listed as they were drawn."""
    rules = rules_of(tournament.terms)
    merits = rules.merits(tournament)
    wins = Counter(match.winner for match in tournament.matches.values())
    best_first = sorted(merits, reverse=True)
    found = [
        Standing(1 + best_first.index(merit), side, wins[side], merit[1:] if rules.shows_tiebreaks else ())
        for side, merit in enumerate(merits)
    ]
    return tuple(sorted(found, key=lambda standing: standing.rank))
