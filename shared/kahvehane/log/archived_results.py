"""Reading the entries that have left the results stream. They keep their sequences.

The archiver indexes entries, then moves the boundary, and only then purges them. So whoever misses an entry
in the stream, and looks at the boundary or the index afterwards, finds it.
"""

from typing import Protocol

from msgspec import Struct, json

from kahvehane.log.provision import SITE_STREAM
from kahvehane.log.shards import stream_names
from kahvehane.log.streams import Stored, read_last, write_after
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.calls import Call

_BOUNDARY = "site.results"


class ArchivedEntry(Struct, frozen=True):
    sequence: int
    subject: str
    data: bytes | None
    """None if it is lost for good."""


ARCHIVED_RESULT: Call[str, bytes | None] = Call(
    "projections.archived_result",
    str,
    bytes | None,  # type: ignore[arg-type]
    callers=["dice", "referee"],
)
ARCHIVED_RESULTS_AFTER = Call(
    "projections.archived_results_after", int, list[ArchivedEntry], callers=["tournaments"]
)


class ResultArchive(Protocol):
    async def result_on(self, subject: str) -> bytes | None: ...

    async def results_after(self, position: int) -> list[ArchivedEntry]:
        """The next few, with no gap."""


class Boundary(Struct, frozen=True):
    """How far the results stream has been archived."""

    sequence: int
    file: str
    """The archive file that ends there."""
    commits_until: int
    """A wall time. An archived table whose result has left the stream has no later commit."""


async def read_boundary(bus: Bus) -> Boundary | None:
    stored = await _stored_boundary(bus)
    return json.decode(stored.data, type=Boundary) if stored else None


async def advance_boundary(bus: Bus, boundary: Boundary) -> None:
    stored = await _stored_boundary(bus)
    if not stored or json.decode(stored.data, type=Boundary).sequence < boundary.sequence:
        await write_after(bus, _BOUNDARY, stored.seq if stored else 0, json.encode(boundary))


async def _stored_boundary(bus: Bus) -> Stored | None:
    try:
        return await read_last(bus, SITE_STREAM, _BOUNDARY)
    except Unavailable as fault:
        if "stream not found" in str(fault) and SITE_STREAM not in await stream_names(bus):
            return None  # a site of an earlier release, which has not been started since
        raise


class ResultArchiveByCall:
    """For a service that cannot read the archive's index. It asks projections."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def result_on(self, subject: str) -> bytes | None:
        return await ARCHIVED_RESULT.ask(self._bus, subject) if await read_boundary(self._bus) else None

    async def results_after(self, position: int) -> list[ArchivedEntry]:
        return await ARCHIVED_RESULTS_AFTER.ask(self._bus, position) if await read_boundary(self._bus) else []
