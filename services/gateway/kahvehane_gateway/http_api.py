"""The HTTP API. See docs/api.md."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar

from aiohttp import web
from msgspec import Struct, json

from kahvehane import messages
from kahvehane.api.players import Naming, Player, Session
from kahvehane.api.tables import OpenTable
from kahvehane.messages import Enter, Hosting, Nothing, Sit, TablesOf
from kahvehane.paging import whole
from kahvehane.refusal import Refused
from kahvehane_gateway.allowance import Allowances
from kahvehane_gateway.backend import SESSION_COOKIE, Backend, table_of
from kahvehane_gateway.parsing import parse

T = TypeVar("T")
COOKIE_SECONDS = 365 * 24 * 3600


class HttpApi:
    def __init__(self, backend: Backend, allowances: Allowances, secure: bool) -> None:
        self._backend = backend
        self._bus = backend.bus
        self._allowances = allowances
        self._secure = secure

    async def enter(self, request: web.Request) -> web.Response:
        token = secrets.token_urlsafe(32)
        player = await messages.ENTER.ask(self._bus, Enter(token, (await _body(request, Naming)).name))
        response = _answer(Session(player, token), status=201)
        response.set_cookie(
            SESSION_COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax", secure=self._secure
        )
        return response

    async def me(self, request: web.Request) -> web.Response:
        return _answer(await self._backend.player(request))

    async def rename(self, request: web.Request) -> web.Response:
        async with self._acting(request) as player:
            wish = Player(player, (await _body(request, Naming)).name)
            return _answer(await messages.RENAME.ask(self._bus, wish))

    async def player(self, request: web.Request) -> web.Response:
        player = request.match_info["player"]
        if player.isalnum() and (name := (await self._backend.names([player])).get(player)):
            return _answer(Player(player, name))
        raise Refused("no_such_player", "there is no player with this id")

    async def my_tables(self, request: web.Request) -> web.Response:
        player = await self._backend.player(request)
        return _answer(await messages.TABLES_OF.ask(self._bus, TablesOf(player.id, offset_of(request))))

    async def open_tables(self, _request: web.Request) -> web.Response:
        return _answer(await messages.OPEN_TABLES.ask(self._bus, Nothing()))

    async def host(self, request: web.Request) -> web.Response:
        async with self._acting(request) as player:
            wish = Hosting(player, await _body(request, OpenTable))
            return _answer(await messages.HOST.ask(self._bus, wish), status=201)

    async def view(self, request: web.Request) -> web.Response:
        return _answer(await self._backend.view(table_of(request), await self._backend.visitor(request)))

    async def join(self, request: web.Request) -> web.Response:
        async with self._acting(request) as player:
            return _answer(await messages.JOIN.ask(self._bus, Sit(str(table_of(request)), player)))

    async def rematch(self, request: web.Request) -> web.Response:
        async with self._acting(request) as player:
            return _answer(await messages.REMATCH.ask(self._bus, Sit(str(table_of(request)), player)))

    async def record(self, request: web.Request) -> web.Response:
        return _document(await whole(messages.RECORD, self._bus, str(table_of(request))))

    async def hint(self, request: web.Request) -> web.Response:
        player, table = await self._backend.player(request), table_of(request)
        allowance = self._allowances.of(player.id)
        allowance.require()
        allowance.spend()
        if table.game != "tavla":
            raise Refused("no_hints", "hints are given only in tavla")
        return _answer(await messages.HINT.ask(self._bus, await self._backend.view(table, player)))

    async def ask_for_review(self, request: web.Request) -> web.Response:
        return _answer(await messages.ASK_FOR_REVIEW.ask(self._bus, str(table_of(request))))

    async def review(self, request: web.Request) -> web.Response:
        return _document(await whole(messages.REVIEW, self._bus, str(table_of(request))))

    @asynccontextmanager
    async def _acting(self, request: web.Request) -> AsyncIterator[str]:
        """The id of the player who is changing something. A refusal comes out of their allowance."""
        player = await self._backend.player(request)
        allowance = self._allowances.of(player.id)
        allowance.require()
        try:
            yield player.id
        except Refused:
            allowance.spend()
            raise


def offset_of(request: web.Request) -> int:
    offset = request.query.get("offset", "0")
    if not (offset.isdecimal() and len(offset) <= 9):
        raise Refused("malformed", "offset must be a whole number below a billion")
    return int(offset)


async def _body(request: web.Request, kind: type[T]) -> T:
    return parse(lambda data: json.decode(data, type=kind), await request.read())


def _answer(body: Struct, status: int = 200) -> web.Response:
    return web.Response(body=json.encode(body), status=status, content_type="application/json")


def _document(body: bytes) -> web.Response:
    response = web.Response(body=body, content_type="application/json")
    response.enable_compression()
    return response
