"""Swiss. Each round is a maximum-weight matching, in which equal scores weigh most."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations

from kahvehane.tournament.events import Paired
from kahvehane.tournament.format import Format
from kahvehane.tournament.formats.knockout import rounds_for
from kahvehane.tournament.state import Tournament

Pair = tuple[int, int]
_BYE = -1  # a side that has fewer wins than any other
_SMALL_FIELD = 8
_TIEBREAK_BYTES = 5
_ABOVE_ALL_TIEBREAKS = 2**48  # more than the sum of 128 of them
_ABOVE_ALL_GAPS = 2**17  # more than the square of any gap in wins


def rounds_of(tournament: Tournament) -> int:
    sides = len(tournament.sides)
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
    wins[_BYE] = -1
    met = {frozenset((*match.sides, _BYE)[:2]) for match in tournament.matches.values()}
    nodes = playing + [_BYE] * (len(playing) % 2)
    order = ",".join(player for side in tournament.sides for player in side)
    salt = hashlib.sha256(f"{number}|{order}".encode()).hexdigest()
    weights = {
        (one, other): _weight(wins[one] - wins[other], _tiebreak(salt, one, other))
        for one, other in combinations(nodes, 2)
        if frozenset((one, other)) not in met
    }
    rounds_after = rounds_of(tournament) - number
    pairs = _best_that_leaves_room(nodes, weights, rounds_after) or _best_matching(nodes, weights)
    if 2 * len(pairs) < len(nodes):
        return []
    pairs.sort(key=lambda pair: (_BYE in pair, -wins[pair[0]] - wins[pair[1]], pair))
    return [
        Paired(number, place, tuple(side for side in pair if side != _BYE))
        for place, pair in enumerate(pairs)
    ]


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


def _tiebreak(salt: str, one: int, other: int) -> int:
    """It follows from the draw, and leaves one best matching, whichever library looks for it."""
    return int.from_bytes(hashlib.sha256(f"{salt}|{one}|{other}".encode()).digest()[:_TIEBREAK_BYTES])


def _weight(gap: int, tiebreak: int) -> int:
    return (_ABOVE_ALL_GAPS - gap**2) * _ABOVE_ALL_TIEBREAKS + tiebreak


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


def _best_matching(nodes: list[int], weights: dict[Pair, int]) -> list[Pair]:
    import rustworkx  # slow to load, and most processes that read tournaments never pair one

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    index = dict(zip(nodes, graph.add_nodes_from(nodes), strict=True))
    graph.add_edges_from([(index[one], index[other], weight) for (one, other), weight in weights.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(nodes[min(pair)], nodes[max(pair)]) for pair in matched]


FORMAT = Format("swiss", pairings, merits, ("buchholz",), options=("rounds",), withdraws_no_shows=True)
