"""Round robin, by the circle method. A round begins when the one before it is over."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import partial

from msgspec.structs import replace

from kahvehane.tournament.events import Paired
from kahvehane.tournament.format import Format
from kahvehane.tournament.state import Match, Tournament


def rounds_for(sides: int) -> int:
    return sides + sides % 2 - 1


def pairs_in(number: int, sides: int) -> list[tuple[int, int]]:
    """None after the last round."""
    if number > rounds_for(sides):
        return []
    circle = list(range(sides + sides % 2))  # whoever meets the extra one rests
    turned = [0, *circle[number:], *circle[1:number]]
    pairs = [(turned[n], turned[-1 - n]) for n in range(len(circle) // 2)]
    return [pair for pair in pairs if sides not in pair]


def pairings(tournament: Tournament) -> list[Paired]:
    number = tournament.last_round + 1
    pairs = [] if tournament.unfinished else pairs_in(number, len(tournament.sides))
    return [Paired(number, place, pair) for place, pair in enumerate(pairs)]


def fixtures(tournament: Tournament) -> list[Paired]:
    sides = len(tournament.sides)
    return [
        Paired(number, place, pair)
        for number in range(tournament.last_round + 1, rounds_for(sides) + 1)
        for place, pair in enumerate(pairs_in(number, sides))
    ]


def rest_in_first_round(pair: Callable[[Tournament], list[Paired]], tournament: Tournament) -> list[Paired]:
    """A latecomer meets whoever rests, if that leaves the first round's other matches as they are."""
    latecomer = len(tournament.sides)
    paired = {match.sides for match in tournament.matches.values()}
    wanted = {each.sides for each in pair(replace(tournament, sides=(*tournament.sides, ()), matches={}))}
    if tournament.last_round > 1 or len(wanted) != len(paired) + 1 or not paired < wanted:
        return []
    [added] = wanted - paired
    return [Paired(1, len(paired), added[:1])] if added[1] == latecomer else []


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    return merits_in(tournament.matches.values(), len(tournament.sides))


def merits_in(matches: Collection[Match], sides: int) -> list[tuple[int, ...]]:
    """Wins, then wins against those with as many, then points difference."""
    wins = Counter(match.winner for match in matches)
    among_tied = Counter(match.winner for match in matches if wins[match.sides[0]] == wins[match.sides[1]])
    difference: Counter[int] = Counter()
    for match in matches:
        if match.result and match.result.scores:
            lead = match.result.scores[0] - match.result.scores[1]
            difference[match.sides[0]] += lead
            difference[match.sides[1]] -= lead
    return [(wins[side], among_tied[side], difference[side]) for side in range(sides)]


FORMAT = Format(
    "round_robin",
    pairings,
    merits,
    ("wins among tied", "difference"),
    max_players=20,
    options=("round_days",),
    vacancies=partial(rest_in_first_round, pairings),
    fixtures=fixtures,
)
