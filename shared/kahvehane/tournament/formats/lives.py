"""Swiss pairing by losses. A side is out when it has lost all its lives, and it ends when one is left."""

from collections import Counter
from itertools import combinations

from kahvehane.tournament.events import Paired
from kahvehane.tournament.format import Format
from kahvehane.tournament.formats.matching import (
    BYE,
    are_seeds_at_the_start,
    as_round,
    best_matching,
    meetings_in,
    salt_for,
    weight_of,
)
from kahvehane.tournament.state import Tournament

USUAL_LIVES = 2
_COST_OF_MEETING_AGAIN = 2**10  # more than the squares of all the gaps in a round


def lives_left(tournament: Tournament) -> list[int]:
    """By side."""
    losses = Counter(
        side
        for match in tournament.matches.values()
        for side in match.sides
        if match.result and side != match.winner
    )
    return [(tournament.terms.lives or USUAL_LIVES) - losses[side] for side in range(len(tournament.sides))]


def _still_in(tournament: Tournament) -> dict[int, int]:
    return {
        side: left for side, left in enumerate(lives_left(tournament)) if left and not tournament.is_out(side)
    }


def pairings(tournament: Tournament) -> list[Paired]:
    """As few as possible meet, or have a bye, again. Then equal losses meet."""
    left = _still_in(tournament)
    if tournament.unfinished or len(left) < 2:
        return []
    number = tournament.last_round + 1
    meetings = meetings_in(tournament)
    salt = salt_for(tournament, number)
    nodes = [*left, *[BYE] * (len(left) % 2)]
    weights = {}
    for one, other in combinations(nodes, 2):
        gap = 0 if other == BYE else left[one] - left[other]
        cost = _COST_OF_MEETING_AGAIN * meetings[frozenset((one, other))] + gap**2
        cost += are_seeds_at_the_start(tournament, number, one, other)
        weights[one, other] = weight_of(cost, salt, one, other)
    pairs = best_matching(nodes, weights)
    pairs.sort(key=lambda pair: (BYE in pair, -left[pair[0]] - left.get(pair[1], 0), pair))
    return as_round(number, pairs)


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """The round that a side has reached, and the lives that it has left."""
    last_paired = {side: match.round for match in tournament.matches.values() for side in match.sides}
    return [(last_paired.get(side, 0) + (left > 0), left) for side, left in enumerate(lives_left(tournament))]


def champion(tournament: Tournament) -> int | None:
    return next(iter(_still_in(tournament)), None)


FORMAT = Format(
    "lives",
    pairings,
    merits,
    options=("lives", "finals", "seeding"),
    champion=champion,
    lives_left=lives_left,
)
