"""One request: who is asking, about what, and the questions that every handler asks of other services."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Self, TypeVar

from aiohttp import web

from kahvehane.api.frames import View
from kahvehane.api.players import Player
from kahvehane.bus import Bus
from kahvehane.calls import Call
from kahvehane.ids import TableId
from kahvehane.messages import By
from kahvehane.messages.lobby import PLAYERS, WHO_HOLDS
from kahvehane.messages.referee import AtTable, referee_of
from kahvehane.playtime import PlayTime
from kahvehane.refusal import Refused
from kahvehane.runtime.settings import Settings
from kahvehane_gateway.allowance import Allowances

Q = TypeVar("Q")
A = TypeVar("A")
SESSION_COOKIE = "kahvehane_session"
COOKIE_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True)
class House:
    """What every request shares."""

    settings: Settings
    bus: Bus
    playtime: PlayTime
    allowances: Allowances = field(default_factory=Allowances)


HOUSE = web.AppKey("house", House)


class Visit:
    def __init__(self, request: web.Request) -> None:
        self.request = request
        self.house = request.app[HOUSE]
        self.visitor: Player | None = None
        self.new_token: str | None = None
        """Set it to change the session cookie; "" clears it."""

    @classmethod
    async def identified(
        cls, request: web.Request, banned_too: bool = False, lapsed_too: bool = False
    ) -> Self:
        """A banned player may still leave, sign in as somebody else, and take or erase their data.

        With `lapsed_too`, a token that has ended makes a stranger.
        """
        visit = cls(request)
        try:
            visit.visitor = await visit.token_holder(banned_too)
        except Refused as refused:
            if not (lapsed_too and refused.code == "no_session"):
                raise
        return visit

    @property
    def token(self) -> str:
        bearer = re.sub("(?i)^bearer +", "", self.request.headers.get("Authorization", ""))
        return bearer or self.request.cookies.get(SESSION_COOKIE, "")

    async def token_holder(self, banned_too: bool = False) -> Player | None:
        """A forgotten cookie makes a stranger; a program with a wrong token is told."""
        if not self.token:
            return None
        try:
            holder = await self.ask(WHO_HOLDS, ascii(self.token)[1:-1])
        except Refused as refused:
            if refused.code != "no_session" or "Authorization" in self.request.headers:
                raise
            return None
        if holder.ban and not banned_too:
            raise holder.ban.raised()
        return holder.player

    @property
    def me(self) -> Player:
        if not self.visitor:
            raise Refused("no_session", "become a guest first: POST /api/guests")
        return self.visitor

    @property
    def visitor_id(self) -> str | None:
        return self.visitor.id if self.visitor else None

    @property
    def address(self) -> str:
        """Each trusted proxy adds an entry at the end of the header. The rest is the client's word."""
        forwarded = ",".join(self.request.headers.getall("X-Forwarded-For", ())).split(",")
        hops = self.house.settings.proxy_hops
        proxied = ascii(forwarded[-hops].strip())[1:-1][:64] if 0 < hops <= len(forwarded) else ""
        return proxied or self.request.remote or ""

    @property
    def table(self) -> TableId:
        table = TableId.parse(self.request.match_info["table"])
        referee_of(table.game)  # refuses a game that is not played here
        return table

    def number(self, name: str) -> int:
        text = self.request.query.get(name, "0")
        if not (text.isdecimal() and len(text) <= 15):
            raise Refused("malformed", f"{name} must be a whole number of at most 15 digits")
        return int(text)

    def day(self, name: str) -> date | None:
        if name not in self.request.query:
            return None
        with suppress(ValueError):
            return date.fromisoformat(self.request.query[name])
        raise Refused("malformed", f"{name} must be a date, such as 2026-12-21")

    async def ask(self, call: Call[Q, A], question: Q) -> A:
        return await call.ask(self.house.bus, question)

    async def wish(self, call: Call[By[Q], A], wish: Q) -> A:
        """Ask on behalf of the player."""
        return await self.ask(call, By(self.me.id, wish))

    async def view(self) -> View:
        return await self.ask(referee_of(self.table.game).view, AtTable(str(self.table), self.visitor_id))

    async def players(self, ids: Iterable[str]) -> dict[str, Player]:
        wanted = sorted(set(ids))
        return {each.id: each for each in await self.ask(PLAYERS, wanted)} if wanted else {}

    async def named_player(self) -> Player:
        """The one in the path."""
        player = self.request.match_info["player"]
        if player.isalnum() and (found := await self.players([player])):
            return found[player]
        raise Refused("no_such_player", "there is no player with this id")

    def set_cookie(self, response: web.StreamResponse) -> None:
        if self.new_token:
            secure = self.house.settings.public_url.startswith("https:")
            response.set_cookie(
                SESSION_COOKIE,
                self.new_token,
                max_age=COOKIE_SECONDS,
                httponly=True,
                samesite="Lax",
                secure=secure,
            )
        elif self.new_token is not None:
            response.del_cookie(SESSION_COOKIE)
