"""The clock service's wake-ups for tournaments. It reads those of tables from their log."""

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call


class TournamentWakeup(Struct, frozen=True):
    tournament: str
    version: int
    due: int | None = None
    clock: str | None = None
    """The clock whose play time `due` is in. Without one, it is wall time."""


SET_WAKEUP = Call("clock.set_wakeup", TournamentWakeup, Nothing, callers=["tournaments"])
TOURNAMENT_TICK = Call("tournaments.tick", str, Nothing, callers=["clock"])
"""Sent each second from when a wake-up is due, until another is set."""
