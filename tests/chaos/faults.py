"""A seeded schedule of faults, on the processes, network, clocks and power of this run's own cluster."""

import asyncio
import os
import signal
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple

from kahvehane.config import installed
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import stream_of
from kahvehane.messaging.outage import retry_on_outage
from tests.chaos.cluster import NODES, SETS
from tests.chaos.network import both_ways, delaying, dropping
from tests.support.site import children_of
from tests.support.waiting import eventually

ON_PROCESSES = [
    (way, victim)
    for way in ("kill", "pause", "restart")
    for victim in (*installed.service_names(), *["nats"] * 2, "postgres", "archiver")
]
OTHERS = [
    ("isolate", "nats"),
    ("split", "nats"),
    ("one-way loss", "network"),
    ("cut off", "gateway"),
    ("cut off", "services"),
    ("delay", "network"),
    ("clock jump", "services"),
    ("clock jump", "postgres"),
    ("read-only", "postgres"),
    ("silence", "postgres"),
]
POWER_CUTS = [("power cut", "nats"), ("power cut", "all of nats"), ("power cut", "postgres")]
# A short run has one of each kind. Power cuts come next.
FIRST = [
    [("kill", "nats")],
    [("kill", "postgres"), ("clock jump", "services")],
    [("pause", "gateway")],
    [("isolate", "nats")],
    [("cut off", "gateway"), ("read-only", "postgres")],
    [("one-way loss", "network"), ("kill", "tavla")],
    [("delay", "network"), ("clock jump", "postgres")],
    [("split", "nats"), ("silence", "postgres")],
    [("cut off", "services"), ("restart", "dice")],
]
BEFORE_POWER_CUTS = sum(map(len, FIRST))
LONGEST = {
    ("pause", "nats"): 8,
    ("pause", "postgres"): 4,
    ("isolate", "nats"): 10,
    ("split", "nats"): 10,
    ("cut off", "gateway"): 14,
    ("cut off", "services"): 8,
    ("one-way loss", "network"): 8,
    ("silence", "postgres"): 8,
}
IN_PAIRS = 0.35
JUMP_SECONDS = 3600


class Fault(NamedTuple):
    way: str
    victim: str
    is_alone: bool
    began: float
    lifted: float
    """For a kill, the kill itself."""
    healed: float


def schedule(chance, count, can_cut_power):
    """Groups of one fault, or two at once. Each kind comes before any is repeated."""
    power_cuts = POWER_CUTS if can_cut_power else []
    groups = [*FIRST, *([each] for each in power_cuts)]
    while sum(map(len, groups)) < count:
        deck = [*ON_PROCESSES, *OTHERS * 3, *power_cuts * 3]
        for fault in chance.sample(deck, len(deck)):
            is_partner = (
                len(groups[-1]) == 1 and _can_pair(groups[-1][0], fault) and chance.random() < IN_PAIRS
            )
            groups = [*groups[:-1], [*groups[-1], fault]] if is_partner else [*groups, [fault]]
    while sum(map(len, groups[:-1])) >= count:
        groups.pop()
    return groups


def _can_pair(one, other):
    """Nothing else can be done to a server that has no power."""
    ways, victims = zip(one, other, strict=True)
    is_same_server = victims[0].removeprefix("all of ") == victims[1].removeprefix("all of ")
    return ways[0] != ways[1] and not ("power cut" in ways and is_same_server)


class Saboteur:
    def __init__(self, cluster, chance):
        self._cluster = cluster
        self._chance = chance

    async def strike(self, group):
        leader = await self._leader()
        before = self._cluster.pids()
        self._ended = []
        began = time.monotonic()
        async with AsyncExitStack() as faults:
            for way, victim in group:
                await faults.enter_async_context(self._fault(way, victim, leader))
            lasting = [LONGEST.get(each, 3) for each in group if each[0] not in ("kill", "restart")]
            await asyncio.sleep(self._chance.uniform(1, max(lasting)) if lasting else 0)
        lifted = time.monotonic()

        async def is_healed():
            pids = self._cluster.pids()
            return all(pids[name] != before[name] for name in self._ended) and await self._cluster.is_whole()

        await eventually(is_healed, seconds=150)
        await asyncio.sleep(1)  # so that play is seen to be calm between faults
        return [Fault(way, victim, len(group) == 1, began, lifted, time.monotonic()) for way, victim in group]

    @asynccontextmanager
    async def _fault(self, way, victim, leader):
        async with AsyncExitStack() as undoing:
            if way in ("kill", "pause", "restart"):
                self._signal(way, leader if victim == "nats" else self._replica_of(victim), undoing)
            elif way == "power cut":
                hosts = {"nats": [leader], "all of nats": NODES, "postgres": [victim]}[victim]
                await undoing.enter_async_context(self._cluster.without_power(hosts))
                self._ended += hosts
            elif way == "clock jump":
                host = victim if victim == "postgres" else self._chance.choice(SETS)
                self._cluster.set_wall_clock(host, self._chance.choice((-JUMP_SECONDS, JUMP_SECONDS)))
                undoing.callback(self._cluster.set_wall_clock, host, 0)
            elif way == "read-only":
                await self._cluster.set_read_only(True)
                undoing.push_async_callback(self._cluster.set_read_only, False)
            elif way == "delay":
                host = self._chance.choice(list(self._cluster.hosts.values()))
                await undoing.enter_async_context(delaying(host, self._chance.choice((0.05, 0.15, 0.4))))
            else:
                undoing.enter_context(dropping(*self._flows(way, victim, leader)))
            yield

    def _signal(self, way, name, undoing):
        pid = self._cluster.pids()[name]
        if way == "pause":
            frozen = [pid, *(map(int, children_of(pid)) if name == "postgres" else ())]
            _signal(frozen, signal.SIGSTOP)
            undoing.callback(_signal, frozen, signal.SIGCONT)
        else:
            _signal([pid], signal.SIGKILL if way == "kill" else signal.SIGINT)
            self._ended.append(name)

    def _flows(self, way, victim, leader):
        """The run's own address is never cut off, so that it can always ask and undo."""
        networks = {name: host.network for name, host in self._cluster.hosts.items()}
        if way == "one-way loss":
            node = self._chance.choice((leader, self._chance.choice(NODES)))
            other = self._chance.choice([name for name in networks if name not in (node, "postgres")])
            return [self._chance.sample((networks[node], networks[other]), 2)]
        if victim == "gateway":
            return both_ways(
                [networks["gateways"]], self._cluster.nats_addresses(self._chance.random() < 0.5)
            )
        cut = {"nats": leader, "postgres": victim, "services": self._chance.choice(SETS)}[victim]
        others = [name for name in (NODES if way == "split" else networks) if name != cut]
        return both_ways([networks[cut]], [networks[name] for name in others])

    def _replica_of(self, service):
        return self._chance.choice(
            sorted(name for name in self._cluster.pids() if name.partition("-")[0] == service)
        )

    async def _leader(self):
        async with self._cluster.bus() as bus:
            stream = stream_of(self._chance.choice(await retry_on_outage(lambda: shards_of(bus))))

            async def elected():
                return (await retry_on_outage(lambda: bus.jetstream.stream_info(stream))).cluster.leader

            return await eventually(elected, 120)


def _signal(pids, signum):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signum)
