"""The files under static/, served as they are written: compressed once, and revalidated on each use."""

import gzip
import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

STATIC = Path(__file__).parent / "static"
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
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


def scripts_in(*folders: str) -> list[str]:
    return sorted(name for name in _assets() if name.endswith(".js") and name.split("/")[0] in folders)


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
