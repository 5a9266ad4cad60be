"""The clock service's probes, and catching a consumer up."""

from functools import cache

from msgspec import Struct

from kahvehane.contracts import Nothing
from kahvehane.messaging.calls import Call


class Health(Struct, frozen=True):
    stalled_shards: list[int] = []
    """Those that a referee cannot append to."""


class Attendance(Struct, frozen=True):
    replica: str = ""
    seats: dict[str, set[int]] = {}
    """By clock: a checksum of each seat at a live table whose player has a socket on this gateway."""


PROBE = Call("probe.gateway", Nothing, Attendance, callers=["clock"])


@cache
def probe_of(service: str) -> Call[Nothing, Health]:
    """Answered only while the service, and whatever it needs for play, works."""
    return Call(f"probe.{service}", Nothing, Health, callers=["clock"])


@cache
def catch_up_of(service: str) -> Call[list[bytes], dict[int, str]]:
    """Hands stored commits to a consumer again. It answers with its failures, by place in the list."""
    return Call(f"catch_up.{service}", list[bytes], dict[int, str], slow_by_design=True)
