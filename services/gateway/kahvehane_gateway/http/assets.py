"""The files in every static/ folder, served as written: compressed once, and revalidated on each use."""

import gzip
import hashlib
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from kahvehane_gateway.http.web_folders import GATEWAY, package_folders, web_folders

_IMPORT = re.compile(r'^import (?:[^;]* from )?"([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile("^export ", re.MULTILINE)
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
    folder = posixpath.dirname(script)
    needed = (posixpath.normpath(f"{folder}/{path}") for path in _IMPORT.findall(text_of(script)))
    return (*dict.fromkeys(module for each in needed for module in imported_by(each)), script)


def as_one_script(scripts: Iterable[str]) -> str:
    """The same code, comments and all, for a page that cannot import.

    Each game package's modules go in a block of their own, so that their names cannot clash with another's.
    A ruleset's block lies inside those of its package's earlier rulesets, whose names it may use or hide.
    """
    modules = dict.fromkeys(module for script in scripts for module in imported_by(script))
    parts = []
    for folder in package_folders():
        own = [module for module in modules if static_files()[module].is_relative_to(folder)]
        if folder == GATEWAY:
            parts.append(_without_imports(own))
            continue
        rulesets = [list(group) for _, group in groupby(own, posixpath.dirname)]
        parts += [f"{{\n{_EXPORT.sub('', _without_imports(each))}" for each in rulesets]
        parts.append("}" * len(rulesets))
    return "\n".join(parts)


def _without_imports(modules: Iterable[str]) -> str:
    return "\n".join(_IMPORT.sub("", text_of(module)) for module in modules)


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
