"""The gateway's whole route table, as its router has it."""

import re
from types import SimpleNamespace

from kahvehane.config.settings import Settings
from kahvehane_gateway.app import make_app


async def _unused(request):
    raise AssertionError("this application is only read")


def routes_with(**parts):
    """Each route's method, its path as declared, an address that leads to it, and the route."""
    app = make_app(SimpleNamespace(settings=Settings()), SimpleNamespace(open=_unused), registry=None)
    parts = {"game": "tavla", "name": "privacy", "tournament": "a" * 20, "path": "common/theme.css"} | parts
    for route in app.router.routes():
        declared = route.resource.canonical
        yield (
            route.method,
            declared,
            re.sub(r"{(\w+)}", lambda part: parts.get(part[1], "0"), declared),
            route,
        )
