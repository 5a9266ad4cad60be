"""Clock arithmetic. Every time is in milliseconds of play time unless it says otherwise."""

from typing import Annotated

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(gt=0, le=1e8)]
"""How an operator states a time."""


class Moment(Struct, frozen=True):
    """When something is decided. It arrives with the command."""

    time: int
    stopped: int = 0
    """How long play time has stood still since the site began. Two readings measure an outage."""


class Timing(Struct, frozen=True, omit_defaults=True):
    """One formula for every clock. A Fischer clock has no free time and an increment."""

    turn: int
    """Free time in each turn. What is not used is not kept."""
    reserve: int
    """Time past the free time comes off this."""
    increment: int
    no_show: int
    """How long a full table waits for contributions to the dice."""
    rest: int
    """How long a round's result shows."""
    forced: int
    """How long a turn with nothing to choose shows before it plays itself."""
    refills: bool = False
    """Whether each round begins with a full reserve."""

    def allowed(self, reserve: int) -> int:
        return self.turn + reserve

    def reserve_after(self, reserve: int, used: int) -> int:
        if used >= self.allowed(reserve):
            return 0
        return reserve - max(0, used - self.turn) + self.increment


def milliseconds(seconds: float) -> int:
    return round(1000 * seconds)
