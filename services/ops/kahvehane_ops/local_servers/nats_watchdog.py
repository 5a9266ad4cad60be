"""Restarts a NATS node that is running but does no work."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress

import aiohttp
from msgspec import Struct, json

STOPPED_WRITING = "JetStream not enabled|write error"
"""What /healthz says after a full disk. deploy/ looks for the same."""
_POLL_EVERY = 3
_UNHEARD_LOOKS = 5  # longer than two elections
_LATELY_NANOSECONDS = 5 * 10**9


class Peer(Struct):
    name: str
    active: int


class Meta(Struct):
    leader: str = ""
    replicas: list[Peer] = []


class _Status(Struct):
    meta_cluster: Meta | None = None


def unheard(said: Mapping[str, Meta | None]) -> set[str]:
    """Of nodes that are all up, those whom no leader has heard lately. While one is starting, nobody."""
    if not all(said.values()):
        return set()
    leaders = [meta for name, meta in said.items() if meta and meta.leader == name]
    peers = [peer for meta in leaders for peer in meta.replicas if 0 < peer.active < _LATELY_NANOSECONDS]
    return said.keys() - {meta.leader for meta in leaders} - {peer.name for peer in peers}


async def restart_stuck_nodes(monitors: Mapping[str, str], restart: Callable[[str], None]) -> None:
    """A node that finds its disk full writes no more, and one that its cluster cannot hear is of no use."""
    silences: Counter[str] = Counter()
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=2)) as http:
        while True:
            await asyncio.sleep(_POLL_EVERY)
            said: dict[str, Meta | None] = dict.fromkeys(monitors)
            for name, address in monitors.items():
                with suppress(aiohttp.ClientError, TimeoutError):
                    async with http.get(f"http://{address}/healthz") as response:
                        if re.search(STOPPED_WRITING, await response.text()):
                            restart(name)
                    async with http.get(f"http://{address}/jsz", raise_for_status=True) as response:
                        said[name] = json.decode(await response.read(), type=_Status).meta_cluster
            silences = Counter({name: silences[name] + 1 for name in unheard(said)})
            for name, looks in silences.items():
                if looks % _UNHEARD_LOOKS == 0:
                    restart(name)
