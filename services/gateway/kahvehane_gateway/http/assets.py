"""The files in every static/ folder, served as written: compressed once, and revalidated on each use."""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from kahvehane_gateway.http.web_folders import web_folders

_IMPORT = re.compile(r'^(?P<names>import (?:[^;]* from )?)"(?P<path>[^"]+)"', re.MULTILINE)
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".jpg": "image/jpeg",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}


class _Asset(NamedTuple):
    plain: bytes
    zipped: bytes
    content_type: str
    tag: str


@cache
def static_files() -> dict[str, Path]:
    """By their name under /static/."""
    return {
        path.relative_to(folder / "static").as_posix(): path
        for folder in reversed(web_folders())
        for path in (folder / "static").rglob("*")
        if path.suffix in _TYPES
    }


@cache
def _asset(name: str) -> _Asset:
    path = static_files()[name]
    data = path.read_bytes()
    tag = f'W/"{hashlib.sha256(data).hexdigest()[:16]}"'
    return _Asset(data, gzip.compress(data), _TYPES[path.suffix], tag)


def text_of(name: str) -> str:
    return _asset(name).plain.decode()


@cache
def imported_by(script: str) -> tuple[str, ...]:
    """The script and every module that it needs, each after those that it needs itself."""
    needed = (_resolved(script, found["path"]) for found in _IMPORT.finditer(text_of(script)))
    return (*dict.fromkeys(module for each in needed for module in imported_by(each)), script)


def for_import_map(script: str) -> str:
    """Its text, importing by names under /static/. A module in a data: URL cannot use a relative path."""
    return _IMPORT.sub(lambda found: f'{found["names"]}"{_resolved(script, found["path"])}"', text_of(script))


def _resolved(script: str, path: str) -> str:
    return posixpath.normpath(f"{posixpath.dirname(script)}/{path}")


async def serve(request: web.Request) -> web.Response:
    if request.match_info["path"] not in static_files():
        raise web.HTTPNotFound
    asset = _asset(request.match_info["path"])
    headers = {"ETag": asset.tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("If-None-Match") == asset.tag:
        return web.Response(status=304, headers=headers)
    headers["Content-Type"] = asset.content_type
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=asset.zipped, headers=headers | {"Content-Encoding": "gzip"})
    return web.Response(body=asset.plain, headers=headers)
