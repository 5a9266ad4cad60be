"""Chat, blocks and reports."""

from kahvehane.contracts import Nothing, chat, friends, moderation
from kahvehane.contracts.accounts import Players
from kahvehane.contracts.chat import Chat, ChatPost, ChatQuery, Line, Say
from kahvehane.contracts.moderation import Complaint
from kahvehane.plugins.web import Rate
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.context import RequestContext

api = Endpoints("company")  # the OpenAPI tag by which generated clients know these routes

_A_WHOLE_LIST = Rate(burst=600, per_second=1)


@api("GET", "/tables/{table}/chat", query=("after",))
async def hear(context: RequestContext) -> Chat:
    """The lines after number `after`, without those of players whom you have blocked."""
    return await context.ask(
        chat.READ_CHAT, ChatQuery(str(context.table), context.visitor_id, context.number("after"))
    )


@api("POST", "/tables/{table}/chat", status=201, idempotent=True)
async def say(context: RequestContext, body: Say) -> Line:
    """Add a line to the table's chat."""
    context.app.limits.chat.of(context.me.id).take_or_refuse()
    return await context.ask_as_player(chat.POST_CHAT, ChatPost(str(context.table), body))


@api("GET", "/me/blocks")
async def blocks(context: RequestContext) -> Players:
    """The players whom you have blocked."""
    return await context.ask(friends.BLOCKS, context.me.id)


@api("PUT", "/me/blocks/{player}", rate=_A_WHOLE_LIST)
async def block(context: RequestContext) -> Nothing:
    return await context.ask_as_player(friends.BLOCK, (await context.named_player()).id)


@api("DELETE", "/me/blocks/{player}", rate=_A_WHOLE_LIST)
async def unblock(context: RequestContext) -> Nothing:
    return await context.ask_as_player(friends.UNBLOCK, (await context.named_player()).id)


@api("POST", "/reports", status=201)
async def report(context: RequestContext, body: Complaint) -> Nothing:
    """Tell the moderators about a player."""
    return await context.ask_as_player(moderation.REPORT_PLAYER, body)
