"""Signing in, and a player's settings."""

from aiohttp import web

from kahvehane.contracts.accounts import OWNER_OF_RECOVERY_LINK
from kahvehane_gateway.features.accounts.api import tokens
from kahvehane_gateway.features.friends.api import blocks
from kahvehane_gateway.features.inbox.api import wanted
from kahvehane_gateway.features.inbox.wording import words_by_kind
from kahvehane_gateway.features.oidc.api import ways_in
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/account", allow_banned=True, reach="strangers")
async def account(context: RequestContext) -> web.Response:
    registering = "register" in context.request.query
    back = context.request.query.get("back", "/")
    if not context.visitor:
        return render(context, "accounts/page.html", registering=registering, back=back)
    return render(
        context,
        "accounts/page.html",
        registering=registering,
        back=back,
        ways_in=await ways_in(context),
        wanted=await wanted(context),
        notice_words=words_by_kind(context.language),
        tokens=(await tokens(context)).tokens,
        blocked=(await blocks(context)).players,
    )


@pages("/recover/{secret}", allow_banned=True, reach="strangers")
async def recovery_link(context: RequestContext) -> web.Response:
    """Opening it spends nothing, so a messenger's preview does no harm."""
    secret = context.path_part("secret")
    owner = await context.ask(OWNER_OF_RECOVERY_LINK, secret)
    return render(context, "accounts/recover.html", secret=secret, owner=owner)
