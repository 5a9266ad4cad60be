"""An endpoint is a typed function: its second argument, if any, is the body, and it returns the answer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from aiohttp import web
from msgspec import json

from kahvehane.refusal import Refused
from kahvehane_gateway.parsing import parse
from kahvehane_gateway.visit import Visit

F = TypeVar("F", bound=Callable[..., Awaitable[Any]])
_COMPRESS_FROM_BYTES = 2000


@dataclass(frozen=True)
class Download:
    """An answer that is not JSON."""

    name: str
    text: bytes


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    handler: Callable[..., Awaitable[Any]]
    status: int
    body: Any
    answer: Any
    query: tuple[str, ...]
    needs_player: bool
    banned_too: bool
    ends_session: bool

    @cached_property
    def _decode(self) -> Callable[[bytes], Any]:
        return json.Decoder(self.body).decode

    async def serve(self, request: web.Request) -> web.Response:
        """A player's refused changes come out of their allowance."""
        visit = await Visit.identified(request, self.banned_too, lapsed_too=self.ends_session)
        acts = visit.visitor and self.method != "GET"
        allowance = visit.house.allowances.of(visit.me.id) if acts else None
        if allowance:
            allowance.require()
        try:
            body = [parse(self._decode, await request.read())] if self.body else []
            answer = await self.handler(visit, *body)
        except Refused:
            if allowance:
                allowance.spend()
            raise
        if isinstance(answer, Download):
            saved_as = {"Content-Disposition": f'attachment; filename="{answer.name}"'}
            return web.Response(
                body=answer.text, content_type="text/plain", charset="utf-8", headers=saved_as
            )
        data = json.encode(answer)
        response = web.Response(body=data, status=self.status, content_type="application/json")
        if self.method == "GET" and len(data) >= _COMPRESS_FROM_BYTES:
            response.enable_compression()
        visit.set_cookie(response)
        return response


class Endpoints(list[Endpoint]):
    def __call__(
        self,
        method: str,
        path: str,
        status: int = 200,
        *,
        query: tuple[str, ...] = (),
        anyone: bool | None = None,
        banned_too: bool = False,
        ends_session: bool = False,
        holds: Any = None,
    ) -> Callable[[F], F]:
        """Unless told, only reading outside /me is for `anyone`. `holds` is the type in a `Raw` answer.

        `ends_session` lets a repeat in, though the first request has ended the token that it carries.
        """
        if anyone is None:
            anyone = method == "GET" and not path.startswith("/me")

        def add(handler: F) -> F:
            _visit, *body, answer = get_type_hints(handler).values()
            types = (body[0] if body else None, holds or answer)
            self.append(
                Endpoint(
                    method,
                    f"/api{path}",
                    handler,
                    status,
                    *types,
                    query,
                    not anyone,
                    banned_too,
                    ends_session,
                )
            )
            return handler

        return add
