"""Counting this gateway's moves, and the players online, by minute. The clock service keeps the figures."""

import time
from dataclasses import asdict, dataclass

from kahvehane.contracts.performance import MINUTE, REPORT_MINUTES, GatewayMinute, GatewayReport
from kahvehane.log.playtime import REACH, PlayTime, wall_time
from kahvehane.runtime.service import Service
from kahvehane_gateway.sockets.presence import Presence

REPORT_FIGURES_EVERY = 5
_PLAYERS_RETURN_WITHIN = 15
_MINUTES_HELD_AT_MOST = 24 * 60  # while the clock service, or its database, is away


@dataclass(slots=True)
class _Tally:
    players: int | None = None
    moves: int = 0
    total_ms: float = 0
    slowest_ms: float = 0
    slow_moves: int = 0


class MinuteFigures:
    """The minutes that the clock service has yet to store in full."""

    def __init__(self, service: Service, playtime: PlayTime, presence: Presence) -> None:
        self._service = service
        self._playtime = playtime
        self._presence = presence
        self._slow_seconds = service.settings.slow_seconds
        self._tallies: dict[int, _Tally] = {}
        self._reported: list[GatewayMinute] = []
        self._down_at = time.monotonic()

    def count_move(self, seconds: float) -> None:
        tally = self._tally_of_now()
        tally.moves += 1
        tally.total_ms += 1000 * seconds
        tally.slowest_ms = max(tally.slowest_ms, 1000 * seconds)
        tally.slow_moves += seconds >= self._slow_seconds

    async def count_players(self) -> None:
        """While the site is down, and just after, seeing nobody does not mean that nobody wants to play."""
        if self._playtime.age >= REACH:
            self._down_at = time.monotonic()
        online = self._presence.headcount()
        if online or time.monotonic() - self._down_at >= _PLAYERS_RETURN_WITHIN:
            tally = self._tally_of_now()
            tally.players = max(tally.players or 0, online)

    async def report(self) -> None:
        """The minute before is kept too, in case the wall clock is set back a little."""
        now = wall_time() // MINUTE
        report = self._as_report()
        if changed := [each for each in report.minutes if each not in self._reported]:
            await REPORT_MINUTES.ask(self._service.bus, GatewayReport(report.gateway, changed))
        self._reported = [each for each in report.minutes if each.minute >= now - 1]
        self._tallies = {minute: tally for minute, tally in self._tallies.items() if minute >= now - 1}

    async def stop(self) -> None:
        await REPORT_MINUTES.tell(self._service.bus, self._as_report())

    def _as_report(self) -> GatewayReport:
        minutes = [GatewayMinute(minute, **asdict(tally)) for minute, tally in self._tallies.items()]
        return GatewayReport(self._service.replica, minutes)

    def _tally_of_now(self) -> _Tally:
        minute = wall_time() // MINUTE
        if minute not in self._tallies:
            if len(self._tallies) >= _MINUTES_HELD_AT_MOST:
                del self._tallies[min(self._tallies)]
            self._tallies[minute] = _Tally()
        return self._tallies[minute]
