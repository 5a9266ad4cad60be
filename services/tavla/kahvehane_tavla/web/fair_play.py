"""Closing the engine to a player who could use it in a rated match."""

from kahvehane.api.tables import MyTable
from kahvehane.ids import TableId
from kahvehane.messages.projections import TABLES_OF, TablesQuery
from kahvehane.messages.referee import ViewRequest, referee_of
from kahvehane.plugins.web import Request
from kahvehane.refusal import Refused


async def require_no_rated_match(request: Request) -> None:
    if not (request.visitor_id and request.me.registered):
        return
    for table in await _unended_tables(request):
        is_live = TableId.parse(table.table).kind == "live"
        if (
            table.game in ("tavla", "backgammon")
            and is_live
            and table.begun
            and await _is_rated(request, table)
        ):
            raise Refused("analysis_closed", "analysis is closed while you have a rated match in live play")


async def _unended_tables(request: Request) -> list[MyTable]:
    tables: list[MyTable] = []
    offset: int | None = 0
    while offset is not None and not any(each.outcome for each in tables):  # those that have ended come last
        page = await request.ask(TABLES_OF, TablesQuery(request.me.id, offset))
        tables += page.tables
        offset = page.next_offset
    return [each for each in tables if not each.outcome]


async def _is_rated(request: Request, listed: MyTable) -> bool:
    """The referee is asked, since it hears of a match's end before the lists do."""
    table = (await request.ask(referee_of(listed.game).view, ViewRequest(listed.table, None))).table
    if table.outcome or table.setup.friendly:
        return False
    return all(each.registered for each in (await request.players(listed.players)).values())
