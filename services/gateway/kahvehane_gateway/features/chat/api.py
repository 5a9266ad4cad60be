"""Reading and adding to a table's chat."""

from typing import Any

from kahvehane.contracts import chat
from kahvehane.contracts.chat import Chat, ChatPost, ChatQuery, Line, Say
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

api = Endpoints("company")  # the OpenAPI tag by which generated clients know these routes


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


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    lines: list[Line] = []
    while page := (await context.ask_as_player(chat.CHAT_OF_PLAYER, lines[-1].number if lines else 0)).lines:
        lines += page
    return {"chat": lines}
