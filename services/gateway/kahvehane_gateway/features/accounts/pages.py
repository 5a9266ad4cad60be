"""Signing in, and a player's settings."""

from aiohttp import web

from kahvehane_gateway.features.accounts.api import tokens
from kahvehane_gateway.features.friends.api import blocks
from kahvehane_gateway.features.inbox.api import wanted
from kahvehane_gateway.features.inbox.wording import words_by_kind
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/account", allow_banned=True, reach="strangers")
async def account(context: RequestContext) -> web.Response:
    registering = "register" in context.request.query
    if not context.visitor:
        return render(context, "accounts/page.html", registering=registering)
    return render(
        context,
        "accounts/page.html",
        registering=registering,
        wanted=await wanted(context),
        notice_words=words_by_kind(context.language),
        tokens=(await tokens(context)).tokens,
        blocked=(await blocks(context)).players,
    )
