"""The site's cookies, which belong to its base path."""

from aiohttp import web

from kahvehane_gateway.http.base_path import base_path

IGNORES_COOKIES = web.RequestKey("ignores_cookies", bool)
"""Set on a request from another site's page."""


def cookie_path() -> str:
    return base_path() or "/"


def read_cookie(request: web.Request, name: str) -> str:
    """A site further up the path may have a cookie of the same name.

    Browsers send the one with the longest path first, and `request.cookies` would keep the last.
    """
    return next((value for key, value in cookies_of(request) if key == name), "")


def cookies_of(request: web.Request) -> list[tuple[str, str]]:
    if request.get(IGNORES_COOKIES):
        return []
    pairs = (each.strip().partition("=") for each in request.headers.get("Cookie", "").split(";"))
    return [(name, value.strip('"')) for name, _, value in pairs]
