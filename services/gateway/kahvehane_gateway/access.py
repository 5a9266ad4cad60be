"""Who may reach which routes: a members-only site's members, and its moderators."""

from aiohttp import web
from aiohttp.typedefs import Handler

from kahvehane.contracts.accounts import NO_SESSION
from kahvehane.contracts.moderation import MODERATORS_ONLY
from kahvehane_gateway.context import RequestContext

MODERATORS_PREFIXES = ("/moderation", "/api/moderation")
# Signing in, all that its page needs, the health check, and a link that was made for a television.
FOR_STRANGERS = {
    "/account",
    "/api/accounts",
    "/api/recovery",
    "/api/sessions",
    "/join/{code}",
    "/language/{code}",
    "/logo",
    "/readyz",
    "/site.css",
    "/site.webmanifest",
    "/static/{path}",
    "/tournaments/{tournament}/wall/{television}",
}
# A guest from when the site was open can still take their data, erase it, and leave.
FOR_GUESTS = {"/api/me/data", "/api/me/erasure", "/api/me/session"}


def route_of(request: web.Request) -> str:
    """As it was declared, however the address was spelled. It is empty if no route matches."""
    resource = request.match_info.route.resource
    return resource.canonical if resource else ""


@web.middleware
async def require_membership(request: web.Request, handler: Handler) -> web.StreamResponse:
    if (route := route_of(request)) not in FOR_STRANGERS:
        visitor = (await RequestContext.identified(request, allow_banned=True)).visitor
        if not (visitor and (visitor.registered or route in FOR_GUESTS)):
            raise NO_SESSION()
    return await handler(request)


@web.middleware
async def require_moderator(request: web.Request, handler: Handler) -> web.StreamResponse:
    """It goes by the path, so that a new route cannot forget it."""
    if route_of(request).startswith(MODERATORS_PREFIXES):
        context = await RequestContext.identified(request)
        if not context.visitor:
            raise NO_SESSION()
        if not context.is_moderator:
            raise MODERATORS_ONLY()
    return await handler(request)
