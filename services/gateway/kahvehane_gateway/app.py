"""Every route, and what stands in front of them all."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from kahvehane.api import MAX_FRAME_BYTES
from kahvehane.runtime.settings import Settings
from kahvehane_gateway import api, assets, pages
from kahvehane_gateway.guards import add_safety_headers, admit_in_turn, answer_refusals, check_origin
from kahvehane_gateway.pages.rendering import refusal_page
from kahvehane_gateway.sockets.doorman import Doorman
from kahvehane_gateway.sockets.entrance import TableSockets
from kahvehane_gateway.sockets.news import NewsSockets
from kahvehane_gateway.visit import HOUSE, House


def make_app(house: House, tables: TableSockets, doorman: Doorman) -> web.Application:
    async def ready(_request: web.Request) -> web.Response:
        # Every clock runs only while the probes pass through everything that any table needs.
        return (
            web.Response(text="ready\n")
            if house.playtime.running
            else web.Response(status=503, text="not ready\n")
        )

    app = web.Application(
        middlewares=[answer_refusals(refusal_page), admit_in_turn, check_origin(house.settings.public_url)],
        client_max_size=MAX_FRAME_BYTES,
    )
    app[HOUSE] = house
    app.on_response_prepare.append(add_safety_headers)
    app.on_shutdown.append(lambda _app: doorman.close())
    app.add_routes(pages.ROUTES)
    app.add_routes(api.ROUTES)
    app.router.add_get("/api/tables/{table}/socket", tables.open)
    app.router.add_get("/api/news", NewsSockets(doorman).open)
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
