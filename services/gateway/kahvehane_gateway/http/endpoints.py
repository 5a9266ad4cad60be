"""An endpoint is a typed function: its second argument, if any, is the body, and it returns the answer."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from aiohttp import web
from msgspec import Raw, json

from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane.contracts.http import RATE_LIMITED
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.web import Rate
from kahvehane.refusal import Refused
from kahvehane_gateway.http.access import OPERATORS_PREFIX, Reach
from kahvehane_gateway.http.context import RequestContext, no_session
from kahvehane_gateway.http.idempotency import KeyedRequest, SavedAnswer
from kahvehane_gateway.http.parsing import parse, read_body
from kahvehane_gateway.limits.fair_queue import Busy
from kahvehane_gateway.limits.token_bucket import RateLimit

F = TypeVar("F", bound=Callable[..., Awaitable[Any]])
Schema = dict[str, Any]
Export = Callable[[RequestContext], Awaitable[dict[str, Any]]]
Choices = Callable[[], list[str | None]]
"""The values of a field that depend on which games are installed."""
_COMPRESS_FROM_BYTES = 2000
USUAL_CHANGES = Rate(burst=200, per_second=1)
"""For each player, on each route that changes something and states no rate of its own."""


@dataclass(frozen=True)
class Download:
    """An answer that is not JSON."""

    name: str
    text: bytes
    content_type: str = "text/plain"


@dataclass(frozen=True)
class AnyOf:
    """For `holds`: an answer whose type depends on the table's game."""

    kinds: tuple[Any, ...]


@dataclass(frozen=True)
class JsonLines:
    """An answer that is sent while it is made."""

    name: str
    lines: AsyncIterator[bytes]

    async def send(self, request: web.Request) -> web.StreamResponse:
        line = await anext(self.lines, None)  # until then, a refusal can still be sent
        response = web.StreamResponse(headers={"Content-Disposition": f'attachment; filename="{self.name}"'})
        response.content_type = "application/x-ndjson"
        response.enable_compression()
        try:
            await response.prepare(request)
            while line is not None and request.method == "GET":
                await response.write(line + b"\n")
                line = await anext(self.lines, None)
        except (Busy, ConnectionError, Refused, Unavailable):
            if request.transport:
                request.transport.abort()  # so that the client cannot take a part for the whole
        return response


@dataclass(frozen=True)
class Endpoint:
    """One route of the API, with what OpenAPI needs to describe it."""

    method: str
    path: str
    handler: Callable[..., Awaitable[Any]]
    status: int
    body: Any
    answer: Any
    query: tuple[str, ...]
    needs_player: bool
    allow_banned: bool
    ends_session: bool
    takes_key: bool
    tag: str
    max_bytes: int
    rate: Rate | None
    reach: Reach

    @cached_property
    def _decode(self) -> Callable[[bytes], Any]:
        return json.Decoder(self.body).decode

    async def serve(self, request: web.Request) -> web.StreamResponse:
        context = RequestContext(request)
        if self.path.startswith(OPERATORS_PREFIX):  # its token has been checked, and is no player's
            self._count(context)
            return self._response(context, await self.handler(context))
        if self.method == "GET":
            await context.identify(self.allow_banned)
            self._count(context)
            answer = await self.handler(context)
            return (
                await answer.send(request)
                if isinstance(answer, JsonLines)
                else self._response(context, answer)
            )
        body = (
            await read_body(request, context.app.settings.idle_seconds, self.max_bytes) if self.body else b""
        )
        async with context.app.limits.change_by(context.token) if context.token else nullcontext():
            return self._response(context, await self._change_once(context, body))

    async def _change_once(self, context: RequestContext, body: bytes) -> Any:
        keyed = KeyedRequest.of(context, body) if self.takes_key else None
        if not keyed:
            return await self._change(context, body)
        if saved := await keyed.saved_answer():
            context.new_token = saved.new_token
            return saved.body
        if context.token:
            context.app.limits.saved_answers.of(context.token).take_or_refuse()
        context.key = keyed.secret_id
        answer = Raw(json.encode(await self._change(context, body)))
        await keyed.save(SavedAnswer(answer, context.new_token))
        return answer

    async def _change(self, context: RequestContext, body: bytes) -> Any:
        """A player whose changes keep being refused has to slow down."""
        await context.identify(self.allow_banned, allow_expired=self.ends_session)
        refusals = context.app.limits.refused_requests.of(context.me.id) if context.visitor else None
        if refusals and refusals.is_empty:
            raise RATE_LIMITED()
        self._count(context)
        try:
            arguments = [parse(self._decode, body, self.max_bytes)] if self.body else []
            for argument in arguments:
                context.key = getattr(argument, "id", None) or context.key
            if self.needs_player and not (context.visitor or self.ends_session):
                raise no_session()
            return await self.handler(context, *arguments)
        except Refused:
            if refusals:
                refusals.take()
            raise

    def _count(self, context: RequestContext) -> None:
        if self.rate:
            limit = context.app.limits.by_route.setdefault(
                f"{self.method} {self.path}", RateLimit(*self.rate)
            )
            limit.of(context.visitor_id or context.caller.address).take_or_refuse()

    def _response(self, context: RequestContext, answer: Any) -> web.Response:
        if isinstance(answer, Download):
            saved_as = {"Content-Disposition": f'attachment; filename="{answer.name}"'}
            return web.Response(
                body=answer.text, content_type=answer.content_type, charset="utf-8", headers=saved_as
            )
        data = json.encode(answer)
        response = web.Response(body=data, status=self.status, content_type="application/json")
        if self.method == "GET" and len(data) >= _COMPRESS_FROM_BYTES:
            response.enable_compression()
        context.set_cookie(response)
        return response


class Endpoints(list[Endpoint]):
    """A decorator that collects a module's endpoints. A handler's name is its OpenAPI operation id."""

    def __init__(
        self, tag: str, parameters: Mapping[str, Schema] = {}, choices: Mapping[tuple[str, str], Choices] = {}
    ) -> None:
        """All three are for OpenAPI. A parameter that no feature describes is any text."""
        self._tag = tag
        self.parameters = parameters
        self.choices = choices
        self.exports: list[Export] = []

    def export(self, part: Export) -> Export:
        """Marks a function whose answer joins a player's data download."""
        self.exports.append(part)
        return part

    def __call__(
        self,
        method: str,
        path: str,
        status: int = 200,
        *,
        query: tuple[str, ...] = (),
        anyone: bool | None = None,
        allow_banned: bool = False,
        ends_session: bool = False,
        idempotent: bool = False,
        holds: Any = None,
        max_bytes: int = MAX_FRAME_BYTES,
        rate: Rate | None = None,
        reach: Reach = "members",
        tag: str = "",
    ) -> Callable[[F], F]:
        """Unless told, only reading outside /me is for `anyone`. `holds` is the type in a `Raw` answer.

        `ends_session` lets a repeat in, though the first request has ended the token that it carries.
        An `idempotent` change is safe however late its copy comes, so it ignores `Idempotency-Key`.
        """
        if anyone is None:
            anyone = method == "GET" and not path.startswith("/me")

        if not (rate or anyone or method == "GET"):
            rate = USUAL_CHANGES

        def add(handler: F) -> F:
            _context, *body, answer = get_type_hints(handler).values()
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
                    allow_banned,
                    ends_session,
                    takes_key=method != "GET" and not idempotent,
                    tag=tag or self._tag,
                    max_bytes=max_bytes,
                    rate=rate,
                    reach=reach,
                )
            )
            return handler

        return add
