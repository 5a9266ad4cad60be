"""Closing the engine to a player who could use it in a rated match."""

from kahvehane.api.tables import MyTable
from kahvehane.ids import TableId
from kahvehane.messages.projections import unended_tables
from kahvehane.messages.referee import ViewRequest, referee_of
from kahvehane.plugins.web import Request
from kahvehane.refusal import Refused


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
            raise Refused("analysis_closed", "analysis is closed while you have a rated match in live play")


async def _is_rated(request: Request, listed: MyTable) -> bool:
    """The referee is asked, since it hears of a match's end before the lists do."""
    table = (await request.ask(referee_of(listed.game).view, ViewRequest(listed.table, None))).table
    if table.outcome or table.setup.friendly:
        return False
    people = await request.players(listed.players)
    return all(each.registered and not each.bot for each in people.values())
