"""The inbox, and the service worker that shows a push."""

import json

from aiohttp import web

from kahvehane.contracts.inbox import notice_kinds
from kahvehane.contracts.moderation import ACTS_ON
from kahvehane_gateway.features.inbox.api import inbox
from kahvehane_gateway.features.inbox.wording import worded, words_by_kind
from kahvehane_gateway.features.rewards.api import annulled_among
from kahvehane_gateway.http import assets
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render, template_exports

pages = Pages()


@pages("/inbox")
async def notices(context: RequestContext) -> web.Response:
    mine = (await inbox(context)).notices if context.visitor else []
    is_about_acts = any(notice_kinds()[each.kind].subject == "act" for each in mine)
    return render(
        context,
        "inbox/page.html",
        notices=await worded(context, mine),
        told=await context.ask(ACTS_ON, context.me.id) if is_about_acts else None,
        annulled=await annulled_among(context, [each.subject for each in mine if each.verdict]),
    )


@pages("/worker.js", identify=False)
async def service_worker(context: RequestContext) -> web.Response:
    """With its words in it, since it runs while no page is open."""
    words = template_exports(context.language, "inbox/words.html")["for_worker"]
    words = words | {"kinds": words_by_kind(context.language)}
    script = f"const WORDS = {json.dumps(words)};\n{assets.text_of('inbox/worker.js')}"
    return web.Response(text=script, content_type="text/javascript")
