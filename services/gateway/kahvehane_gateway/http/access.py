"""Who may reach which routes: a members-only site's members, its moderators, and the operator's servers."""

from collections.abc import Mapping
from typing import Literal

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from kahvehane.contracts.accounts import NO_SESSION
from kahvehane.contracts.moderation import MODERATORS_ONLY
from kahvehane.contracts.portal import CHECK_OPERATORS_TOKEN, NO_OPERATORS_TOKEN
from kahvehane.contracts.text import escaped
from kahvehane_gateway.http.base_path import without_base
from kahvehane_gateway.http.context import RequestContext, bearer_token

MODERATORS_PREFIXES = ("/moderation", "/api/moderation")
OPERATORS_PREFIX = "/api/operator/"
Reach = Literal["strangers", "guests", "members"]
"""Who may reach a route of a members-only site. Strangers need to sign in, and guests to leave."""


def route_of(request: web.Request) -> str:
    """As it was declared, however the address was spelled. It is empty if no route matches."""
    resource = request.match_info.route.resource
    return without_base(resource.canonical) if resource else ""


def require_membership(reach_of: Mapping[Handler, Reach]) -> Middleware:
    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        reach = reach_of.get(request.match_info.handler, "members")
        if reach != "strangers":
            visitor = (await RequestContext.identified(request, allow_banned=True)).visitor
            if not (visitor and (visitor.registered or reach == "guests")):
                raise NO_SESSION()
        return await handler(request)

    return middleware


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


@web.middleware
async def require_operator(request: web.Request, handler: Handler) -> web.StreamResponse:
    """It too goes by the path. No cookie counts."""
    if route_of(request).startswith(OPERATORS_PREFIX):
        if not (token := bearer_token(request)):
            raise NO_OPERATORS_TOKEN()
        await RequestContext(request).ask(CHECK_OPERATORS_TOKEN, escaped(token))
    return await handler(request)
