"""Closing the engine to a player who could use it in a rated match."""

from kahvehane.contracts.referee import ViewRequest, referee_of
from kahvehane.contracts.table_lists import MyTable, unended_tables
from kahvehane.plugins.web import Request
from kahvehane.table.ids import TableId
from kahvehane_tavla.api.calls import ANALYSIS_CLOSED


async def require_no_rated_match(request: Request) -> None:
    if not (request.visitor_id and request.me.registered):
        return
    for table in await unended_tables(request.ask, request.me.id):
        is_live = TableId.parse(table.table).kind == "live"
        if (
            table.game in ("tavla", "backgammon")
            and is_live
            and table.begun
            and await _is_rated(request, table)
        ):
            raise ANALYSIS_CLOSED()


async def _is_rated(request: Request, listed: MyTable) -> bool:
    """The referee is asked, since it hears of a match's end before the lists do."""
    table = (await request.ask(referee_of(listed.game).view, ViewRequest(listed.table, None))).table
    if table.outcome or table.setup.friendly:
        return False
    people = await request.players(listed.players)
    return all(each.registered and not each.bot for each in people.values())
