"""The site's own logo, colours and manifest, and its privacy and terms pages."""

import json

from aiohttp import web

from kahvehane.config import lifetimes
from kahvehane.log.streams import CHAT_KEPT_SECONDS
from kahvehane_gateway import assets
from kahvehane_gateway.branding import branding
from kahvehane_gateway.context import RequestContext
from kahvehane_gateway.pages.rendering import render

_FOR_AN_HOUR = {"Cache-Control": "max-age=3600"}
_AS_A_PICTURE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox"
KEPT_DAYS = {
    "session": lifetimes.IDLE_SESSION.days,
    "guest": lifetimes.IDLE_GUEST.days,
    "chat": CHAT_KEPT_SECONDS // (24 * 3600),
    "notice": lifetimes.NOTICE.days,
    "connection": lifetimes.SOCKET_EVENT.days,
}

routes = web.RouteTableDef()


@routes.get("/logo")
async def logo(_request: web.Request) -> web.Response:
    if not (own := branding().logo):
        raise web.HTTPNotFound
    headers = _FOR_AN_HOUR | {"Content-Security-Policy": _AS_A_PICTURE}
    return web.Response(body=own.data, content_type=own.content_type, headers=headers)


@routes.get("/site.css")
async def colours(_request: web.Request) -> web.Response:
    if not branding().colour:
        raise web.HTTPNotFound
    return web.Response(text=branding().stylesheet, content_type="text/css", headers=_FOR_AN_HOUR)


@routes.get("/site.webmanifest")
async def manifest(_request: web.Request) -> web.Response:
    site = branding()
    fields = json.loads(assets.text_of("common/site.webmanifest"))
    fields |= {"name": site.name, "short_name": site.name}
    fields |= {"background_color": site.background, "theme_color": site.background}
    if site.logo:
        fields["icons"] = [{"src": site.logo_url, "sizes": "any", "type": site.logo.content_type}]
    return web.json_response(fields, content_type="application/manifest+json", headers=_FOR_AN_HOUR)


@routes.get("/{name:privacy|terms}")
async def document(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    if name == "terms" and name not in branding().documents:
        raise web.HTTPNotFound
    context = await RequestContext.identified(request, allow_banned=True)
    return render(context, "document.html", document=name, kept_days=KEPT_DAYS)
