"""Who watches a private table."""

from kahvehane.api.frames import Spectators
from kahvehane.contracts.http import NOT_FOUND
from kahvehane.contracts.tables import NOT_SEATED
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.context import RequestContext

api = Endpoints()


@api("GET", "/tables/{table}/spectators", anyone=False)
async def spectators(context: RequestContext) -> Spectators:
    """Who has the socket of your private table open, and no seat."""
    player = context.me.id
    table = (await context.view()).table
    if table.seat_of(player) is None:
        raise NOT_SEATED("only a table's players are shown its spectators")
    if table.setup.listed:
        raise NOT_FOUND("anyone may watch a listed table, so its spectators are not shown")
    return context.app.spectators.at(table.id)
