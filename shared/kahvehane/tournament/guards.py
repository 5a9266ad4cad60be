"""The refusals that many of a tournament's decisions share."""

from collections.abc import Sequence

from msgspec import UnsetType

from kahvehane.refusal import Refused
from kahvehane.tournament.state import Match, Tournament


def require_entrant(tournament: Tournament, player: str) -> None:
    if player not in tournament.entrants:
        raise Refused("not_entered", "you have not entered this tournament")


def require_room_for(tournament: Tournament, players: Sequence[str]) -> None:
    if any(map(tournament.was_removed, players)):
        raise Refused("removed", "the organiser has removed this player from the tournament")
    most = tournament.terms.max_players
    if len(tournament.entrants) + len(players) > most:
        raise Refused("tournament_full", f"it takes {most} players")


def require_not_begun(tournament: Tournament) -> None:
    require_not_over(tournament)
    if tournament.has_begun:
        raise Refused("already_begun", "the tournament has begun")


def require_not_over(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Refused("tournament_over", f"the tournament is {tournament.phase}")


def require_not_own(tournament: Tournament, match: Match, by: str | UnsetType) -> None:
    """`by` is the admin who acts, unless it is the organiser."""
    if not match.board and (by or tournament.terms.organiser) in tournament.seating(match):
        raise Refused("organiser_plays", "an organiser cannot do this to their own match online")


def match_called(tournament: Tournament, number: int, place: int) -> Match:
    if match := tournament.matches.get((number, place)):
        return match
    raise Refused("no_such_match", f"round {number} has no match {place}")
