"""Tracks open sockets by player. It forwards news, and closes the sockets of a player who loses access."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from aiohttp import WSCloseCode, web
from msgspec import json
from nats.aio.msg import Msg
from prometheus_client import Gauge

from kahvehane.api.frames import Rejected
from kahvehane.contracts.accounts import NO_SESSION
from kahvehane.messaging.news import EVERYONE, subject_for
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.refusal import Refusal, Refused
from kahvehane.runtime.service import Service
from kahvehane.telemetry.metrics import registry_of
from kahvehane_gateway.http.club_tables import TABLE_CLUB, require_table_access
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.sockets.presence import Playing, Whereabouts

PLAYERS = Gauge(
    "kahvehane_players", "Players with a socket open on this gateway", registry=registry_of("gateway")
)
_CUT_OFF_AFTER = 5  # longer than NATS takes to restart
_PLAYERS_BETWEEN_PAUSES = 200
_SIGNED_OUT = NO_SESSION("the session that opened this socket has ended").refusal


class OpenSocket(NamedTuple):
    context: RequestContext
    socket: web.WebSocketResponse
    hear: Callable[[str], None] | None = None
    """Given each topic of news for this player, or for everyone."""
    seated_at: Callable[[], Playing | None] | None = None
    """The live table at which the player sits, if this is its socket."""


class SocketRegistry:
    """Every open socket of this gateway."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._by_player: dict[str | None, dict[int, OpenSocket]] = {}
        self._connected_at = time.monotonic()
        PLAYERS.set_function(lambda: len(self._by_player) - (None in self._by_player))

    @classmethod
    async def start(cls, service: Service) -> Self:
        registry = cls(service)
        await service.bus.connection.subscribe(subject_for("*"), cb=registry._hear)
        service.bus.on_gap.append(registry._catch_up)  # news is never sent twice
        return registry

    @contextmanager
    def registered(self, open_socket: OpenSocket) -> Iterator[None]:
        player = open_socket.context.visitor_id
        self._by_player.setdefault(player, {})[id(open_socket)] = open_socket
        try:
            yield
        finally:
            del self._by_player[player][id(open_socket)]
            if not self._by_player[player]:
                del self._by_player[player]

    async def whereabouts(self) -> Whereabouts:
        """Of the registered players whose sockets are here."""
        found: Whereabouts = {}
        for n, open_sockets in enumerate(list(self._by_player.values())):
            if n % _PLAYERS_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)  # so that no move waits for the whole walk
            for each in open_sockets.values():
                player = each.context.visitor
                if player and player.registered and not found.get(player.id):
                    found[player.id] = each.seated_at() if each.seated_at else None
        return found

    def players(self) -> set[str]:
        """Those whose sockets are here, guests too."""
        return set(filter(None, self._by_player))

    async def close(self) -> None:
        open_now = (each.socket for each in self._everyone() if each.socket.prepared)
        await asyncio.gather(
            *(socket.close(code=WSCloseCode.SERVICE_RESTART, drain=False) for socket in open_now)
        )

    async def close_if_cut_off(self) -> None:
        """Other gateways may still reach NATS, and then the clocks run. So its players must go to those."""
        if self._service.bus.connection.is_connected:
            self._connected_at = time.monotonic()
        elif time.monotonic() - self._connected_at > _CUT_OFF_AFTER:
            await self.close()

    async def _hear(self, message: Msg) -> None:
        player = message.subject.removeprefix(subject_for(""))
        self._forward(
            message.data.decode(),
            self._everyone() if player == EVERYONE else [*self._by_player.get(player, {}).values()],
        )

    def _catch_up(self) -> None:
        for topic in ("access", "inbox", "live_tables", "open_tables", "friendships", "community"):
            self._forward(topic, self._everyone())

    def _forward(self, topic: str, open_sockets: list[OpenSocket]) -> None:
        if topic == "access":
            self._service.spawn(self._check(open_sockets))
        if topic == "club_access":
            at_club_tables = [each for each in open_sockets if each.context.request.get(TABLE_CLUB)]
            self._service.spawn(self._check(at_club_tables))
        for open_socket in open_sockets:
            if open_socket.hear:
                open_socket.hear(topic)

    async def _check(self, open_sockets: list[OpenSocket]) -> None:
        for context, socket, *_ in open_sockets:
            if refusal := await _refusal_of(context):
                with suppress(ConnectionError, RuntimeError, TimeoutError):  # it has gone, or is not yet open
                    async with asyncio.timeout(1):
                        await socket.send_str(
                            json.encode(Rejected(None, refusal.code, refusal.detail)).decode()
                        )
                        await socket.close(code=WSCloseCode.POLICY_VIOLATION, drain=False)
                if transport := context.request.transport:
                    transport.close()

    def _everyone(self) -> list[OpenSocket]:
        return [
            open_socket for open_sockets in self._by_player.values() for open_socket in open_sockets.values()
        ]


async def _refusal_of(context: RequestContext) -> Refusal | None:
    try:
        if context.visitor and not await retry_on_outage(context.token_holder):
            return _SIGNED_OUT
        await retry_on_outage(lambda: require_table_access(context))
    except Refused as refused:
        return refused.refusal
    return None
