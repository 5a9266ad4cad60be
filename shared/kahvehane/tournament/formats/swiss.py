"""Swiss. Each round is a maximum-weight matching, in which equal scores weigh most."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import combinations

from kahvehane.tournament.events import Paired
from kahvehane.tournament.format import Format
from kahvehane.tournament.formats import swiss_tables
from kahvehane.tournament.formats.brackets import rounds_for
from kahvehane.tournament.formats.matching import (
    BYE,
    Pair,
    are_seeds_at_the_start,
    as_round,
    best_matching,
    meetings_in,
    salt_for,
    weight_of,
)
from kahvehane.tournament.state import Tournament

_SMALL_FIELD = 8


def rounds_of(tournament: Tournament) -> int:
    sides = tournament.drawn
    return min(tournament.terms.rounds or rounds_for(sides) + 1, sides - 1)


def pairings(tournament: Tournament) -> list[Paired]:
    """None either if somebody would have to meet an opponent, or have a bye, for the second time."""
    number = tournament.last_round + 1
    if tournament.unfinished or number > rounds_of(tournament):
        return []
    playing = [side for side in range(len(tournament.sides)) if not tournament.is_out(side)]
    if len(playing) < 2:
        return []
    wins = Counter(match.winner for match in tournament.matches.values())
    wins[BYE] = -1  # fewer than any side has
    met = meetings_in(tournament)
    nodes = playing + [BYE] * (len(playing) % 2)
    salt = salt_for(tournament, number)

    def cost_of(one: int, other: int) -> int:
        return (wins[one] - wins[other]) ** 2 + are_seeds_at_the_start(tournament, number, one, other)

    weights = {
        (one, other): weight_of(cost_of(one, other), salt, one, other)
        for one, other in combinations(nodes, 2)
        if frozenset((one, other)) not in met
    }
    rounds_after = rounds_of(tournament) - number
    pairs = _best_that_leaves_room(nodes, weights, rounds_after) or best_matching(nodes, weights)
    if 2 * len(pairs) < len(nodes):
        return []
    pairs.sort(key=lambda pair: (BYE in pair, -wins[pair[0]] - wins[pair[1]], pair))
    return as_round(number, pairs)


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """Wins, then Buchholz: the sum of the opponents' wins."""
    wins = Counter(match.winner for match in tournament.matches.values())
    buchholz: Counter[int] = Counter()
    for match in tournament.matches.values():
        if match.result and len(match.sides) == 2:
            one, other = match.sides
            buchholz[one] += wins[other]
            buchholz[other] += wins[one]
    return [(wins[side], buchholz[side]) for side in range(len(tournament.sides))]


def merits_of_pairs(tournament: Tournament) -> list[tuple[int, ...]]:
    """Wins, then the game's own points."""
    points = swiss_tables.game_points(tournament)
    return [(wins, points[side]) for side, (wins, _) in enumerate(merits(tournament))]


def _best_that_leaves_room(nodes: list[int], weights: dict[Pair, int], rounds_after: int) -> list[Pair]:
    """In a small field the best matching can leave a later round with none, so all are tried in turn."""
    if len(nodes) > _SMALL_FIELD:
        return []
    best_first = sorted(_matchings(nodes, weights), key=lambda pairs: -sum(weights[pair] for pair in pairs))
    return next((pairs for pairs in best_first if _has_room(nodes, weights.keys() - pairs, rounds_after)), [])


def _has_room(nodes: list[int], allowed: set[Pair], rounds: int) -> bool:
    return not rounds or any(
        _has_room(nodes, allowed - set(pairs), rounds - 1) for pairs in _matchings(nodes, allowed)
    )


def _matchings(nodes: list[int], allowed: Collection[Pair]) -> Iterator[list[Pair]]:
    if not nodes:
        yield []
    for other in nodes[1:]:
        if (nodes[0], other) in allowed:
            for rest in _matchings([node for node in nodes[1:] if node != other], allowed):
                yield [(nodes[0], other), *rest]


_FOR_TWO = Format(
    "swiss",
    pairings,
    merits,
    ("buchholz",),
    options=("rounds", "seeding", "round_days"),
    vacancies=partial(swiss_tables.in_first_half, rounds_of),
    withdraws_no_shows=True,
)
FORMAT = _FOR_TWO._replace(
    for_pairs=_FOR_TWO._replace(merits=merits_of_pairs, tiebreaks=("game points",)),
    for_four_seats=swiss_tables.BY_TABLES,
)
