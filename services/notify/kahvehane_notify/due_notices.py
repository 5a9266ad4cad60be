"""The notices that a table's state calls for. A notice that it no longer calls for is withdrawn."""

from collections.abc import Iterator
from typing import NamedTuple

from kahvehane.contracts.inbox import Kind
from kahvehane.table.decide import HOST
from kahvehane.table.events import Outcome, Reason
from kahvehane.table.placings import Verdict, placings_at
from kahvehane.table.state import Table


class DueNotice(NamedTuple):
    player: str
    kind: Kind
    turn: int = 0
    verdict: Verdict | None = None
    reason: Reason | None = None


def due_notices(table: Table) -> Iterator[DueNotice]:
    """Turns at a live table are not told: its players are there, and a minute would be over anyway."""
    setup = table.setup
    turn = table.turn
    if table.outcome:
        if not setup.practice:
            yield from _ending(table, table.outcome)
    elif table.phase == "waiting":
        if setup.challenge:
            yield from (DueNotice(each, "challenge") for each in table.awaited)
    elif setup.tournament and table.phase == "contributing":
        yield from (DueNotice(each, "turn") for each in table.awaited)
    elif setup.correspondence or setup.challenge:
        if table.seats[HOST].contribution is None:
            yield DueNotice(table.seats[HOST].player, "turn")
        if setup.correspondence and turn and not turn.forced:
            yield DueNotice(table.seats[turn.seat].player, "turn", turn.number)
            if turn.reminded:
                yield DueNotice(table.seats[turn.seat].player, "reminder", turn.number)


def others_at(table: Table, player: str) -> list[str]:
    people = dict.fromkeys([*(seat.player for seat in table.seats if not seat.computer), *table.invited])
    return [each for each in people if each != player]


def _ending(table: Table, outcome: Outcome) -> Iterator[DueNotice]:
    unawaited = outcome.reason != "cancelled" and (table.setup.correspondence or table.setup.challenge)
    for seat, placing in zip(table.seats, placings_at(table), strict=True):
        if not seat.computer and (outcome.ranks or unawaited):
            yield DueNotice(seat.player, "ended", verdict=placing.verdict, reason=outcome.reason)
