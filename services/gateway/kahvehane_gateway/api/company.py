"""Chat, blocks and reports."""

from kahvehane.api import Nothing
from kahvehane.api.company import Chat, Complaint, Line, Say
from kahvehane.api.players import Players
from kahvehane.messages import lobby
from kahvehane.messages.lobby import Hearing, Saying
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.visit import Visit

api = Endpoints()


@api("GET", "/tables/{table}/chat", query=("after",))
async def hear(visit: Visit) -> Chat:
    """The lines after number `after`, without those of players whom you have blocked."""
    return await visit.ask(lobby.HEAR, Hearing(str(visit.table), visit.visitor_id, visit.number("after")))


@api("POST", "/tables/{table}/chat", status=201, idempotent=True)
async def say(visit: Visit, wish: Say) -> Line:
    """Add a line to the table's chat."""
    visit.house.limits.chat.of(visit.me.id).take_or_refuse()
    return await visit.wish(lobby.SAY, Saying(str(visit.table), wish))


@api("GET", "/me/blocks")
async def blocks(visit: Visit) -> Players:
    """The players whom you have blocked."""
    return await visit.ask(lobby.BLOCKS, visit.me.id)


@api("PUT", "/me/blocks/{player}")
async def block(visit: Visit) -> Nothing:
    return await visit.wish(lobby.BLOCK, (await visit.named_player()).id)


@api("DELETE", "/me/blocks/{player}")
async def unblock(visit: Visit) -> Nothing:
    return await visit.wish(lobby.UNBLOCK, (await visit.named_player()).id)


@api("POST", "/reports", status=201)
async def report(visit: Visit, wish: Complaint) -> Nothing:
    """Tell the operator about a player."""
    return await visit.wish(lobby.COMPLAIN, wish)
