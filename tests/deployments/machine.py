"""A Debian 13 server in namespaces of its own, so that its daemons, ports and firewall are not the host's."""

import asyncio
import ctypes
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import psutil

from tests.deployments import debian
from tests.support.waiting import eventually

ADDRESS = "10.99.0.1"
PACKAGES = (
    *("docker.io", "docker-cli", "docker-compose", "docker-buildx", "containerd", "runc", "etcd-server"),
    *("containernetworking-plugins", "iptables", "iproute2", "unzip", "ca-certificates", "procps", "socat"),
)
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", "ADDRESS": ADDRESS}
CGROUPS = Path("/sys/fs/cgroup")
_CLONE_NEWNET = 0x40000000


class Machine:
    """Runs shell scripts in it, as root and in `directory`."""

    def __init__(self, pid):
        self.pid = pid
        self.directory = "/"

    def path(self, inside):
        """A file of the machine, as the host reaches it."""
        return Path(f"/proc/{self.pid}/root", Path(self.directory, inside).relative_to("/"))

    async def attempt(self, script):
        command = self._shell(script)
        options = {"env": ENVIRONMENT, "stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        return await asyncio.to_thread(subprocess.run, command, **options)

    async def run(self, script):
        done = await self.attempt(script)
        assert done.returncode == 0, f"{script}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
        return done.stdout

    async def succeeds(self, script):
        return (await self.attempt(script)).returncode == 0

    async def forward(self, port, address=ADDRESS, process=1):
        """Lets a server on the machine's loopback be reached at that address, in that process's network."""
        listener = f"TCP-LISTEN:{port},bind={address},fork,reuseaddr"
        server = rf"EXEC:'nsenter --target 1 --net socat - TCP\:127.0.0.1\:{port}'"
        await self.run(f"nsenter --target {process} --net socat {listener} {server} &> /dev/null &")

    @contextmanager
    def network(self):
        """Inside, this thread and the programs that it starts have the machine's network."""
        with Path("/proc/thread-self/ns/net").open() as own, Path(f"/proc/{self.pid}/ns/net").open() as its:
            _enter_network(its)
            try:
                yield
            finally:
                _enter_network(own)

    @contextmanager
    def online(self):
        """Only inside can the machine reach anything beyond itself."""
        debian.install_on_host("slirp4netns")
        command = ["slirp4netns", "--configure", "--disable-host-loopback", "--ready-fd=1", str(self.pid)]
        with subprocess.Popen([*command, "tap0"], stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout.read(1), "slirp4netns did not start"
                self.path("/etc/resolv.conf").write_text("nameserver 10.0.2.3\n")
                yield
            finally:
                process.kill()

    def _shell(self, script):
        enter = ["nsenter", "--target", str(self.pid), "--all", f"--wdns={self.directory}"]
        return [*enter, "bash", "-e", "-o", "pipefail", "-c", script]


@asynccontextmanager
async def booted(command, shares):
    """It runs `command`. `shares` has the host's folders by their places in the machine."""
    assert os.geteuid() == 0, "these tests need root"
    tree = debian.tree("trixie", *PACKAGES)
    # Not in pytest's folder, which may be in memory.
    with (
        tempfile.TemporaryDirectory(prefix="kahvehane-machine-", dir="/var/tmp") as name,
        _cgroups(Path(name).name) as groups,
    ):
        folder = Path(name)
        # An overlay cannot hold the layers of containers.
        (folder / "lib").mkdir()
        mounts = [f"{source}:{target}" for target, source in ({"/srv": folder / "lib"} | shares).items()]
        join = "".join(f"echo $$ > {group}/cgroup.procs; " for group in groups)
        unshare = "unshare --mount --net --uts --ipc --cgroup --pid --kill-child"
        boot = [Path(__file__).with_name("boot-machine"), tree, folder, command, *mounts]
        start = ["sh", "-ec", f'{join} exec {unshare} "$@"', "sh", *boot]
        with subprocess.Popen(start, env=ENVIRONMENT) as process:  # noqa: ASYNC220
            try:
                machine = await eventually(lambda: _machine_of(process))
                yield machine
            finally:
                for first in psutil.Process(process.pid).children():
                    first.kill()  # which ends every process in the machine


def _machine_of(process):
    assert process.poll() is None, "the machine did not boot"
    machines = [Machine(first.pid) for first in psutil.Process(process.pid).children()]
    return next((each for each in machines if each.path("/run/booted").exists()), None)


def _enter_network(namespace):
    assert ctypes.CDLL(None).setns(namespace.fileno(), _CLONE_NEWNET) == 0
    # A thread keeps the network that it was started in.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())


@contextmanager
def _cgroups(name):
    """A new group in each hierarchy. The machine takes it for the root."""
    if (CGROUPS / "cgroup.controllers").exists():
        groups = [CGROUPS / name]
    else:
        own = [line.split(":") for line in Path("/proc/self/cgroup").read_text().splitlines()]
        groups = [
            Path(f"{CGROUPS}/{kind.removeprefix('name=')}{path}", name) for _, kind, path in own if kind
        ]
    for group in groups:
        group.mkdir()
        for setting in ("cpuset.cpus", "cpuset.mems"):
            if (group / setting).exists() and (group.parent / setting).exists():
                shutil.copyfile(group.parent / setting, group / setting)
        if (group / "cpu.shares").exists():
            (group / "cpu.shares").write_text("4096")  # or all its processes together would count as one
    try:
        yield groups
    finally:
        subprocess.run(["find", *groups, "-depth", "-type", "d", "-delete"], check=True)
