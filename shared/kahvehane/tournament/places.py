"""The places in pages, files and trophies. A format orders the sides, and this says who earned what."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from kahvehane.tournament.formats import rules_of
from kahvehane.tournament.state import Match, Tournament

PLACES_WITH_A_TROPHY = 3
Mark = Literal["unplayed", "removed"]
Merit = tuple[int, ...]


class Place(Struct, frozen=True):
    rank: int
    """Sides that tie share one. A side with a `mark` has no place, and its rank only lists it last."""
    side: int
    wins: int
    """A bye is not one of them."""
    tiebreaks: tuple[int, ...] = ()
    byes: int = 0
    settled_by: str | None = None
    """The tie-break that parts it from a side with as many wins and byes."""
    mark: Mark | None = None
    is_done: bool = False
    """It will have no more matches."""
    lives: int | None = None
    """Those that it has left, in a format that has them."""
    points: int | None = None
    """For its places at each table, in a format that ranks by them."""


def places(tournament: Tournament) -> tuple[Place, ...]:
    """As things stand, the best first."""
    if not tournament.sides:
        return ()
    rules = rules_of(tournament.terms)
    merits = rules.merits(tournament)
    matches = _matches_by_side(tournament)
    lives: Sequence[int | None] = rules.lives_left(tournament) if rules.lives_left else [None] * len(matches)
    done = [lives[side] == 0 or _is_done(tournament, side, own) for side, own in enumerate(matches)]
    marks = [_mark_of(tournament, side, own, done[side]) for side, own in enumerate(matches)]
    placed = [side for side, mark in enumerate(marks) if not mark]
    best_first = sorted((merits[side] for side in placed), reverse=True)
    leaders = [side for side in placed if merits[side] == best_first[0]]
    is_won = tournament.phase != "finished" or all(
        _has_won(tournament, side, matches[side]) for side in leaders
    )
    ranks = _ranks(best_first, first=1 if is_won else 2)
    last = 1 + max([len(placed), *ranks.values()])
    found = []
    for side, own in enumerate(matches):
        won = Counter(match.result.how for match in own if match.result and match.winner == side)
        is_placed = not marks[side]
        found.append(
            Place(
                ranks[merits[side]] if is_placed else last,
                side,
                won.total() - won["bye"],
                merits[side][1:] if rules.tiebreaks else (),
                won["bye"],
                _settled_by(merits[side], best_first, rules.tiebreaks) if is_placed else None,
                marks[side],
                done[side],
                lives[side],
                merits[side][0] if rules.counts_places else None,
            )
        )
    return tuple(sorted(found, key=lambda place: (place.rank, place.mark == "removed")))


def final_places(tournament: Tournament) -> dict[str, int]:
    """Of each player who has earned one. Empty until it has finished."""
    return {
        player: place.rank
        for place in (places(tournament) if tournament.phase == "finished" else ())
        if not place.mark
        for player in tournament.sides[place.side]
    }


def trophies(tournament: Tournament) -> dict[str, int]:
    """Each winner's place."""
    return {player: rank for player, rank in final_places(tournament).items() if rank <= PLACES_WITH_A_TROPHY}


def _matches_by_side(tournament: Tournament) -> list[list[Match]]:
    found: list[list[Match]] = [[] for _ in tournament.sides]
    for match in tournament.matches.values():
        for side in match.sides:
            found[side].append(match)
    return found


def _has_played(side: int, match: Match) -> bool:
    """An award to it counts, on the organiser's word."""
    return bool(
        match.result and match.result.how in ("played", "reported", "awarded") and side in match.in_order
    )


def _mark_of(tournament: Tournament, side: int, own: list[Match], is_done: bool) -> Mark | None:
    if any(map(tournament.was_removed, tournament.sides[side])):
        return "removed"
    has_played = any(_has_played(side, match) for match in own)
    return "unplayed" if is_done and not has_played else None


def _has_won(tournament: Tournament, side: int, own: list[Match]) -> bool:
    """A leader must have beaten somebody in play, and in a knockout have come through the final."""
    rules = rules_of(tournament.terms)
    winners = tournament.terms.seats - 1 if rules.counts_places else rules.going_on
    has_beaten = any(_has_played(side, match) and side in match.in_order[:winners] for match in own)
    return has_beaten and (not rules.champion or rules.champion(tournament) == side)


def _is_done(tournament: Tournament, side: int, own: list[Match]) -> bool:
    if tournament.is_over or tournament.is_out(side):
        return True
    goes_on = rules_of(tournament.terms).goes_on
    return bool(goes_on and own and own[-1].result and not goes_on(tournament, own[-1], side))


def _ranks(best_first: list[Merit], first: int) -> dict[Merit, int]:
    ranks: dict[Merit, int] = {}
    lowest = first
    for position, merit in enumerate(best_first, start=1):
        if merit not in ranks:
            ranks[merit] = max(position, lowest)
            lowest = ranks[merit] + 1
    return ranks


def _settled_by(own: Merit, merits: list[Merit], tiebreaks: tuple[str, ...]) -> str | None:
    """The last tie-break that was needed."""
    for depth in range(len(tiebreaks), 0, -1):
        if any(other[:depth] == own[:depth] and other[depth] != own[depth] for other in merits):
            return tiebreaks[depth - 1]
    return None
