"""A seeded schedule of faults, one at a time, on the processes of a site that this run started."""

import asyncio
import json
import os
import signal
import time
from contextlib import suppress
from typing import NamedTuple

import aiohttp
import psycopg

from kahvehane import installed
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import stream_of
from kahvehane.runtime.outage import retry_on_outage
from tests.support.site import children_of
from tests.support.waiting import eventually

WAYS = ("kill", "pause", "restart")
LONGEST_PAUSE = {"nats": 8, "postgres": 4}


class Fault(NamedTuple):
    way: str
    victim: str
    began: float
    lifted: float
    """When the signal that ended it was sent: for a kill, the kill itself."""
    healed: float


def schedule(chance, count):
    """Every way with every victim before any is repeated. A long run also has one rolling restart."""
    deck = [
        (way, victim)
        for way in WAYS
        for victim in (*installed.service_names(), *["nats"] * 3, *["postgres"] * 2)
    ]
    faults = [("kill", "nats"), ("kill", "postgres"), ("pause", "gateway"), ("kill", "tavla")]
    while len(faults) < count:
        faults += chance.sample(deck, len(deck))
    faults = faults[:count]
    return [*faults[: count // 2], *([("roll", "everything")] if count >= 50 else []), *faults[count // 2 :]]


class Saboteur:
    def __init__(self, site, chance):
        self._site, self._chance = site, chance

    async def strike(self, way, victim):
        if way == "roll":
            return [
                await self._strike("restart", name)
                for name in sorted(self._site.pids())
                if name != "postgres"
            ]
        replicas = sorted(name for name in self._site.pids() if name.partition("-")[0] == victim)
        return [
            await self._strike(
                way, await self._leader() if victim == "nats" else self._chance.choice(replicas)
            )
        ]

    async def _strike(self, way, name):
        pid, kind, began = self._site.pids()[name], name.partition("-")[0], time.monotonic()
        if way == "pause":
            frozen = [pid, *(map(int, children_of(pid)) if kind == "postgres" else ())]
            try:
                _signal(frozen, signal.SIGSTOP)
                await asyncio.sleep(self._chance.uniform(1, LONGEST_PAUSE.get(kind, 3)))
            finally:
                _signal(frozen, signal.SIGCONT)
        else:
            os.kill(pid, signal.SIGKILL if way == "kill" else signal.SIGINT)
        lifted = time.monotonic()
        await eventually(lambda: self._is_whole(name, replaced=None if way == "pause" else pid), seconds=90)
        await asyncio.sleep(1)  # so that play is seen to be calm between faults
        return Fault(way, kind, began, lifted, time.monotonic())

    async def _leader(self):
        async with self._site.bus() as bus:
            stream = stream_of(self._chance.choice(await retry_on_outage(lambda: shards_of(bus))))

            async def elected():
                return (await retry_on_outage(lambda: bus.jetstream.stream_info(stream))).cluster.leader

            return await eventually(elected)

    async def _is_whole(self, name, replaced):
        await asyncio.sleep(0.3)  # looking costs CPU, which the site needs just now
        if self._site.pids()[name] == replaced:
            return False
        with suppress(aiohttp.ClientError, psycopg.OperationalError, TimeoutError):
            if name == "postgres":
                await (await psycopg.AsyncConnection.connect(self._site.addresses["database_url"])).close()
            else:
                async with aiohttp.request("GET", self._health_of(name), raise_for_status=True):
                    pass
            return await self._site.is_ready()
        return False

    def _health_of(self, name):
        """A NATS node is healthy once every stream and consumer on it has caught up."""
        if name.startswith("nats"):
            return f"http://{json.loads((self._site.data / f'run/{name}.conf').read_text())['http']}/healthz"
        return self._site.addresses["metrics"][name] + "/healthz"


def _signal(pids, signum):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signum)
