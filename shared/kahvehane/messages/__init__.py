"""The calls between services, filed by the one that answers. None of this is public.

Each names the services that may make it, and NATS's permissions are derived from that.
"""

from functools import cache
from typing import Generic, TypeVar

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.calls import Call

T = TypeVar("T")


class PlayerRequest(Struct, Generic[T], frozen=True):
    """A player's request. The gateway vouches for who made it, and for nothing else."""

    player: str
    body: T


class Health(Struct, frozen=True):
    stalled_shards: list[int] = []
    """Those that a referee cannot append to."""


@cache
def probe_of(service: str) -> Call[Nothing, Health]:
    """Answered only while the service, and whatever it needs for play, works."""
    return Call(f"probe.{service}", Nothing, Health, callers=["clock"])


@cache
def catch_up_of(service: str) -> Call[list[bytes], dict[int, str]]:
    """Hands stored commits to a consumer again. It answers with its failures, by place in the list."""
    return Call(f"catch_up.{service}", list[bytes], dict[int, str])
