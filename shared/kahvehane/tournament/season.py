"""Adding up a season from the places of its tournaments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Result(NamedTuple):
    tournament: int
    place: int
    points: int
    counts: bool


class Row(NamedTuple):
    rank: int
    player: str
    points: int
    results: list[Result]
    settled_by_places: bool


def season_table(
    places: Iterable[tuple[str, int, int]], points: Sequence[int], for_playing: int, best: int | None
) -> list[Row]:
    """`places` has a player, a tournament and a place. The best place parts equal points, then the next."""
    by_player: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for player, tournament, place in places:  # an account and its name may both have played
        by_player[player][tournament] = min(place, by_player[player].get(tournament, place))

    def results_of(own: dict[int, int]) -> list[Result]:
        counted = sorted(own, key=lambda tournament: (own[tournament], tournament))[:best]
        return [
            Result(each, place, points[place - 1] if place <= len(points) else for_playing, each in counted)
            for each, place in sorted(own.items())
        ]

    results = {player: results_of(own) for player, own in by_player.items()}
    merits = {player: _merit_of(own, len(points) + 1) for player, own in results.items()}
    best_first = sorted(merits, key=merits.__getitem__, reverse=True)
    ranks: dict[tuple[int, ...], int] = {}
    merits_by_total = defaultdict(set)
    for position, player in enumerate(best_first, start=1):
        ranks.setdefault(merits[player], position)
        merits_by_total[merits[player][0]].add(merits[player])
    rows = []
    for player in best_first:
        total = merits[player][0]
        rows.append(
            Row(ranks[merits[player]], player, total, results[player], len(merits_by_total[total]) > 1)
        )
    return rows


def _merit_of(results: list[Result], last: int) -> tuple[int, ...]:
    """The places from `last` on earn the same, and count the same."""
    counted = sorted((each for each in results if each.counts), key=lambda each: each.place)
    return (sum(each.points for each in counted), *(-min(each.place, last) for each in counted))
