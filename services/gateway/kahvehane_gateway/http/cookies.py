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
    if request.get(IGNORES_COOKIES):
        return ""
    for pair in request.headers.get("Cookie", "").split(";"):
        key, _, value = pair.strip().partition("=")
        if key == name:
            return value.strip('"')
    return ""
