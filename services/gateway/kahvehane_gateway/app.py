"""The aiohttp application: its routes, its middleware and its listening socket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from kahvehane.config.settings import Settings
from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane_gateway import api, assets, pages
from kahvehane_gateway.access import require_membership, require_moderator
from kahvehane_gateway.context import APP_CONTEXT, AppContext
from kahvehane_gateway.middleware import add_safety_headers, admit_in_turn, answer_refusals, check_origin
from kahvehane_gateway.pages.rendering import refusal_page
from kahvehane_gateway.sockets.news import NewsSockets
from kahvehane_gateway.sockets.registry import SocketRegistry
from kahvehane_gateway.sockets.table_sockets import TableSockets
from kahvehane_gateway.visibility import guard_club_tables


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
        middlewares.append(require_membership)
    app = web.Application(
        middlewares=[*middlewares, require_moderator, guard_club_tables], client_max_size=MAX_FRAME_BYTES
    )
    app[APP_CONTEXT] = app_context
    app.on_response_prepare.append(add_safety_headers)
    app.on_shutdown.append(lambda _app: tables.recorder.stop())
    app.on_shutdown.append(lambda _app: registry.close())
    app.add_routes(pages.ROUTES)
    app.add_routes(api.ROUTES)
    app.router.add_get("/api/tables/{table}/socket", tables.open)
    app.router.add_get("/api/news", NewsSockets(registry).open)
    app.router.add_get("/static/{path:.+}", assets.serve)
    app.router.add_get("/readyz", ready)
    return app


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
