"""Probing every gateway, to find the players whose gateway has stopped answering."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple, Self

from msgspec import json
from nats.aio.msg import Msg

from kahvehane.contracts import Nothing
from kahvehane.contracts.health import PROBE, Attendance
from kahvehane.messaging.bus import RESEND_EVERY, Bus

WAIT_FOR_PLAYERS_SECONDS = 20
"""A client gives up on a silent socket after 9 s. This leaves time for a second try that hangs too."""


class _Report(NamedTuple):
    probe: int
    heard_at: float
    seats: dict[str, set[int]]


class Roster:
    """Each gateway's latest answer. Probes are numbered, and times are in seconds."""

    def __init__(self) -> None:
        self._reports: dict[str, _Report] = {}

    def note(self, attendance: Attendance, probe: int, now: float) -> None:
        self._reports[attendance.replica] = _Report(probe, now, attendance.seats)

    def any_answered(self, probe: int) -> bool:
        return any(each.probe == probe for each in self._reports.values())

    def all_answered(self, probe: int) -> bool:
        """All, that is, on which a player depends."""
        return self.any_answered(probe) and not self._silent(probe)

    def clocks_to_hold(self, probe: int, now: float) -> set[str]:
        """Those of the players who were on a gateway that is silent, and have not reached another."""
        self._reports = {
            replica: report
            for replica, report in self._reports.items()
            if now - report.heard_at < WAIT_FOR_PLAYERS_SECONDS
        }
        answers = [each for each in self._reports.values() if each.probe == probe]
        held = set()
        for report in self._silent(probe):
            for clock, missing in report.seats.items():
                missing.difference_update(*(each.seats.get(clock, ()) for each in answers))
                if missing:
                    held.add(clock)
        return held

    def _silent(self, probe: int) -> list[_Report]:
        return [each for each in self._reports.values() if each.probe < probe and any(each.seats.values())]


class GatewayProbes:
    """Sends each probe to all gateways, and collects their answers."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._inbox = bus.connection.new_inbox()
        self._roster = Roster()
        self._probe = 0
        self._answered = asyncio.Event()

    @classmethod
    async def start(cls, bus: Bus) -> Self:
        probes = cls(bus)
        await bus.connection.subscribe(f"{probes._inbox}.*", cb=probes._hear)
        return probes

    async def send(self) -> None:
        """Enough to keep the roster fresh, in a replica that leaves the beats to another."""
        self._probe += 1
        self._answered.clear()
        await self._bus.publish(PROBE.subject, json.encode(Nothing()), f"{self._inbox}.{self._probe}")

    async def clocks_to_hold(self) -> set[str] | None:
        """None if no gateway answers."""
        await self.send()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._answered.wait(), RESEND_EVERY)
        held = self._roster.clocks_to_hold(self._probe, time.monotonic())
        return held if self._roster.any_answered(self._probe) else None

    async def _hear(self, message: Msg) -> None:
        probe = message.subject.rpartition(".")[2]
        # With no data, NATS says that there is no gateway. With no number, it is a slow answer's breakdown.
        if message.data and probe.isdecimal():
            attendance = await PROBE.read_answer(self._bus, message.data)
            self._roster.note(attendance, int(probe), time.monotonic())
            if self._roster.all_answered(self._probe):
                self._answered.set()
