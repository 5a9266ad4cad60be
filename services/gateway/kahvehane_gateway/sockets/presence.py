"""Who is online. Every gateway tells all the others whose sockets it holds, and nothing is stored."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterable
from typing import Self

from msgspec import Struct, json
from nats.aio.msg import Msg

from kahvehane.bus import Bus

SUBJECT = "presence"
REPORT_EVERY = 2
_BELIEVED_FOR = 5  # so that one lost report, or a step from page to page, takes nobody offline
_PLAYERS_IN_A_MESSAGE = 5000

Whereabouts = dict[str, str | None]
"""Each player, with the live table at which they sit."""


class _Report(Struct, frozen=True, array_like=True):
    online: list[str]
    at_tables: dict[str, str]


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

    def watch(self, players: Collection[str], wake: Callable[[], None]) -> None:
        for player in players:
            self._watchers.setdefault(player, set()).add(wake)

    def unwatch(self, players: Collection[str], wake: Callable[[], None]) -> None:
        for player in players:
            self._watchers[player].discard(wake)
            if not self._watchers[player]:
                del self._watchers[player]

    async def report(self, own: Whereabouts) -> None:
        players = list(own)
        for start in range(0, len(players), _PLAYERS_IN_A_MESSAGE):
            some = players[start : start + _PLAYERS_IN_A_MESSAGE]
            at_tables = {player: table for player in some if (table := own[player])}
            await self._bus.publish(SUBJECT, json.encode(_Report(some, at_tables)))

    async def update(self) -> None:
        """Take in the latest reports, and wake whoever watches a player who has come, gone or moved."""
        while self._reports and self._reports[0][0] < time.monotonic() - _BELIEVED_FOR:
            self._reports.popleft()
        before = self.online
        self.online = dict.fromkeys(player for _, report in self._reports for player in report.online)
        for _, report in self._reports:
            self.online.update(report.at_tables)
        changed = {player for player, _ in before.items() ^ self.online.items()}
        for wake in set().union(*(self._watchers.get(player, ()) for player in changed)):
            wake()

    async def _hear(self, message: Msg) -> None:
        self._reports.append((time.monotonic(), _read_report(message.data)))
