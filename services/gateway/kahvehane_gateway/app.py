"""The aiohttp application: its routes, its middleware and its listening socket."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import json
from yarl import URL

from kahvehane.config.settings import Settings
from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane_gateway.features import ENDPOINTS, PAGES, declared
from kahvehane_gateway.features.inbox.news_socket import NewsSockets
from kahvehane_gateway.features.oidc.pages import sign_in_silently
from kahvehane_gateway.http import assets
from kahvehane_gateway.http.access import Reach, require_membership, require_moderator, require_operator
from kahvehane_gateway.http.base_path import base_path, with_base
from kahvehane_gateway.http.club_tables import guard_club_tables
from kahvehane_gateway.http.context import APP_CONTEXT, AppContext
from kahvehane_gateway.http.description import openapi, record_schema, socket_schema
from kahvehane_gateway.http.endpoints import Endpoints, Schema
from kahvehane_gateway.http.middleware import add_safety_headers, admit_in_turn, answer_refusals
from kahvehane_gateway.http.origins import OriginPolicy
from kahvehane_gateway.http.rendering import refusal_page
from kahvehane_gateway.http.slow_requests import log_if_slow, start_stopwatch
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
    origins = OriginPolicy(settings)
    middlewares = [start_stopwatch, answer_refusals(refusal_page), admit_in_turn, origins.check]
    if settings.oidc_issuer:
        middlewares.append(sign_in_silently(settings))
    if settings.access == "members":
        reach_of: dict[Handler, Reach] = {
            ready: "strangers",
            assets.serve: "strangers",
            _to_front_page: "strangers",
        }
        reach_of |= {each.serve: each.reach for each in ENDPOINTS}
        reach_of |= {each.serve: each.reach for each in PAGES}
        middlewares.append(require_membership(reach_of))
    app = web.Application(
        middlewares=[*middlewares, require_moderator, require_operator, guard_club_tables],
        client_max_size=MAX_FRAME_BYTES,
    )
    app[APP_CONTEXT] = app_context
    app.on_response_prepare.append(log_if_slow)
    app.on_response_prepare.append(add_safety_headers)
    app.on_response_prepare.append(origins.add_cors_headers)
    app.on_shutdown.append(lambda _app: tables.recorder.stop())
    app.on_shutdown.append(lambda _app: app_context.figures.stop())
    app.on_shutdown.append(lambda _app: registry.close())
    app.add_routes(web.get(with_base(each.path), each.serve) for each in PAGES)
    app.add_routes(web.route(each.method, with_base(each.path), each.serve) for each in ENDPOINTS)
    server = settings.public_url.rstrip("/") if base_path() else ""
    app.router.add_get(
        with_base("/api/openapi.json"), _document(lambda: openapi(declared(Endpoints), server))
    )
    app.router.add_get(with_base("/api/socket.schema.json"), _document(socket_schema))
    app.router.add_get(with_base("/api/record.schema.json"), _document(record_schema))
    app.router.add_get(with_base("/api/tables/{table}/socket"), tables.open)
    app.router.add_get(with_base("/api/news"), NewsSockets(registry).open)
    app.router.add_get(with_base("/static/{path:.+}"), assets.serve)
    app.router.add_get(with_base("/readyz"), ready)
    if base_path():
        app.router.add_get(base_path(), _to_front_page)
        app.router.add_get("/readyz", ready)  # for probes, which do not pass the proxy
    return app


async def _to_front_page(request: web.Request) -> web.Response:
    raise web.HTTPFound(URL.build(path=with_base("/"), query=request.query))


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
