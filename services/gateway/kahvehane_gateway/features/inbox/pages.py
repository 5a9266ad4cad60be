"""The inbox, and the service worker that shows a push."""

from aiohttp import web

from kahvehane.contracts.inbox import Inbox
from kahvehane.contracts.moderation import ActsOnMe
from kahvehane_gateway.features.inbox.api import inbox
from kahvehane_gateway.features.moderation.api import acts_on_me
from kahvehane_gateway.features.rewards.api import annulled_among
from kahvehane_gateway.http import assets
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render, template

pages = Pages()


@pages("/inbox")
async def notices(context: RequestContext) -> web.Response:
    mine = await inbox(context) if context.visitor else Inbox(0, [])
    people = await context.players(player for notice in mine.notices for player in notice.others)
    told = await acts_on_me(context) if context.visitor else ActsOnMe([])
    annulled = await annulled_among(context, [notice.table for notice in mine.notices if notice.verdict])
    return render(context, "inbox/page.html", inbox=mine, people=people, told=told, annulled=annulled)


@pages("/worker.js", identify=False)
async def service_worker(context: RequestContext) -> web.Response:
    """With its words in it, since it runs while no page is open."""
    words = template(context.request, "inbox/notices.html").module.as_json()  # type: ignore[attr-defined]
    script = f"const WORDS = {words};\n{assets.text_of('inbox/worker.js')}"
    return web.Response(text=script, content_type="text/javascript")
