"""The context of a request: who sent it, and how its handler calls other services."""

import asyncio
import hashlib
import re
import secrets
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Self, TypeVar

from aiohttp import web

from kahvehane.api.frames import View
from kahvehane.config.settings import Settings
from kahvehane.contracts import MAX_TEXT_LENGTH, PlayerRequest, accounts
from kahvehane.contracts.accounts import Player, TokenHolder
from kahvehane.contracts.referee import ViewRequest, referee_of
from kahvehane.contracts.text import escaped
from kahvehane.log.playtime import PlayTime
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.calls import Call
from kahvehane.messaging.paging import Page, Part, fetch_all
from kahvehane.messaging.refusals import MALFORMED
from kahvehane.refusal import Refused
from kahvehane.runtime.answering import unless
from kahvehane.table.ids import TableId
from kahvehane.telemetry.stopwatch import untimed
from kahvehane_gateway.http.cookies import cookie_path, read_cookie
from kahvehane_gateway.http.languages import language_of
from kahvehane_gateway.limits.addresses import address_of
from kahvehane_gateway.limits.fair_queue import Busy, Caller
from kahvehane_gateway.limits.policy import Limits
from kahvehane_gateway.limits.sockets import SocketCounts, SocketUse
from kahvehane_gateway.sockets.affinity import RefereeAffinity
from kahvehane_gateway.sockets.figures import MinuteFigures
from kahvehane_gateway.sockets.presence import Presence
from kahvehane_gateway.sockets.spectators import SpectatorDirectory

Q = TypeVar("Q")
A = TypeVar("A")
SESSION_COOKIE = "kahvehane_session"
NO_SILENT_SIGN_IN_COOKIE = "kahvehane_signed_out"
COOKIE_SECONDS = 365 * 24 * 3600
_LOOK_FOR_CLIENT_EVERY = 0.1


@dataclass(frozen=True)
class AppContext:
    """What every request shares."""

    settings: Settings
    bus: Bus
    playtime: PlayTime
    sockets: SocketCounts
    presence: Presence
    spectators: SpectatorDirectory
    affinity: RefereeAffinity
    figures: MinuteFigures
    limits: Limits = field(default_factory=Limits)


APP_CONTEXT = web.AppKey("context", AppContext)


def no_session() -> Refused:
    return accounts.NO_SESSION("become a guest first: POST /api/guests")


class RequestContext:
    """One request, and the player who sent it."""

    def __init__(self, request: web.Request) -> None:
        self.request = request
        self.app = request.app[APP_CONTEXT]
        self.visitor: Player | None = None
        self.is_moderator = False
        self.new_token: str | None = None
        """Set it to change the session cookie; "" clears it."""

    @cached_property
    def key(self) -> str:
        """The same in every copy of a request that has an `id` in its body or an `Idempotency-Key`.

        Whatever the request makes is derived from it, so copies make the same even side by side.
        """
        return secrets.token_urlsafe(32)

    @classmethod
    async def identified(cls, request: web.Request, allow_banned: bool = False) -> Self:
        context = cls(request)
        await context.identify(allow_banned)
        return context

    async def identify(self, allow_banned: bool = False, allow_expired: bool = False) -> None:
        """A banned player may still leave, sign in as somebody else, and take or erase their data.

        With `allow_expired`, a token that has ended makes a stranger.
        """
        try:
            if holder := await self.token_holder(allow_banned):
                self.visitor = holder.player
                self.is_moderator = holder.is_moderator
        except Refused as refused:
            if not (allow_expired and refused.code == "no_session"):
                raise

    @property
    def token(self) -> str:
        return bearer_token(self.request) or read_cookie(self.request, SESSION_COOKIE)

    @cached_property
    def language(self) -> str:
        return language_of(self.request)

    @cached_property
    def caller(self) -> Caller:
        return Caller(self.token, address_of(self.request, self.app.settings.proxy_hops))

    async def token_holder(self, allow_banned: bool = False) -> TokenHolder | None:
        """A forgotten cookie makes a stranger; a program with a wrong token is told."""
        if not self.token:
            return None
        try:
            holder = await self.ask(accounts.AUTHENTICATE, escaped(self.token))
        except Refused as refused:
            if refused.code != "no_session" or bearer_token(self.request):
                raise
            return None
        if holder.ban and not allow_banned:
            raise holder.ban.raised()
        return holder

    @property
    def me(self) -> Player:
        if not self.visitor:
            raise no_session()
        return self.visitor

    @property
    def visitor_id(self) -> str | None:
        return self.visitor.id if self.visitor else None

    @cached_property
    def request_id(self) -> str:
        """For a service that must know a copy of this request when it sees one. It gives no secret away."""
        return hashlib.sha256(self.key.encode()).hexdigest()[:24]

    @property
    def table(self) -> TableId:
        table = TableId.parse(self.request.match_info["table"])
        referee_of(table.game)  # refuses a game that is not played here
        return table

    @property
    def origin(self) -> str:
        """With the base path. A path within the site completes it to a link that can be passed on."""
        return self.app.settings.public_url.rstrip("/") or f"{self.request.scheme}://{self.request.host}"

    def path_part(self, name: str) -> str:
        if not re.fullmatch("[A-Za-z0-9_-]{1,64}", text := self.request.match_info[name]):
            raise web.HTTPNotFound
        return text

    def number(self, name: str) -> int:
        text = self.request.query.get(name, "0")
        if not (text.isdecimal() and len(text) <= 15):
            raise MALFORMED(f"{name} must be a whole number of at most 15 digits")
        return int(text)

    def day(self, name: str) -> date | None:
        if name not in self.request.query:
            return None
        with suppress(ValueError):
            return date.fromisoformat(self.request.query[name])
        raise MALFORMED(f"{name} must be a date, such as 2026-12-21")

    def choice(self, name: str, allowed: Sequence[A]) -> A:
        """The first is the default."""
        text = self.request.query.get(name, allowed[0])
        if text not in allowed:
            raise MALFORMED(f"{name} must be one of: {', '.join(map(str, allowed))}")
        return allowed[allowed.index(text)]

    def text(self, name: str) -> str:
        """Made fit to be sent on, whatever bytes came."""
        return self.request.query.get(name, "")[:MAX_TEXT_LENGTH].encode(errors="replace").decode()

    async def ask(self, call: Call[Q, A], question: Q, max_wait: float = 5.0) -> A:
        with untimed() if call.slow_by_design else nullcontext():
            return await self._ask_in_turn(call, question, max_wait)

    async def _ask_in_turn(self, call: Call[Q, A], question: Q, max_wait: float) -> A:
        async with self.app.limits.calls[call.subject].turn(self.caller):
            if not call.cancellable:
                return await call.ask(self.app.bus, question, max_wait)
            self.require_connection()
            answer = await unless(self._until_client_leaves(), call.ask(self.app.bus, question, max_wait))
            if answer is None:
                raise Busy("the client has gone")
            return answer

    async def _until_client_leaves(self) -> None:
        while self.request.transport:  # noqa: ASYNC110 (aiohttp has no event for it)
            await asyncio.sleep(_LOOK_FOR_CLIENT_EVERY)

    async def ask_for_all(self, call: Call[Part, Page], subject: str = "") -> bytes:
        """A long document about `subject`, or else about the table in the path."""
        async with self.app.limits.calls[call.subject].turn(self.caller):
            return await fetch_all(call, self.app.bus, subject or str(self.table))

    def socket_use(self, table: str | None = None, seat: int | None = None) -> SocketUse:
        return SocketUse(self.visitor_id, self.caller.address, table, is_seated=seat is not None)

    def require_connection(self) -> asyncio.Transport:
        """After a wait in a queue, so that no work is done for a client that has given up."""
        if not self.request.transport:
            raise Busy("the client has gone")
        return self.request.transport

    async def ask_as_player(self, call: Call[PlayerRequest[Q], A], body: Q) -> A:
        """Ask on behalf of the player."""
        return await self.ask(call, PlayerRequest(self.me.id, body))

    async def view(self) -> View:
        """Each shard has a queue of its own, since one may be down while the others' clocks run."""
        table = self.table
        async with self.app.limits.calls[f"views at {table.clock}"].turn(self.caller):
            self.require_connection()
            return await referee_of(table.game).view.ask(
                self.app.bus, ViewRequest(str(table), self.visitor_id)
            )

    async def players(self, ids: Iterable[str]) -> dict[str, Player]:
        wanted = sorted(set(ids))
        return {each.id: each for each in await self.ask(accounts.PLAYERS, wanted)} if wanted else {}

    async def named_player(self) -> Player:
        """The one in the path."""
        player = self.request.match_info["player"]
        if player.isalnum() and (found := await self.players([player])):
            return found[player]
        raise accounts.NO_SUCH_PLAYER("there is no player with this id")

    def set_cookie(self, response: web.StreamResponse) -> None:
        if self.new_token is None:
            return
        self.write_cookie(response, SESSION_COOKIE, self.new_token, COOKIE_SECONDS if self.new_token else 0)
        if self.app.settings.oidc_issuer:  # or the provider would undo a sign-out, and an erasure
            self.write_cookie(
                response, NO_SILENT_SIGN_IN_COOKIE, "1", 0 if self.new_token else COOKIE_SECONDS
            )

    def write_cookie(self, response: web.StreamResponse, name: str, value: str, seconds: int) -> None:
        """One that scripts cannot read. With no seconds, it is deleted."""
        secure = self.app.settings.public_url.startswith("https:")
        response.set_cookie(
            name, value, path=cookie_path(), max_age=seconds, httponly=True, samesite="Lax", secure=secure
        )


def bearer_token(request: web.Request) -> str:
    """Any other scheme, such as Basic, is a proxy's business."""
    for header in request.headers.getall("Authorization", ()):
        scheme, _, token = header.partition(" ")
        if scheme.lower() == "bearer":
            return token.strip()
    return ""
