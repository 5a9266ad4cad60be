"""Every call that one service makes to another, filed by the one that answers. None of this is public."""

from functools import cache
from typing import Generic, TypeVar

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.calls import Call

T = TypeVar("T")


class By(Struct, Generic[T], frozen=True):
    """A player's wish. The gateway vouches for who made it, and for nothing else."""

    player: str
    wish: T


@cache
def probe_of(service: str) -> Call[Nothing, Nothing]:
    """Answered only while the service, and whatever it needs for play, works."""
    return Call(f"probe.{service}", Nothing, Nothing)
