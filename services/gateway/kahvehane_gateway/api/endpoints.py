"""An endpoint is a typed function: its second argument, if any, is the body, and it returns the answer."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from aiohttp import web
from msgspec import Raw, json

from kahvehane.refusal import Refused
from kahvehane_gateway.api.idempotency import KeyedRequest, SavedAnswer
from kahvehane_gateway.limits.token_bucket import rate_limited
from kahvehane_gateway.parsing import parse, read_body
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
    takes_key: bool

    @cached_property
    def _decode(self) -> Callable[[bytes], Any]:
        return json.Decoder(self.body).decode

    async def serve(self, request: web.Request) -> web.Response:
        visit = Visit(request)
        if self.method == "GET":
            await visit.identify(self.banned_too)
            return self._response(visit, await self.handler(visit))
        body = await read_body(request, visit.house.settings.idle_seconds) if self.body else b""
        async with visit.house.limits.change_by(visit.token) if visit.token else nullcontext():
            return self._response(visit, await self._change_once(visit, body))

    async def _change_once(self, visit: Visit, body: bytes) -> Any:
        keyed = KeyedRequest.of(visit, body) if self.takes_key else None
        if not keyed:
            return await self._change(visit, body)
        if saved := await keyed.saved_answer():
            visit.new_token = saved.new_token
            return saved.body
        if visit.token:
            visit.house.limits.saved_answers.of(visit.token).take_or_refuse()
        visit.secret_id = keyed.secret_id
        answer = Raw(json.encode(await self._change(visit, body)))
        await keyed.save(SavedAnswer(answer, visit.new_token))
        return answer

    async def _change(self, visit: Visit, body: bytes) -> Any:
        """A player whose changes keep being refused has to slow down."""
        await visit.identify(self.banned_too, lapsed_too=self.ends_session)
        refusals = visit.house.limits.refused_requests.of(visit.me.id) if visit.visitor else None
        if refusals and refusals.is_empty:
            raise rate_limited()
        try:
            arguments = [parse(self._decode, body)] if self.body else []
            return await self.handler(visit, *arguments)
        except Refused:
            if refusals:
                refusals.take()
            raise

    def _response(self, visit: Visit, answer: Any) -> web.Response:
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
        idempotent: bool = False,
        holds: Any = None,
    ) -> Callable[[F], F]:
        """Unless told, only reading outside /me is for `anyone`. `holds` is the type in a `Raw` answer.

        `ends_session` lets a repeat in, though the first request has ended the token that it carries.
        An `idempotent` change is safe however late its copy comes, so it ignores `Idempotency-Key`.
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
                    takes_key=method != "GET" and not idempotent,
                )
            )
            return handler

        return add
