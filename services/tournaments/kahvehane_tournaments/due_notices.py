"""The notices that a tournament's state calls for. A notice that it no longer calls for is withdrawn."""

from collections.abc import Iterator

from msgspec.structs import replace

from kahvehane.contracts.inbox import DueNotice
from kahvehane.contracts.real_boards import AT_A_BOARD, RESULT_CORRECTED, SCORE_TO_CONFIRM
from kahvehane.contracts.tournaments import (
    CANCELLED,
    CHECK_IN_OPEN,
    LEAGUE_MATCH,
    LEFT_OUT,
    NAMED_AS_PARTNER,
    OPPONENT_WAITS,
)
from kahvehane.tournament.events import Cancelled, Corrected, Removed, is_named
from kahvehane.tournament.state import Match, Tournament


def due_notices(tournament: Tournament) -> Iterator[DueNotice]:
    """Whoever was entered by name has no inbox."""
    return (each for each in _for_everybody(tournament) if not is_named(each.player))


def _for_everybody(tournament: Tournament) -> Iterator[DueNotice]:
    if not tournament.has_begun:
        yield from _before_the_start(tournament)
    for entrant in tournament.left_out:
        was_absent = tournament.deadline is not None and not entrant.checked_in
        yield LEFT_OUT.to(entrant.player, tournament.id, case="absent" if was_absent else "no_partner")
    for act in tournament.acts:
        if isinstance(act, Removed):
            yield LEFT_OUT.to(act.player, tournament.id, case="removed")
    yield from _corrections(tournament)
    if tournament.phase == "cancelled":
        yield from _cancellation(tournament)
    else:
        for match in tournament.unfinished:
            yield from _without_a_table(tournament, match)


def _without_a_table(tournament: Tournament, match: Match) -> Iterator[DueNotice]:
    """A table tells its players itself."""
    waiting = {each.player: each for each in match.waits}
    for side in match.sides:
        own = tournament.sides[side]
        opponents = [each for each in tournament.seating(match) if each not in own]
        ready = [each for each in opponents if each in waiting and waiting[each].until > waiting[each].since]
        for player in own:
            if match.claims and match.claims[-1].player in opponents:
                yield replace(
                    SCORE_TO_CONFIRM.to(player, tournament.id), turn=_turn_of(match, len(match.claims))
                )
            elif match.board and not match.claims:
                yield replace(AT_A_BOARD.to(player, tournament.id), turn=_turn_of(match))
            elif match.is_waiting:
                yield replace(LEAGUE_MATCH.to(player, tournament.id, opponents), turn=_turn_of(match))
                if ready:
                    turn = _turn_of(match, sum(each.player in opponents for each in match.waits))
                    yield replace(OPPONENT_WAITS.to(player, tournament.id, ready), turn=turn)


def _turn_of(match: Match, changes: int = 0) -> int:
    """It differs for each match of a player, and grows with each change that is worth a new notice."""
    return 1000 * match.round + match.revision + changes


def _corrections(tournament: Tournament) -> Iterator[DueNotice]:
    latest: dict[str, int] = {}
    for number, act in enumerate(tournament.acts, start=1):
        if isinstance(act, Corrected):
            latest |= dict.fromkeys(tournament.seating(tournament.matches[act.round, act.place]), number)
    return (replace(RESULT_CORRECTED.to(player, tournament.id), turn=turn) for player, turn in latest.items())


def _before_the_start(tournament: Tournament) -> Iterator[DueNotice]:
    entrants = tournament.entrants
    for entrant in entrants.values():
        if tournament.phase == "checking_in" and not entrant.checked_in:
            yield CHECK_IN_OPEN.to(entrant.player, tournament.id)
        if entrant.partner and entrant.partner not in entrants:
            yield NAMED_AS_PARTNER.to(entrant.partner, tournament.id, others=[entrant.player])


def _cancellation(tournament: Tournament) -> Iterator[DueNotice]:
    """Its organiser is told too, if it was cancelled because too few came."""
    players = tournament.entrants.keys() - tournament.withdrawn
    if any(isinstance(act, Cancelled) for act in tournament.acts):
        yield from (CANCELLED.to(each, tournament.id) for each in players)
    else:
        told = filter(None, {*players, tournament.terms.organiser})
        yield from (CANCELLED.to(each, tournament.id, case="too_few") for each in told)
