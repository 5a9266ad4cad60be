"""The one call that gateways answer. Every gateway answers it, and not only one."""

from msgspec import Struct

from kahvehane.api import Nothing
from kahvehane.calls import Call


class Attendance(Struct, frozen=True):
    replica: str = ""
    seats: dict[str, set[int]] = {}
    """By clock: a checksum of each seat at a live table whose player has a socket on this gateway."""


PROBE = Call("probe.gateway", Nothing, Attendance, callers=["clock"])
