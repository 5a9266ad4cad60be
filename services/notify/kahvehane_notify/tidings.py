"""What a table, as it stands, has to tell whom. Whatever it no longer has to tell is withdrawn."""

from collections.abc import Iterator
from typing import NamedTuple

from kahvehane.api.inbox import Kind
from kahvehane.table.decide import HOST
from kahvehane.table.events import Outcome, Reason
from kahvehane.table.placings import Verdict, placings_at
from kahvehane.table.state import Table


class Tiding(NamedTuple):
    player: str
    kind: Kind
    turn: int = 0
    verdict: Verdict | None = None
    reason: Reason | None = None


def tidings_of(table: Table) -> Iterator[Tiding]:
    """Turns at a live table are not told: its players are there, and a minute would be over anyway."""
    setup, turn = table.setup, table.turn
    if table.outcome:
        if not setup.practice:
            yield from _ending(table, table.outcome)
    elif table.phase == "waiting":
        if setup.challenge:
            yield from (Tiding(each, "challenge") for each in table.awaited)
    elif setup.correspondence or setup.challenge:
        if table.seats[HOST].contribution is None:
            yield Tiding(table.seats[HOST].player, "turn")
        if setup.correspondence and turn and not turn.forced:
            yield Tiding(table.seats[turn.seat].player, "turn", turn.number)
            if turn.reminded:
                yield Tiding(table.seats[turn.seat].player, "reminder", turn.number)


def others_at(table: Table, player: str) -> list[str]:
    people = dict.fromkeys([*(seat.player for seat in table.seats if not seat.computer), *table.invited])
    return [each for each in people if each != player]


def _ending(table: Table, outcome: Outcome) -> Iterator[Tiding]:
    unawaited = outcome.reason != "cancelled" and (table.setup.correspondence or table.setup.challenge)
    for seat, placing in zip(table.seats, placings_at(table), strict=True):
        if not seat.computer and (outcome.ranks or unawaited):
            yield Tiding(seat.player, "ended", verdict=placing.verdict, reason=outcome.reason)
