"""The site's own logo, colours, style and manifest, and its privacy and terms pages."""

import json

from aiohttp import web

from kahvehane_gateway.http import assets
from kahvehane_gateway.http.base_path import with_base
from kahvehane_gateway.http.branding import branding
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.pages import Pages
from kahvehane_gateway.http.rendering import render

_FOR_AN_HOUR = {"Cache-Control": "max-age=3600"}
_AS_A_PICTURE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; sandbox"

pages = Pages()


@pages("/logo", identify=False, reach="strangers")
async def logo(_context: RequestContext) -> web.Response:
    if not (own := branding().logo):
        raise web.HTTPNotFound
    headers = _FOR_AN_HOUR | {"Content-Security-Policy": _AS_A_PICTURE}
    return web.Response(body=own.data, content_type=own.content_type, headers=headers)


@pages("/site.css", identify=False, reach="strangers")
async def colours(_context: RequestContext) -> web.Response:
    if not branding().colour:
        raise web.HTTPNotFound
    return web.Response(text=branding().stylesheet, content_type="text/css", headers=_FOR_AN_HOUR)


@pages("/style.css", identify=False, reach="strangers")
async def operators_style(_context: RequestContext) -> web.Response:
    if not branding().style:
        raise web.HTTPNotFound
    return web.Response(text=branding().style, content_type="text/css", headers=_FOR_AN_HOUR)


@pages("/site.webmanifest", identify=False, reach="strangers")
async def manifest(_context: RequestContext) -> web.Response:
    site = branding()
    fields = json.loads(assets.text_of("common/site.webmanifest"))
    fields |= {"name": site.name, "short_name": site.name}
    fields |= {"background_color": site.background, "theme_color": site.background}
    fields |= {name: with_base(fields[name]) for name in ("id", "start_url", "scope")}
    fields["icons"] = [icon | {"src": with_base(icon["src"])} for icon in fields["icons"]]
    if site.logo:
        fields["icons"] = [{"src": site.logo_url, "sizes": "any", "type": site.logo.content_type}]
    return web.json_response(fields, content_type="application/manifest+json", headers=_FOR_AN_HOUR)


@pages("/{name:privacy|terms}", allow_banned=True)
async def document(context: RequestContext) -> web.Response:
    name = context.request.match_info["name"]
    if name == "terms" and name not in branding().documents:
        raise web.HTTPNotFound
    return render(context, "site/document.html", document=name)
