"""What the site publishes so that it can be checked."""

from msgspec import Raw

from kahvehane.api import Nothing
from kahvehane.api.fairness import DiceStatistics, Keys
from kahvehane.messages import projections
from kahvehane.record import Record, every_event
from kahvehane_gateway.api.endpoints import Download, Endpoints
from kahvehane_gateway.visit import Visit

api = Endpoints()


@api("GET", "/tables/{table}/record", holds=Record[every_event()])  # type: ignore[misc]
async def table_record(visit: Visit) -> Raw:
    """The signed record of an ended table."""
    return Raw(await visit.ask_for_all(projections.RECORD))


@api("GET", "/tables/{table}/match.mat")
async def mat(visit: Visit) -> Download:
    """An ended tavla match, for GNU Backgammon."""
    return Download(f"{visit.table}.mat", await visit.ask_for_all(projections.MAT))


@api("GET", "/keys")
async def keys(visit: Visit) -> Keys:
    """The public keys that sign records."""
    return await visit.ask(projections.KEYS, Nothing())


@api("GET", "/dice")
async def dice(visit: Visit) -> DiceStatistics:
    """Of every tavla table that has ended."""
    return await visit.ask(projections.DICE, Nothing())
