"""What the pages of other sites may do: those of `allowed_origins` may frame the site and read its API."""

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from kahvehane.config.settings import BadSetting, Settings
from kahvehane.contracts.http import BAD_ORIGIN
from kahvehane_gateway.http.base_path import path_of
from kahvehane_gateway.http.cookies import IGNORES_COOKIES

_READING = ("GET", "HEAD")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": ", ".join(_READING),
    "Access-Control-Allow-Headers": "Content-Type, Cache-Control",
    "Access-Control-Max-Age": "3600",
}
_ONLY_READS = "a page of allowed_origins may only read the public API, with GET and without a token"


def allowed_origins(settings: Settings) -> list[str]:
    listed = settings.allowed_origins.replace(",", " ").split()
    return [_as_browsers_send_it("allowed_origins", each) for each in listed]


def _as_browsers_send_it(setting: str, origin: str) -> str:
    """In lower-case ASCII, and without a default port."""
    try:
        return str(URL(origin).origin())
    except ValueError as fault:
        raise BadSetting(f"the setting {setting} cannot have {origin!r}: {fault}") from None


class OriginPolicy:
    """The origin check, and CORS without credentials. Programs send no origin."""

    def __init__(self, settings: Settings) -> None:
        self._public = settings.public_url and _as_browsers_send_it("public_url", settings.public_url)
        self._allowed = allowed_origins(settings)

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Another site's page may not act, or listen, with a player's cookie."""
        origin = self._foreign_origin(request)
        if origin is None:
            return await handler(request)
        if origin in self._allowed:
            return await _serve_allowed(request, handler)
        if self._allowed and _is_for_the_api(request):
            raise BAD_ORIGIN("this page's origin is not in the site's allowed_origins")
        if _acts(request):
            raise BAD_ORIGIN()
        return await handler(request)

    async def add_cors_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        if not (self._allowed and _is_for_the_api(request)):
            return
        response.headers.add("Vary", "Origin")
        if (origin := self._foreign_origin(request)) in self._allowed:
            response.headers["Access-Control-Allow-Origin"] = origin
            response.headers["Access-Control-Expose-Headers"] = "Kahvehane-Refusal, Content-Disposition"

    def _foreign_origin(self, request: web.Request) -> str | None:
        origin = request.headers.get("Origin")
        ours = [f"http://{request.host}", f"https://{request.host}", self._public or None]
        return None if origin in ours else origin


async def _serve_allowed(request: web.Request, handler: Handler) -> web.StreamResponse:
    request[IGNORES_COOKIES] = True
    if request.method == "OPTIONS" and request.headers.get("Access-Control-Request-Method") in _READING:
        return web.Response(status=204, headers=_PREFLIGHT)
    if _acts(request):
        raise BAD_ORIGIN(_ONLY_READS)
    return await handler(request)


def _acts(request: web.Request) -> bool:
    return request.method not in _READING or "Upgrade" in request.headers


def _is_for_the_api(request: web.Request) -> bool:
    return path_of(request).startswith("/api/")
