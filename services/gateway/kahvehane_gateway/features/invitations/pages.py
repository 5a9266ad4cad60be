"""The page to which an invitation leads."""

from aiohttp import web

from kahvehane.contracts.invitations import CHECK_INVITATION
from kahvehane_gateway.http.base_path import with_base
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

pages = Pages()


@pages("/join/{code}", allow_banned=True, reach="strangers")
async def join(context: RequestContext) -> web.Response:
    if context.visitor and context.visitor.registered:
        raise web.HTTPSeeOther(with_base("/"))
    if not context.app.settings.passwords:
        raise web.HTTPSeeOther(with_base("/account"))
    code = context.path_part("code")
    await context.ask(CHECK_INVITATION, code)
    return render(context, "invitations/join.html", code=code)
