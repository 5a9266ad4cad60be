"""Swiss at tables of more than two. People of like totals sit together, seldom in the same company."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations, product
from math import ceil

from kahvehane.tournament.events import Paired
from kahvehane.tournament.format import Format, free_seats_in
from kahvehane.tournament.formats.brackets import rounds_for
from kahvehane.tournament.state import Tournament

_FEWEST_ROUNDS = 3
_COST_OF_MEETING_AGAIN = 50  # as much as a gap of seven points
_TABLES_APART = 3
"""How far up or down somebody is moved in one exchange."""


def rounds_of(tournament: Tournament) -> int:
    return tournament.terms.rounds or max(_FEWEST_ROUNDS, ceil(rounds_for(tournament.drawn) / 2) + 1)


def pairings(tournament: Tournament) -> list[Paired]:
    """Tables differ in size by one at most."""
    number = tournament.last_round + 1
    playing = [side for side in range(len(tournament.sides)) if not tournament.is_out(side)]
    if tournament.unfinished or number > rounds_of(tournament) or len(playing) < 2:
        return []
    count = ceil(len(playing) / tournament.terms.seats)
    tables = [playing[place::count] for place in range(count)]
    if number > 1:
        found = merits(tournament)
        best_first = iter(sorted(playing, key=found.__getitem__, reverse=True))
        tables = [[next(best_first) for _ in table] for table in tables]
        _exchange_seats(tables, _cost_of_company(tournament, [merit[0] for merit in found]))
    return [Paired(number, place, tuple(table)) for place, table in enumerate(tables)]


def merits(tournament: Tournament) -> list[tuple[int, ...]]:
    """3, 2, 1 and 0 for the places at each table of four, and then the game's own points."""
    for_places = [0] * len(tournament.sides)
    for match in tournament.matches.values():
        for side, rank in zip(match.sides, match.result.ranks if match.result else (), strict=False):
            for_places[side] += tournament.terms.seats - rank if rank else 0
    return list(zip(for_places, game_points(tournament), strict=True))


def game_points(tournament: Tournament) -> list[int]:
    """By side. Penalties count below zero.

    With no score in a round, a side gets its worst, or for a win its best. So staying away gains nothing.
    """
    scoring = tournament.terms.scoring
    sign = -1 if scoring and scoring.lowest_wins else 1
    totals = [0] * len(tournament.sides)
    for number in range(1, tournament.last_round + 1):
        matches = tournament.in_round(number)
        scored = {
            side: sign * score
            for match in matches
            for side, score in zip(match.sides, match.result.scores if match.result else (), strict=False)
            if side in match.in_order
        }
        playing = {side for match in matches if not match.result for side in match.sides}
        winners = {match.winner for match in matches}
        best = max(scored.values(), default=0)
        worst = min(scored.values(), default=0)
        for side in set(range(len(totals))) - playing:
            totals[side] += scored.get(side, best if side in winners else worst)
    return totals


def in_first_half(rounds: Callable[[Tournament], int], tournament: Tournament) -> list[Paired | None]:
    """A latecomer takes a free seat in this round, or else waits for the next."""
    number = tournament.last_round
    return [*free_seats_in(number, tournament), None] if 2 * number <= rounds(tournament) else []


def _cost_of_company(tournament: Tournament, totals: list[int]) -> Callable[[int, list[int]], int]:
    met = Counter(pair for match in tournament.matches.values() for pair in combinations(match.sides, 2))

    def cost(side: int, company: list[int]) -> int:
        return sum(
            _COST_OF_MEETING_AGAIN * (met[side, other] + met[other, side])
            + (totals[side] - totals[other]) ** 2
            for other in company
        )

    return cost


def _exchange_seats(tables: list[list[int]], cost: Callable[[int, list[int]], int]) -> None:
    """Two people change tables whenever that lowers the cost, from the top down, until no two can."""
    has_changed = True
    while has_changed:
        has_changed = False
        for place, upper in enumerate(tables):
            for lower in tables[place + 1 :][:_TABLES_APART]:
                for high, low in product(range(len(upper)), range(len(lower))):
                    above = upper[:high] + upper[high + 1 :]
                    below = lower[:low] + lower[low + 1 :]
                    now = cost(upper[high], above) + cost(lower[low], below)
                    if cost(lower[low], above) + cost(upper[high], below) < now:
                        upper[high], lower[low] = lower[low], upper[high]
                        has_changed = True


BY_TABLES = Format(
    "swiss",
    pairings,
    merits,
    ("game points",),
    options=("rounds", "seeding"),
    vacancies=partial(in_first_half, rounds_of),
    withdraws_no_shows=True,
    pairs_by_scores=True,
    counts_places=True,
)
