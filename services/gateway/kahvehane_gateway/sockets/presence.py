"""Who is online. Every gateway tells all the others whose sockets it holds, and nothing is stored."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, Self

from msgspec import Struct, json
from nats.aio.msg import Msg

from kahvehane.messaging.bus import Bus

SUBJECT = "presence"
REPORT_EVERY = 2
_BELIEVED_FOR = 5  # so that one lost report, or a step from page to page, takes nobody offline
_PLAYERS_IN_A_MESSAGE = 5000


class Playing(NamedTuple):
    """A player sits at a live table."""

    table: str | None
    """None if it is private: its id is its key, so it stays with the gateway that holds the socket."""


Whereabouts = dict[str, Playing | None]
"""Each player who is online."""


class _Report(Struct, frozen=True, array_like=True):
    online: list[str]
    at_listed_tables: dict[str, str]
    at_private_tables: list[str] = []
    guests: list[str] = []
    """They are only counted."""


_read_report = json.Decoder(_Report).decode


class Presence:
    """This gateway's knowledge of everybody who is online."""

    def __init__(self, bus: Bus) -> None:
        self.online: Whereabouts = {}
        self._bus = bus
        self._reports: deque[tuple[float, _Report]] = deque()
        self._watchers: dict[str, set[Callable[[], None]]] = {}

    @classmethod
    async def follow(cls, bus: Bus) -> Self:
        presence = cls(bus)
        await bus.connection.subscribe(SUBJECT, cb=presence._hear)
        return presence

    def among(self, players: Iterable[str]) -> Whereabouts:
        return {player: self.online[player] for player in players if player in self.online}

    def headcount(self) -> int:
        """With the guests. Somebody who has sockets on two gateways counts once."""
        return len(set(self.online).union(*(report.guests for _, report in self._reports)))

    def watch(self, players: Collection[str], wake: Callable[[], None]) -> None:
        for player in players:
            self._watchers.setdefault(player, set()).add(wake)

    def unwatch(self, players: Collection[str], wake: Callable[[], None]) -> None:
        for player in players:
            self._watchers[player].discard(wake)
            if not self._watchers[player]:
                del self._watchers[player]

    async def report(self, own: Whereabouts, guests: list[str]) -> None:
        for start in range(0, len(guests), _PLAYERS_IN_A_MESSAGE):
            report = _Report([], {}, [], guests[start : start + _PLAYERS_IN_A_MESSAGE])
            await self._bus.publish(SUBJECT, json.encode(report))
        players = list(own)
        for start in range(0, len(players), _PLAYERS_IN_A_MESSAGE):
            some = players[start : start + _PLAYERS_IN_A_MESSAGE]
            tables = {player: playing.table for player in some if (playing := own[player])}
            listed = {player: table for player, table in tables.items() if table}
            private = [player for player in tables if player not in listed]
            await self._bus.publish(SUBJECT, json.encode(_Report(some, listed, private)))

    async def update(self) -> None:
        """Take in the latest reports, and wake whoever watches a player who has come, gone or moved."""
        while self._reports and self._reports[0][0] < time.monotonic() - _BELIEVED_FOR:
            self._reports.popleft()
        before = self.online
        self.online = dict.fromkeys(player for _, report in self._reports for player in report.online)
        for _, report in self._reports:
            self.online.update(dict.fromkeys(report.at_private_tables, Playing(None)))
            self.online.update((player, Playing(table)) for player, table in report.at_listed_tables.items())
        changed = {player for player, _ in before.items() ^ self.online.items()}
        for wake in set().union(*(self._watchers.get(player, ()) for player in changed)):
            wake()

    async def _hear(self, message: Msg) -> None:
        self._reports.append((time.monotonic(), _read_report(message.data)))
