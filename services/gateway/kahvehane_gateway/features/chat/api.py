"""Reading and adding to a table's chat."""

from typing import Any

from kahvehane.contracts import chat
from kahvehane.contracts.chat import Chat, ChatPost, ChatQuery, Line, Say
from kahvehane.contracts.text import clean_text
from kahvehane.messaging.refusals import MALFORMED
from kahvehane_gateway.features.chat.remarks import remarks_in
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints
from kahvehane_gateway.http.languages import DEFAULT

# "company" is the OpenAPI tag by which generated clients know these routes.
api = Endpoints("company", choices={("Say", "remark"): lambda: [*remarks_in(DEFAULT), None]})


@api("GET", "/tables/{table}/chat", query=("after",))
async def hear(context: RequestContext) -> Chat:
    """The lines after number `after`, without those of players whom you have blocked."""
    return await context.ask(
        chat.READ_CHAT, ChatQuery(str(context.table), context.visitor_id, context.number("after"))
    )


@api("POST", "/tables/{table}/chat", status=201, idempotent=True)
async def say(context: RequestContext, body: Say) -> Line:
    """Add a line to the chat. An `id` among your last 50 at this table gives that line again."""
    context.app.limits.chat.of(context.me.id).take_or_refuse()
    if sum(map(bool, (body.text, body.phrase, body.remark))) > 1:
        raise MALFORMED("a line has only one of a text, a phrase and a remark")
    remark = body.remark or body.phrase
    text = remarks_in(DEFAULT).get(remark) if remark else clean_text(body.text)
    if text is None:
        raise MALFORMED(f"the remarks are: {', '.join(remarks_in(DEFAULT))}")
    return await context.ask_as_player(chat.POST_CHAT, ChatPost(body.id, str(context.table), text, remark))


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    lines: list[Line] = []
    while page := (await context.ask_as_player(chat.CHAT_OF_PLAYER, lines[-1].number if lines else 0)).lines:
        lines += page
    return {"chat": lines}
