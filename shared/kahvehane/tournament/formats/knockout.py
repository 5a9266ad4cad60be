"""Knockout. The first sides of the draw have the byes."""

from kahvehane.tournament.events import Paired, Terms
from kahvehane.tournament.format import Bracket, Format
from kahvehane.tournament.formats import brackets
from kahvehane.tournament.formats.by_tables import BY_TABLES
from kahvehane.tournament.state import Match, Tournament


def tree_for(sides: int) -> range:
    return range(1, brackets.rounds_for(sides) + 1)


def pairings(tournament: Tournament) -> list[Paired]:
    sides = len(tournament.sides)
    if not tournament.matches:
        return brackets.first_round(1, range(sides))
    return brackets.later_rounds(tournament, tree_for(sides))


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    return [*brackets.progress(tournament, tree_for(len(tournament.sides)))]


def goes_on(tournament: Tournament, match: Match, side: int) -> bool:
    return brackets.goes_on_in(tournament, tree_for(len(tournament.sides)), match, side)


def champion(tournament: Tournament) -> int | None:
    return brackets.winner_of(tournament, tree_for(len(tournament.sides))[-1])


def drawn_as(terms: Terms, sides: int) -> list[Bracket]:
    return [Bracket("main", brackets.sizes_of(tree_for(sides), terms.third_place))]


FORMAT = Format(
    "knockout",
    pairings,
    merits,
    options=("third_place", "finals", "seeding"),
    brackets=drawn_as,
    goes_on=goes_on,
    champion=champion,
    for_four_seats=BY_TABLES,
)
