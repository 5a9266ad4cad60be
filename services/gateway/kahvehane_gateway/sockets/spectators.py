"""Who watches each private table. Every gateway tells all the others of its own, and nothing is stored."""

import secrets
import time
from collections.abc import Iterator
from typing import NamedTuple, Self

from msgspec import Struct, json
from nats.aio.msg import Msg

from kahvehane.api.frames import MAX_NAMED_SPECTATORS, Spectators
from kahvehane.contracts.accounts import Player
from kahvehane.messaging.bus import Bus
from kahvehane_gateway.sockets.sender import SocketSender

SUBJECT = "spectators"
REPORT_SPECTATORS_EVERY = 1
_BELIEVED_FOR = 5
_PEOPLE_IN_A_MESSAGE = 1000


class _Audience(Struct, frozen=True, array_like=True):
    """One table's spectators at one gateway."""

    table: str
    named: list[Player]
    unnamed: list[str]
    """The ids of the other players, so that one who watches through two gateways counts once."""
    strangers: int


class _Report(Struct, frozen=True, array_like=True):
    gateway: str
    audiences: list[_Audience]


class _Heard(NamedTuple):
    at: float
    audience: _Audience


_read_report = json.Decoder(_Report).decode


class SpectatorDirectory:
    """This gateway's knowledge of every private table's spectators, which it sends to the table's players."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._gateway = secrets.token_hex(8)
        self._watching: dict[str, dict[SocketSender, Player | None]] = {}
        self._listening: dict[str, set[SocketSender]] = {}
        self._heard: dict[str, dict[str, _Heard]] = {}
        """By table, then by gateway."""

    @classmethod
    async def follow(cls, bus: Bus) -> Self:
        directory = cls(bus)
        await bus.connection.subscribe(SUBJECT, cb=directory._hear)
        return directory

    def at(self, table: str) -> Spectators:
        audiences = [each.audience for each in self._heard.get(table, {}).values()]
        players = {player.id: player for each in audiences for player in each.named}
        everybody = set(players).union(*(each.unnamed for each in audiences))
        named = _by_name(players)[:MAX_NAMED_SPECTATORS]
        return Spectators(named, len(everybody) - len(named), sum(each.strangers for each in audiences))

    def note(self, table: str, sender: SocketSender, visitor: Player | None, wants_frames: bool) -> None:
        """After each view that a socket is sent, since it may have gained or lost a seat."""
        self.forget(table, sender)
        if not sender.is_private:
            return
        if sender.seat is None:
            self._watching.setdefault(table, {})[sender] = visitor
        elif wants_frames:
            self._listening.setdefault(table, set()).add(sender)
            sender.send_frame(self.at(table))

    def forget(self, table: str, sender: SocketSender) -> None:
        """A table that loses its last spectator keeps its entry, so that the next report says so."""
        self._watching.get(table, {}).pop(sender, None)
        if listeners := self._listening.get(table):
            listeners.discard(sender)
            if not listeners:
                del self._listening[table]

    async def report(self) -> None:
        audiences = [_audience_of(table, list(each.values())) for table, each in self._watching.items()]
        self._watching = {table: each for table, each in self._watching.items() if each}
        for some in _in_messages(audiences):
            await self._bus.publish(SUBJECT, json.encode(_Report(self._gateway, some)))

    async def expire(self) -> None:
        """Drop the spectators of a gateway that has stopped."""
        oldest = time.monotonic() - _BELIEVED_FOR
        for table, by_gateway in list(self._heard.items()):
            for gateway in [gateway for gateway, heard in by_gateway.items() if heard.at < oldest]:
                self._take(gateway, _Audience(table, [], [], 0))

    async def _hear(self, message: Msg) -> None:
        report = _read_report(message.data)
        for audience in report.audiences:
            self._take(report.gateway, audience)

    def _take(self, gateway: str, audience: _Audience) -> None:
        table = audience.table
        by_gateway = self._heard.setdefault(table, {})
        before = by_gateway.pop(gateway, None)
        if audience.named or audience.strangers:
            by_gateway[gateway] = _Heard(time.monotonic(), audience)
        elif not by_gateway:
            del self._heard[table]
        if table in self._listening and (not before or before.audience != audience):
            frame = self.at(table)
            for sender in self._listening[table]:
                sender.send_frame(frame)


def _by_name(players: dict[str, Player]) -> list[Player]:
    return sorted(players.values(), key=lambda player: (player.name.casefold(), player.id))


def _audience_of(table: str, visitors: list[Player | None]) -> _Audience:
    players = _by_name({each.id: each for each in visitors if each})
    unnamed = [each.id for each in players[MAX_NAMED_SPECTATORS:]]
    return _Audience(table, players[:MAX_NAMED_SPECTATORS], unnamed, visitors.count(None))


def _in_messages(audiences: list[_Audience]) -> Iterator[list[_Audience]]:
    some: list[_Audience] = []
    people = 0
    for audience in audiences:
        some.append(audience)
        people += 1 + len(audience.named) + len(audience.unnamed)
        if people >= _PEOPLE_IN_A_MESSAGE:
            yield some
            some = []
            people = 0
    if some:
        yield some
