"""The aiohttp application: its routes, its middleware and its listening socket."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import json

from kahvehane.config.settings import Settings
from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane_gateway.features import ENDPOINTS, PAGES, declared
from kahvehane_gateway.features.inbox.news_socket import NewsSockets
from kahvehane_gateway.http import assets
from kahvehane_gateway.http.access import Reach, require_membership, require_moderator, require_operator
from kahvehane_gateway.http.club_tables import guard_club_tables
from kahvehane_gateway.http.context import APP_CONTEXT, AppContext
from kahvehane_gateway.http.description import openapi, record_schema, socket_schema
from kahvehane_gateway.http.endpoints import Endpoints, Schema
from kahvehane_gateway.http.middleware import add_safety_headers, admit_in_turn, answer_refusals, check_origin
from kahvehane_gateway.http.rendering import refusal_page
from kahvehane_gateway.sockets.registry import SocketRegistry
from kahvehane_gateway.sockets.table_sockets import TableSockets


def make_app(app_context: AppContext, tables: TableSockets, registry: SocketRegistry) -> web.Application:
    async def ready(_request: web.Request) -> web.Response:
        # Every clock runs only while the probes pass through everything that any table needs.
        return (
            web.Response(text="ready\n")
            if app_context.playtime.running
            else web.Response(status=503, text="not ready\n")
        )

    settings = app_context.settings
    middlewares = [answer_refusals(refusal_page), admit_in_turn, check_origin(settings.public_url)]
    if settings.access == "members":
        reach_of: dict[Handler, Reach] = {ready: "strangers", assets.serve: "strangers"}
        reach_of |= {each.serve: each.reach for each in ENDPOINTS}
        reach_of |= {each.serve: each.reach for each in PAGES}
        middlewares.append(require_membership(reach_of))
    app = web.Application(
        middlewares=[*middlewares, require_moderator, require_operator, guard_club_tables],
        client_max_size=MAX_FRAME_BYTES,
    )
    app[APP_CONTEXT] = app_context
    app.on_response_prepare.append(add_safety_headers)
    app.on_shutdown.append(lambda _app: tables.recorder.stop())
    app.on_shutdown.append(lambda _app: registry.close())
    app.add_routes(web.get(each.path, each.serve) for each in PAGES)
    app.add_routes(web.route(each.method, each.path, each.serve) for each in ENDPOINTS)
    app.router.add_get("/api/openapi.json", _document(lambda: openapi(declared(Endpoints))))
    app.router.add_get("/api/socket.schema.json", _document(socket_schema))
    app.router.add_get("/api/record.schema.json", _document(record_schema))
    app.router.add_get("/api/tables/{table}/socket", tables.open)
    app.router.add_get("/api/news", NewsSockets(registry).open)
    app.router.add_get("/static/{path:.+}", assets.serve)
    app.router.add_get("/readyz", ready)
    return app


def _document(make: Callable[[], Schema]) -> Handler:
    encoded = cache(lambda: json.encode(make()))

    async def serve(_request: web.Request) -> web.Response:
        return web.Response(body=encoded(), content_type="application/json")

    return serve


@asynccontextmanager
async def listening(app: web.Application, settings: Settings) -> AsyncIterator[None]:
    runner = web.AppRunner(
        app,
        access_log=None,
        shutdown_timeout=2,
        auto_decompress=False,
        keepalive_timeout=settings.idle_seconds,  # until the whole of the next request's header has come
        lingering_time=min(10, settings.idle_seconds),  # for the rest of a body that is not wanted
    )
    await runner.setup()
    try:
        await web.TCPSite(
            runner, settings.host, settings.port, backlog=4096, reuse_port=settings.shared_port
        ).start()
        yield
    finally:
        await runner.cleanup()
