"""The files under static/, served as they are written: compressed once, and revalidated on each use."""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

STATIC = Path(__file__).parent / "static"
_IMPORT = re.compile(r'^import [^;]* from "([^"]+)";\n', re.MULTILINE)
_TYPES = {
    ".css": "text/css; charset=utf-8",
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
def _assets() -> dict[str, _Asset]:
    found = {}
    for path in STATIC.rglob("*"):
        if path.suffix in _TYPES:
            data = path.read_bytes()
            tag = f'W/"{hashlib.sha256(data).hexdigest()[:16]}"'
            found[path.relative_to(STATIC).as_posix()] = _Asset(
                data, gzip.compress(data), _TYPES[path.suffix], tag
            )
    return found


def text_of(name: str) -> str:
    return _assets()[name].plain.decode()


@cache
def imported_by(script: str) -> tuple[str, ...]:
    """The script and every module that it needs, each after those that it needs itself."""
    folder = posixpath.dirname(script)
    needed = (posixpath.normpath(f"{folder}/{path}") for path in _IMPORT.findall(text_of(script)))
    return (*dict.fromkeys(module for each in needed for module in imported_by(each)), script)


def as_one_script(script: str) -> str:
    """The same code, comments and all, for a page that cannot import."""
    return "\n".join(_IMPORT.sub("", text_of(module)) for module in imported_by(script))


async def serve(request: web.Request) -> web.Response:
    asset = _assets().get(request.match_info["path"])
    if not asset:
        raise web.HTTPNotFound
    headers = {"ETag": asset.tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("If-None-Match") == asset.tag:
        return web.Response(status=304, headers=headers)
    headers["Content-Type"] = asset.content_type
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=asset.zipped, headers=headers | {"Content-Encoding": "gzip"})
    return web.Response(body=asset.plain, headers=headers)
