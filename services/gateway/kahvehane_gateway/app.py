"""Every route, and what stands in front of them all."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from kahvehane.api import MAX_FRAME_BYTES
from kahvehane.bus import Bus
from kahvehane.playtime import PlayTime
from kahvehane.runtime.settings import Settings
from kahvehane_gateway import assets
from kahvehane_gateway.allowance import Allowances
from kahvehane_gateway.backend import Backend
from kahvehane_gateway.guards import add_safety_headers, answer_refusals, check_origin
from kahvehane_gateway.http_api import HttpApi
from kahvehane_gateway.pages import Pages
from kahvehane_gateway.sockets.connection import Sockets
from kahvehane_gateway.sockets.rooms import Rooms


def make_app(settings: Settings, bus: Bus, playtime: PlayTime, rooms: Rooms) -> web.Application:
    backend, allowances = Backend(bus), Allowances()
    api = HttpApi(backend, allowances, secure=settings.public_url.startswith("https:"))
    pages = Pages(backend, settings)
    sockets = Sockets(backend, rooms, allowances)

    async def ready(_request: web.Request) -> web.Response:
        # Play time runs only while the clock's probe passes through everything that a game needs.
        return (
            web.Response(text="ready\n") if playtime.running else web.Response(status=503, text="not ready\n")
        )

    app = web.Application(
        middlewares=[answer_refusals(pages.refusal), check_origin(settings.public_url)],
        client_max_size=MAX_FRAME_BYTES,
    )
    app.on_response_prepare.append(add_safety_headers)
    app.on_shutdown.append(lambda _app: rooms.close())
    app.add_routes(
        [
            web.get("/", pages.home),
            web.get("/lists", pages.lists),
            web.get("/session", pages.session),
            web.get("/help/{game}", pages.help),
            web.get("/help", pages.help),
            web.get("/t/{table}", pages.table),
            web.get("/t/{table}/review", pages.review),
            web.get("/language/{code}", pages.switch_language),
            web.get("/verifier.html", pages.verifier),
            web.get("/static/{path:.+}", assets.serve),
            web.get("/readyz", ready),
            web.post("/api/guests", api.enter),
            web.get("/api/me", api.me),
            web.put("/api/me", api.rename),
            web.get("/api/me/tables", api.my_tables),
            web.get("/api/players/{player}", api.player),
            web.get("/api/tables", api.open_tables),
            web.post("/api/tables", api.host),
            web.get("/api/tables/{table}", api.view),
            web.post("/api/tables/{table}/seat", api.join),
            web.post("/api/tables/{table}/rematch", api.rematch),
            web.get("/api/tables/{table}/record", api.record),
            web.get("/api/tables/{table}/hint", api.hint),
            web.post("/api/tables/{table}/review", api.ask_for_review),
            web.get("/api/tables/{table}/review", api.review),
            web.get("/api/tables/{table}/socket", sockets.open),
        ]
    )
    return app


@asynccontextmanager
async def listening(app: web.Application, host: str, port: int) -> AsyncIterator[None]:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2, auto_decompress=False)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port, backlog=1024).start()
        yield
    finally:
        await runner.cleanup()
