"""The HTTP API. See docs/api.md."""

from collections.abc import Callable
from functools import cache, partial

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import json

from kahvehane_gateway.api import (
    accounts,
    boards,
    clubs,
    fairness,
    friends,
    games,
    inbox,
    moderation,
    record_downloads,
    rewards,
    social,
    spectators,
    tables,
    tournaments,
)
from kahvehane_gateway.api.description import Schema, openapi, record_schema, socket_schema

ENDPOINTS = [
    endpoint
    for part in (
        accounts,
        tables,
        social,
        spectators,
        friends,
        clubs,
        tournaments,
        inbox,
        rewards,
        boards,
        fairness,
        record_downloads,
        moderation,
        games,
    )
    for endpoint in part.api
]


def _document(make: Callable[[], Schema]) -> Handler:
    encoded = cache(lambda: json.encode(make()))

    async def serve(_request: web.Request) -> web.Response:
        return web.Response(body=encoded(), content_type="application/json")

    return serve


ROUTES = [
    *(web.route(each.method, each.path, each.serve) for each in ENDPOINTS),
    web.get("/api/openapi.json", _document(partial(openapi, ENDPOINTS))),
    web.get("/api/socket.schema.json", _document(socket_schema)),
    web.get("/api/record.schema.json", _document(record_schema)),
]
