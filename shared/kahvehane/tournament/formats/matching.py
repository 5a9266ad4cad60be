"""Pairing a round as a maximum-weight matching."""

import hashlib
from collections import Counter

from kahvehane.tournament.events import Paired
from kahvehane.tournament.state import Tournament

Pair = tuple[int, int]
BYE = -1
"""Stands for the opponent of a side that has none."""
_TIEBREAK_BYTES = 5
_ABOVE_ALL_TIEBREAKS = 2**48  # more than the sum of 128 of them
_ABOVE_ALL_COSTS = 2**17


def meetings_in(tournament: Tournament) -> Counter[frozenset[int]]:
    return Counter(frozenset((*match.sides, BYE)[:2]) for match in tournament.matches.values())


def are_seeds_at_the_start(tournament: Tournament, number: int, one: int, other: int) -> bool:
    return number == 1 and all(0 <= side < len(tournament.seeds) for side in (one, other))


def salt_for(tournament: Tournament, number: int) -> str:
    order = ",".join(player for side in tournament.sides for player in side)
    return hashlib.sha256(f"{number}|{order}".encode()).hexdigest()


def weight_of(cost: int, salt: str, one: int, other: int) -> int:
    """Its tie-break follows from the draw, and leaves one best matching, whichever library looks for it."""
    tiebreak = int.from_bytes(hashlib.sha256(f"{salt}|{one}|{other}".encode()).digest()[:_TIEBREAK_BYTES])
    return (_ABOVE_ALL_COSTS - cost) * _ABOVE_ALL_TIEBREAKS + tiebreak


def as_round(number: int, pairs: list[Pair]) -> list[Paired]:
    return [
        Paired(number, place, tuple(side for side in pair if side != BYE)) for place, pair in enumerate(pairs)
    ]


def best_matching(nodes: list[int], weights: dict[Pair, int]) -> list[Pair]:
    import rustworkx  # slow to load, and most processes that read tournaments never pair one

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    index = dict(zip(nodes, graph.add_nodes_from(nodes), strict=True))
    graph.add_edges_from([(index[one], index[other], weight) for (one, other), weight in weights.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(nodes[min(pair)], nodes[max(pair)]) for pair in matched]
