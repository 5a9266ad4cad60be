"""Every open socket, by who opened it. It passes news on, and shows out those who lose access."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from aiohttp import WSCloseCode, web
from msgspec import json
from nats.aio.msg import Msg
from prometheus_client import Gauge

from kahvehane.api.frames import Rejected
from kahvehane.news import EVERYONE, subject_for
from kahvehane.refusal import Refusal, Refused
from kahvehane.runtime.outage import persistently
from kahvehane.runtime.service import Service
from kahvehane_gateway.visit import Visit

PLAYERS = Gauge("kahvehane_players", "Players with a socket open on this gateway")
_SIGNED_OUT = Refusal("no_session", "the session that opened this socket has ended")


class Caller(NamedTuple):
    visit: Visit
    socket: web.WebSocketResponse
    hear: Callable[[str], None] | None = None
    """Given each topic of news for this player, or for everyone."""


class Doorman:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._callers: dict[str | None, dict[int, Caller]] = {}
        PLAYERS.set_function(lambda: len(self._callers) - (None in self._callers))

    @classmethod
    async def on_duty(cls, service: Service) -> Self:
        doorman = cls(service)
        await service.bus.connection.subscribe(subject_for("*"), cb=doorman._hear)
        service.bus.on_gap.append(doorman._catch_up)  # news is never sent twice
        return doorman

    @contextmanager
    def admitted(self, caller: Caller) -> Iterator[None]:
        player = caller.visit.visitor_id
        self._callers.setdefault(player, {})[id(caller)] = caller
        try:
            yield
        finally:
            del self._callers[player][id(caller)]
            if not self._callers[player]:
                del self._callers[player]

    async def close(self) -> None:
        open_now = (each.socket for each in self._everyone() if each.socket.prepared)
        await asyncio.gather(
            *(socket.close(code=WSCloseCode.SERVICE_RESTART, drain=False) for socket in open_now)
        )

    async def _hear(self, message: Msg) -> None:
        player = message.subject.removeprefix(subject_for(""))
        self._pass_on(
            message.data.decode(),
            self._everyone() if player == EVERYONE else [*self._callers.get(player, {}).values()],
        )

    def _catch_up(self) -> None:
        for topic in ("access", "inbox", "live_tables", "open_tables"):
            self._pass_on(topic, self._everyone())

    def _pass_on(self, topic: str, callers: list[Caller]) -> None:
        if topic == "access":
            self._service.spawn(self._check(callers))
        for caller in callers:
            if caller.hear:
                caller.hear(topic)

    async def _check(self, callers: list[Caller]) -> None:
        for visit, socket, _ in callers:
            if visit.visitor and (refusal := await _why_not(visit)):
                with suppress(ConnectionError, RuntimeError, TimeoutError):  # it has gone, or is not yet open
                    async with asyncio.timeout(1):
                        await socket.send_str(
                            json.encode(Rejected(None, refusal.code, refusal.detail)).decode()
                        )
                        await socket.close(code=WSCloseCode.POLICY_VIOLATION, drain=False)
                if transport := visit.request.transport:
                    transport.close()

    def _everyone(self) -> list[Caller]:
        return [caller for callers in self._callers.values() for caller in callers.values()]


async def _why_not(visit: Visit) -> Refusal | None:
    try:
        return None if await persistently(visit.token_holder) else _SIGNED_OUT
    except Refused as refused:
        return refused.refusal
