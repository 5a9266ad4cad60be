"""One player's side of the HTTP API."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Any, Self, TypeVar
from urllib.parse import quote

import aiohttp
from msgspec import Struct, json

from kahvehane.api.frames import View
from kahvehane.client.decoding import decode
from kahvehane.client.news import TableNews, table_news
from kahvehane.client.socket import RETRY_AFTER, LiveTable
from kahvehane.config import installed
from kahvehane.contracts.accounts import Credentials, Naming, Player, Players, Registration, Session
from kahvehane.contracts.chat import Chat, Line, Say
from kahvehane.contracts.inbox import Inbox
from kahvehane.contracts.reviews import ReviewProgress
from kahvehane.contracts.rewards import Rewards
from kahvehane.contracts.table_lists import MyTables
from kahvehane.contracts.tables import Listing, OpenTable, OpenTables, Place, Seek, Seeking
from kahvehane.contracts.tournaments import Entry, TournamentView
from kahvehane.refusal import Refusal, Refused
from kahvehane.table.events import Level
from kahvehane.table.game import Game, OptionalParts, optional_parts
from kahvehane.table.ids import TableId

T = TypeVar("T")
V = TypeVar("V")
_PING_AFTER = 6  # the server says something at least every five seconds
_MAX_SILENCE = 9  # as in the browser: aiohttp waits for a pong half as long as it waits to ping
_LONGER_IN_A_CROWD = 4


class Client:
    """A refusal raises `Refused`. An outage raises `ConnectionError`, after `patience` seconds of retries."""

    def __init__(self, url: str, token: str | None = None, *, patience: float = 30) -> None:
        if not url.startswith(("http://", "https://")):
            raise Refused("malformed", f"a site's address begins with http:// or https://, unlike {url}")
        self.url = url.rstrip("/")
        self.token = token
        self._patience = patience
        self._http = aiohttp.ClientSession(
            cookie_jar=aiohttp.DummyCookieJar(), timeout=aiohttp.ClientTimeout(sock_connect=5, sock_read=15)
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.close()

    async def enter(self, name: str) -> Player:
        """Become a new guest. Keep `token` to come back as the same one."""
        return (await self._admit("/api/guests", Naming(name))).player

    async def register(self, name: str, password: str, invitation: str | None = None) -> Session:
        """Make an account, which keeps a guest's tables. The answer has its `recovery_code`."""
        return await self._admit("/api/accounts", Registration(name, password, invitation=invitation))

    async def sign_in(self, name: str, password: str) -> Player:
        return (await self._admit("/api/sessions", Credentials(name, password))).player

    async def me(self) -> Player:
        return await self._call("GET", "/api/me", Player)

    async def rename(self, name: str) -> Player:
        return await self._call("PUT", "/api/me", Player, Naming(name))

    async def player(self, player: str) -> Player:
        return await self._call("GET", f"/api/players/{quote(player, safe='')}", Player)

    async def find_players(self, name: str) -> list[Player]:
        """Registered players whose names begin so, in any case and with or without Turkish letters."""
        return (await self._call("GET", f"/api/players?q={quote(name, safe='')}", Players)).players

    async def become_bot(self) -> Player:
        """Declare, for good, that a program plays this account."""
        return await self._call("PUT", "/api/me/bot", Player)

    async def table_news(self) -> AsyncIterator[TableNews]:
        """Each challenge to you, and each table of yours that starts, once. Those that stand come first."""
        await self.me()  # the socket would be silent for a stranger
        async for news in table_news(lambda: self._dial("/api/news?my_tables"), self._patience):
            yield news

    async def open_tables(self) -> list[Listing]:
        return (await self._call("GET", "/api/tables", OpenTables)).tables

    async def my_tables(self, offset: int = 0) -> MyTables:
        return await self._call("GET", f"/api/me/tables?offset={offset}", MyTables)

    async def host(
        self,
        game: str,
        options: dict[str, Any] | None = None,
        *,
        listed: bool = False,
        against: Level | None = None,
        friendly: bool = False,
        challenge: str | None = None,
        invite: Sequence[str] = (),
        club: str | None = None,
    ) -> str:
        """Open a table, take its first seat and return its id."""
        request = OpenTable(
            secrets.token_urlsafe(12),
            game,
            options or {},
            listed,
            against,
            friendly,
            challenge,
            tuple(invite),
            club,
        )
        return (await self._call("POST", "/api/tables", View, request)).table.id

    async def pair(self, game: str, options: dict[str, Any] | None = None, *, with_bots: bool = False) -> str:
        """Wait for opponents near your rating, and return the id of the table that you are seated at."""
        seek = Seek(secrets.token_urlsafe(12), game, options or {}, with_bots)
        while not (table := (await self._call("PUT", "/api/me/seek", Seeking, seek)).table):  # noqa: ASYNC110
            await asyncio.sleep(1)
        return table

    async def decline(self, table: str) -> None:
        await self._call("POST", _path(table, "/decline"), View)

    async def join(self, table: str) -> None:
        await self._call("POST", _path(table, "/seat"), View)

    async def choose_place(self, table: str, place: int) -> None:
        """At a waiting table with teams: sit down in this place, or move to it."""
        await self._call("PUT", _path(table, "/place"), View, Place(place))

    async def rematch(self, table: str) -> str:
        """Sit at the table that follows an ended one, and return its id."""
        return (await self._call("POST", _path(table, "/rematch"), View)).table.id

    async def view(self, table: str) -> View:
        return await self._call("GET", _path(table), View)

    async def record(self, table: str) -> bytes:
        """The JSON record of a finished table."""
        return await self._fetch("GET", _path(table, "/record"))

    async def mat(self, table: str) -> str:
        """A finished match as a .mat file, if its game has that format."""
        return (await self._fetch("GET", _path(table, "/match.mat"))).decode()

    async def hint(self, table: str) -> Any:
        """What the computer would play in your place, at a table against it."""
        return await self._call("GET", _path(table, "/hint"), _parts_at(table).hint_type or Any)

    async def review(self, table: str) -> Any:
        """The review of a finished match. Waits while it is made."""
        while not (await self._call("POST", _path(table, "/review"), ReviewProgress)).ready:  # noqa: ASYNC110
            await asyncio.sleep(RETRY_AFTER)
        return await self._call("GET", _path(table, "/review"), _parts_at(table).review_type or Any)

    async def rewards(self, table: str) -> Rewards:
        """What an ended table gave each player. Refused with `not_counted` for a moment after its end."""
        return await self._call("GET", _path(table, "/rewards"), Rewards)

    async def inbox(self) -> Inbox:
        return await self._call("GET", "/api/me/inbox", Inbox)

    async def say(self, table: str, text: str) -> Line:
        return await self._call("POST", _path(table, "/chat"), Line, Say(secrets.token_urlsafe(9), text))

    async def chat(self, table: str, after: int = 0) -> list[Line]:
        return (await self._call("GET", _path(table, f"/chat?after={after}"), Chat)).lines

    async def organise(self, name: str, game: str, starts_at: int, **plan: Any) -> TournamentView:
        """`plan` holds any other fields of a new tournament. `starts_at` is in milliseconds since 1970."""
        request = {
            "id": secrets.token_urlsafe(12),
            "name": name,
            "game": game,
            "starts_at": starts_at,
            **plan,
        }
        return await self._call("POST", "/api/tournaments", TournamentView, request)

    async def tournament(self, tournament: str) -> TournamentView:
        return await self._call("GET", f"/api/tournaments/{quote(tournament, safe='')}", TournamentView)

    async def enter_tournament(self, tournament: str, partner: str | None = None) -> None:
        """With a fresh contribution to its draw."""
        entry = Entry(secrets.token_hex(32), partner)
        await self._call("PUT", f"/api/tournaments/{quote(tournament, safe='')}/entry", object, entry)

    async def tournament_record(self, tournament: str) -> bytes:
        return await self._fetch("GET", f"/api/tournaments/{quote(tournament, safe='')}/record")

    def records(self, player: str) -> AsyncIterator[bytes]:
        """The JSON record of each of a player's matches that you may see, the oldest first."""
        return self._lines(f"/api/players/{quote(player, safe='')}/records")

    def tournament_records(self, tournament: str) -> AsyncIterator[bytes]:
        """The record of a tournament that has ended, and then those of its tables."""
        return self._lines(f"/api/tournaments/{quote(tournament, safe='')}/records")

    async def request(self, method: str, path: str, body: object = None) -> Any:
        """Any route of the API, with plain JSON values in and out."""
        return await self._call(method, path, object, body)

    @asynccontextmanager
    async def connect(
        self, table: str, game: Game[Any, V, Any, Any], *, contribute: bool = True
    ) -> AsyncIterator[LiveTable[V]]:
        """Follow a table. Unless told not to, a seated player contributes to its dice when it is full."""
        if TableId.parse(table).game != game.name:
            raise Refused("no_such_game", f"{table} is not a table of {game.name}")
        live = LiveTable(lambda: self._dial(_path(table, "/socket")), game, self._patience)
        async with live.following(contribute):
            yield live

    async def _admit(self, path: str, body: Struct) -> Session:
        try:
            session = await self._call("POST", path, Session, body)
        except Refused as refused:
            if refused.code != "no_session" or not self.token:
                raise
            self.token = None  # it has ended, and is being replaced
            return await self._admit(path, body)
        self.token = session.token
        return session

    async def _dial(self, path: str) -> aiohttp.ClientWebSocketResponse:
        async with asyncio.timeout(_MAX_SILENCE):
            return await self._http.ws_connect(
                self.url + path, headers=self._headers(), heartbeat=_PING_AFTER
            )

    async def _lines(self, path: str) -> AsyncIterator[bytes]:
        """A download that breaks off goes on from the next line."""
        count = 0
        give_up = time.monotonic() + self._patience
        while time.monotonic() < give_up:
            with suppress(aiohttp.ClientError, TimeoutError):
                async with self._http.get(
                    f"{self.url}{path}?offset={count}", headers=self._headers()
                ) as response:
                    if response.status != HTTPStatus.TOO_MANY_REQUESTS:
                        await _raise_refusal(response)
                    response.raise_for_status()
                    unfinished = b""
                    async for chunk in response.content.iter_any():
                        *lines, unfinished = (unfinished + chunk).split(b"\n")
                        for line in lines:
                            count += 1
                            yield line
                            give_up = time.monotonic() + self._patience
                    return
            await asyncio.sleep(RETRY_AFTER)
        raise ConnectionError(f"{self.url} broke off the download after {count} records")

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    async def _call(self, method: str, path: str, answer: type[T], body: object = None) -> T:
        return decode(await self._fetch(method, path, None if body is None else json.encode(body)), answer)

    async def _fetch(self, method: str, path: str, body: bytes | None = None) -> bytes:
        headers = {**self._headers(), "Content-Type": "application/json"}
        if method != "GET":
            headers["Idempotency-Key"] = secrets.token_urlsafe(24)
        began = time.monotonic()
        while True:
            is_busy = False
            try:
                async with self._http.request(
                    method, self.url + path, data=body, headers=headers
                ) as response:
                    await _raise_refusal(response)
                    data = await response.read()
                if response.ok:
                    return data
                trouble = f"HTTP {response.status}"
                is_busy = response.headers.get("Kahvehane-Refusal") == "busy"
            except (aiohttp.ClientError, TimeoutError) as error:
                trouble = str(error) or type(error).__name__
            if time.monotonic() - began >= self._patience * (_LONGER_IN_A_CROWD if is_busy else 1):
                raise ConnectionError(f"{self.url} is not answering as Kahvehane does: {trouble}")
            await asyncio.sleep(RETRY_AFTER)


async def _raise_refusal(response: aiohttp.ClientResponse) -> None:
    """If the response is one. An outage is not."""
    if 400 <= response.status <= 500 and response.content_type == "application/json":
        raise json.decode(await response.read(), type=Refusal).raised()


def _path(table: str, rest: str = "") -> str:
    return f"/api/tables/{quote(table, safe='')}{rest}"


def _parts_at(table: str) -> OptionalParts:
    return optional_parts(installed.game(TableId.parse(table).game))
