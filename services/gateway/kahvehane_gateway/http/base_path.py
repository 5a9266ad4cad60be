"""The path that the site lives under, such as /games, which `public_url` gives.

Code names a page by its path within the site, such as "/clubs", and so do routes and `back=`.
The base path is added only where an address is handed to a browser.
"""

import re
from functools import cache

from aiohttp import web
from jinja2.ext import Extension

from kahvehane.config.settings import Settings, read

_LITERAL_LINK = re.compile(r"""(?<![\w-])(?:href|src|action)=["'](?=/[^/])""")


@cache
def base_path() -> str:
    """Empty for a site at the root."""
    return read(Settings).base_path


def with_base(path: str) -> str:
    return base_path() + path


def without_base(address: str) -> str:
    """An address outside the site counts as its front page."""
    return address.removeprefix(base_path()) if address.startswith(with_base("/")) else "/"


def path_of(request: web.Request) -> str:
    """Within the site, and still percent-encoded."""
    return without_base(request.rel_url.raw_path)


def path_and_query_of(request: web.Request) -> str:
    return without_base(request.rel_url.raw_path_qs)


class LinksUnderBasePath(Extension):
    """Puts the base path into each `href="/…"`, `src="/…"` and `action="/…"` as a template is compiled.

    It sees only the template's source, and never a value, so it cannot change what a person wrote.
    """

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _LITERAL_LINK.sub(lambda attribute: attribute[0] + base_path(), source)
