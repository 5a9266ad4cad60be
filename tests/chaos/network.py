"""Hosts in network namespaces, joined by this process's own namespace, which routes between them.

The run is inside a namespace that it made, so nothing here touches the machine's network.
"""

import asyncio
import fcntl
import os
import struct
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import cycle
from pathlib import Path

_INSIDE = "KAHVEHANE_CHAOS_IS_ISOLATED"
_TUNSETIFF = 0x400454CA
_TUN_WITHOUT_HEADER = 0x1001
# Two faults at once may drop the same flow, and the kernel takes no rule twice.
_PRIORITIES = cycle(range(100, 110))
_TOOLS = os.environ | {"PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin"}


def isolate():
    """Start this program again in a network namespace of its own."""
    if _INSIDE not in os.environ:
        as_oneself = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
        command = ["unshare", "--net", "--mount", *as_oneself, sys.executable, *sys.orig_argv[1:]]
        os.execvpe("unshare", command, os.environ | {_INSIDE: "1"})
    assert not _routes(), "this is no new namespace"
    _run("mount -t tmpfs tmpfs /dev/shm")  # libfaketime leaves its semaphores there
    _run("ip link set lo up")
    for scope in ("all", "default"):  # a delayed packet comes back in by another device
        Path(f"/proc/sys/net/ipv4/conf/{scope}/rp_filter").write_text("0")
    Path("/proc/sys/net/ipv4/ip_forward").write_text("1")


def _routes():
    return subprocess.run(["ip", "route"], capture_output=True, check=True, env=_TOOLS).stdout


def _run(command, prefix=()):
    subprocess.run([*prefix, *command.split()], check=True, env=_TOOLS)


class Host:
    """It has two addresses, so that two processes of another host can be cut from it one at a time."""

    def __init__(self, number):
        self.network = f"10.9.{number}.0/24"
        self.address = f"10.9.{number}.2"
        self.second_address = f"10.9.{number}.3"
        self.device = f"host{number}"
        # It keeps the namespace alive, and ends when this process does.
        self._holder = subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE)
        namespace = Path(f"/proc/{self._holder.pid}/ns/net")
        while namespace.readlink() == Path("/proc/self/ns/net").readlink():
            time.sleep(0.01)
        self.enter = ["nsenter", f"--net={namespace}"]
        _run(f"ip link add name {self.device} type veth peer name eth0 netns {self._holder.pid}")
        _run(f"ip address add 10.9.{number}.1/24 dev {self.device}")
        _run(f"ip link set {self.device} up")
        for command in (
            "ip link set lo up",
            f"ip address add {self.address}/24 dev eth0",
            f"ip address add {self.second_address}/24 dev eth0",
            "ip link set eth0 up",
            f"ip route add default via 10.9.{number}.1",
        ):
            _run(command, self.enter)


@contextmanager
def dropping(*flows):
    """Packets from the first of each pair to the second vanish, with no word to the sender."""
    priority = next(_PRIORITIES)
    rules = [f"priority {priority} from {source} to {target} blackhole" for source, target in flows]
    for rule in rules:
        _run(f"ip rule add {rule}")
    try:
        yield
    finally:
        for rule in rules:
            _run(f"ip rule delete {rule}")


def both_ways(some, others):
    return [flow for one in some for other in others for flow in ((one, other), (other, one))]


@asynccontextmanager
async def delaying(host, seconds):
    """Other hosts' packets to it pass through a tunnel, and wait there. Not every kernel has netem."""
    loop = asyncio.get_running_loop()
    rules = [f"priority 200 iif {device} lookup main" for device in ("delay", "lo")]
    rules += [f"priority 201 to {host.network} lookup 201"]
    with Path("/dev/net/tun").open("r+b", buffering=0) as tunnel:
        fcntl.ioctl(tunnel, _TUNSETIFF, struct.pack("16sH", b"delay", _TUN_WITHOUT_HEADER))

        def pass_on(packet):
            with suppress(OSError, ValueError):  # the tunnel has closed
                tunnel.write(packet)

        loop.add_reader(tunnel, lambda: loop.call_later(seconds, pass_on, tunnel.read(65_536)))
        _run("ip link set delay up")
        _run("ip route add default dev delay table 201")
        for rule in rules:
            _run(f"ip rule add {rule}")
        try:
            yield
        finally:
            for rule in reversed(rules):
                _run(f"ip rule delete {rule}")
            await asyncio.sleep(seconds)
            loop.remove_reader(tunnel)
