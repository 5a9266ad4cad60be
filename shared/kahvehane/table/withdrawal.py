"""What becomes of a table when one of its players is gone for good: erased, banned, or out of its club."""

from typing import Any

from kahvehane.table.decide import HOST, Events, decide, decline, teams_at
from kahvehane.table.events import Contributed, Ended, Outcome, StoodIn, StoodUp, Uninvited
from kahvehane.table.game import AnyGame, optional_parts
from kahvehane.table.state import Table

_CANCELLED = (Ended(Outcome("cancelled")),)


def withdraw(game: AnyGame, table: Table, state: Any, player: str) -> Events:
    """Nobody is to wait for this player, and the others play if they can."""
    seat = table.seat_of(player)
    if table.outcome or (seat is None and player not in table.invited):
        return []
    if seat is None:
        return [Uninvited(player)] if _others_can_play(table, player) else decline(table, player)
    if table.seats[seat].absent:
        return []
    if table.round:
        leave = optional_parts(game).leave_command
        return decide(game, table, state, seat, leave) if leave else []
    if table.setup.tournament:  # with more than two sides, they will be a no-show
        return [] if len(set(teams_at(table))) > 2 else _CANCELLED
    if table.phase == "waiting":
        return _withdraw_from_waiting(table, seat)
    return _stand_in(table, seat) if _others_can_play(table, player) else _CANCELLED


def can_stand_up(table: Table, seat: int) -> bool:
    """No contribution is ever dropped, and nobody changes seat once there is one.

    Otherwise a server that knew the contributions could try seatings until it liked the deal.
    """
    is_last = seat == len(table.seats) - 1
    concerned = table.seats[seat:] if is_last else table.seats
    return table.phase == "waiting" and seat != HOST and all(each.contribution is None for each in concerned)


def _withdraw_from_waiting(table: Table, seat: int) -> Events:
    player = table.seats[seat].player
    if seat == HOST or (table.invited and not _others_can_play(table, player)):
        return _CANCELLED
    if not can_stand_up(table, seat):
        return _stand_in(table, seat) if table.setup.level else _CANCELLED
    return [StoodUp(seat, player), Uninvited(player)] if table.invited else [StoodUp(seat, player)]


def _others_can_play(table: Table, player: str) -> bool:
    """At a table that nobody new can join: two people are left, and the computer can hold a seat."""
    people = {*table.invited, *(seat.player for seat in table.seats)}
    people -= {player, *(seat.player for seat in table.seats if seat.held_by_computer)}
    return len(people) >= 2 and table.setup.level is not None


def _stand_in(table: Table, seat: int) -> Events:
    """The site contributes nothing in their place."""
    owes_contribution = table.seats[seat].contribution is None
    return [StoodIn(seat), Contributed(seat, "")] if owes_contribution else [StoodIn(seat)]
