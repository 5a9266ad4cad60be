"""What the site publishes so that it can be checked."""

from functools import cache

from msgspec import Raw, json

from kahvehane import record
from kahvehane.api import Nothing
from kahvehane.api.fairness import DiceStatistics, Keys
from kahvehane.messages import projections
from kahvehane.paging import whole
from kahvehane_gateway.api.endpoints import Download, Endpoints
from kahvehane_gateway.visit import Visit

api = Endpoints()


@api("GET", "/tables/{table}/record")
async def table_record(visit: Visit) -> Raw:
    """The signed record of an ended table."""
    return Raw(await whole(projections.RECORD, visit.house.bus, str(visit.table)))


@api("GET", "/tables/{table}/match.mat")
async def mat(visit: Visit) -> Download:
    """An ended tavla match, for GNU Backgammon."""
    return Download(f"{visit.table}.mat", await whole(projections.MAT, visit.house.bus, str(visit.table)))


@api("GET", "/keys")
async def keys(visit: Visit) -> Keys:
    return await visit.ask(projections.KEYS, Nothing())


@api("GET", "/dice")
async def dice(visit: Visit) -> DiceStatistics:
    """Of every tavla table that has ended."""
    return await visit.ask(projections.DICE, Nothing())


@api("GET", "/record.schema.json")
async def record_schema(_visit: Visit) -> Raw:
    return _record_schema()


@cache
def _record_schema() -> Raw:
    return Raw(json.encode(record.schema()))
