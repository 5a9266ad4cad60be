"""A league: two sides start their match whenever both are there, before its round's deadline."""

from kahvehane.refusal import Refused
from kahvehane.tournament.decide import Events
from kahvehane.tournament.events import DeadlinePassed, DeadlineSet, Decided, Met, Waited
from kahvehane.tournament.guards import match_called, require_not_over
from kahvehane.tournament.state import Match, Tournament

DAY = 24 * 3600 * 1000
WAIT = 10 * 60 * 1000
MAX_WAITS = 100


def wait_for_opponent(
    tournament: Tournament, number: int, place: int, player: str, now: int, wait: int = WAIT
) -> Events:
    """`now` is wall time. With no `wait`, the player stops waiting."""
    require_not_over(tournament)
    match = match_called(tournament, number, place)
    if player not in tournament.seating(match):
        raise Refused("not_your_match", "only its players can start a match")
    if match.result or not match.is_waiting:
        return []
    waiting = {each for each, until in waiting_until(match).items() if until > now}
    if (player in waiting) == bool(wait):
        return []
    waited = Waited(number, place, player, now, now + wait)
    if wait and waiting | {player} == set(tournament.seating(match)):
        return [waited, Met(number, place)]
    if wait and sum(each.player == player for each in match.waits) >= MAX_WAITS:
        raise Refused("too_many_changes", f"a player may begin or stop waiting {MAX_WAITS} times for a match")
    return [waited]


def waiting_until(match: Match) -> dict[str, int]:
    return {each.player: each.until for each in match.waits}


def set_deadline(tournament: Tournament, wall_time: int, play_time: int) -> Events:
    """Rounds end on the days that the start gives, but a round that begins late has at least one."""
    terms = tournament.terms
    unset = _waiting_rounds(tournament) - tournament.round_deadlines.keys()
    if not (unset and terms.round_days):
        return []
    at = max(terms.starts_at + min(unset) * terms.round_days * DAY, wall_time + DAY)
    return [DeadlineSet(min(unset), at, play_time + at - wall_time)]


def next_deadline(tournament: Tournament) -> DeadlineSet | None:
    known = _waiting_rounds(tournament) & tournament.round_deadlines.keys()
    return tournament.round_deadlines[min(known)] if known else None


def close_round(tournament: Tournament, number: int) -> Events:
    """A side that never waited for its match forfeits it. If both did, neither wins."""
    forfeits = [
        Decided(*match.key, "forfeit", tuple(_rank_of(tournament, match, side) for side in match.sides))
        for match in tournament.unfinished
        if match.round == number and match.is_waiting
    ]
    is_due = forfeits and number in tournament.round_deadlines and not tournament.is_over
    return [DeadlinePassed(number), *forfeits] if is_due else []


def _rank_of(tournament: Tournament, match: Match, side: int) -> int | None:
    return None if waiting_until(match).keys().isdisjoint(tournament.sides[side]) else 1


def _waiting_rounds(tournament: Tournament) -> set[int]:
    return set() if tournament.is_over else {each.round for each in tournament.unfinished if each.is_waiting}
