"""Knockout. A match is paired as soon as the two before it are decided."""

from kahvehane.tournament.events import Paired, Terms
from kahvehane.tournament.format import Format
from kahvehane.tournament.formats.by_tables import BY_TABLES
from kahvehane.tournament.state import Match, Tournament

THIRD_PLACE = 1
"""Its place in the last round."""


def rounds_for(sides: int) -> int:
    return (sides - 1).bit_length()


def pairings(tournament: Tournament) -> list[Paired]:
    rounds = rounds_for(len(tournament.sides))
    if not tournament.matches:
        return _first_round(len(tournament.sides))
    due = []
    for number in range(2, rounds + 1):
        for place in range(2 ** (rounds - number)):
            before = [tournament.matches.get((number - 1, 2 * place + n)) for n in (0, 1)]
            decided = [match for match in before if match and match.result]
            if len(decided) < 2 or (number, place) in tournament.matches:
                continue
            due.append(Paired(number, place, tuple(side for match in decided for side in match.in_order[:1])))
            if number == rounds and tournament.terms.third_place:
                losers = tuple(side for match in decided for side in _losers_of(tournament, match))
                due.append(Paired(number, THIRD_PLACE, losers))
    return due


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """The round that a side has reached, and whether it won the match for third place."""
    last = rounds_for(len(tournament.sides))
    reached = [1] * len(tournament.sides)
    third = None
    for match in tournament.matches.values():
        for side in match.in_order[:1]:
            if (match.round, match.place) == (last, THIRD_PLACE):
                third = side
            else:
                reached[side] = match.round + 1
    return [(each, int(side == third)) for side, each in enumerate(reached)]


def goes_on(tournament: Tournament, match: Match, side: int) -> bool:
    to_go = rounds_for(len(tournament.sides)) - match.round
    plays_for_third = to_go == 1 and tournament.terms.third_place and side in _losers_of(tournament, match)
    return plays_for_third or (to_go > 0 and side in match.in_order[:1])


def bracket(terms: Terms, sides: int) -> list[int]:
    matches = [2**to_go for to_go in reversed(range(rounds_for(sides)))]
    if terms.third_place and len(matches) > 1:
        matches[-1] += 1
    return matches


def _losers_of(tournament: Tournament, match: Match) -> list[int]:
    """Not one that stayed away."""
    if tournament.terms.rules and match.result and match.result.how == "awarded":
        return [side for side in match.sides if side != match.winner]
    return match.in_order[1:]


def _first_round(sides: int) -> list[Paired]:
    """The first sides of the draw have the byes, and are spread evenly over the bracket."""
    line = [0]
    while len(line) < sides:
        line = [each for side in line for each in (side, 2 * len(line) - 1 - side)]
    pairs = zip(line[::2], line[1::2], strict=True)
    return [
        Paired(1, place, tuple(side for side in pair if side < sides)) for place, pair in enumerate(pairs)
    ]


FORMAT = Format(
    "knockout",
    pairings,
    merits,
    options=("third_place",),
    bracket=bracket,
    goes_on=goes_on,
    for_four_seats=BY_TABLES,
)
