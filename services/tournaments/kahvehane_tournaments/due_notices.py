"""The notices that a tournament's state calls for. A notice that it no longer calls for is withdrawn."""

from collections.abc import Iterator

from kahvehane.contracts.inbox import DueNotice
from kahvehane.contracts.tournaments import CANCELLED, CHECK_IN_OPEN, LEFT_OUT, NAMED_AS_PARTNER
from kahvehane.tournament.events import Cancelled, Removed
from kahvehane.tournament.state import Tournament


def due_notices(tournament: Tournament) -> Iterator[DueNotice]:
    if not tournament.has_begun:
        yield from _before_the_start(tournament)
    for entrant in tournament.left_out:
        was_absent = tournament.deadline is not None and not entrant.checked_in
        yield LEFT_OUT.to(entrant.player, tournament.id, case="absent" if was_absent else "no_partner")
    for act in tournament.acts:
        if isinstance(act, Removed):
            yield LEFT_OUT.to(act.player, tournament.id, case="removed")
    if tournament.phase == "cancelled":
        yield from _cancellation(tournament)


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
