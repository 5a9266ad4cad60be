"""Debian 12 servers that boot systemd, one after another, on a network that holds nothing else."""

import os
import shutil
import subprocess
import tempfile
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import psutil

from tests.deployments import debian
from tests.deployments.machine import Machine
from tests.support.waiting import eventually

PACKAGES = ("systemd", "systemd-sysv", "dbus", "sudo", "ca-certificates", "curl", "python3-venv", "git")
CERTIFICATES = "etc/ssl/certs/ca-certificates.crt"


@contextmanager
def empty_network():
    """Gives the id of a process in it."""
    script = "ip link set lo up && echo ready && exec cat"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "--net", "sh", "-c", script], **pipes) as holder:
        assert holder.stdout.readline() == b"ready\n", "these tests need root"
        yield holder.pid


@contextmanager
def new_disk():
    """Not in pytest's folder, which may be in memory."""
    debian.install_on_host("systemd-container")
    with tempfile.TemporaryDirectory(prefix="kahvehane-server-", dir="/var/tmp") as folder:
        disk = Path(folder, "root")
        subprocess.run(["cp", "--archive", debian.tree("bookworm", *PACKAGES), disk], check=True)
        # The host may reach a mirror of its own, which only its certificates and apt's options accept.
        shutil.copyfile(f"/{CERTIFICATES}", disk / CERTIFICATES)
        options = subprocess.check_output(["apt-config", "dump", "--no-empty", "Acquire::Check-Valid-Until"])
        (disk / "etc/apt/apt.conf.d/99host").write_bytes(options)
        (disk / "etc/hosts").write_text("127.0.0.1 localhost server\n")
        yield disk


@asynccontextmanager
async def booted(disk, network, source):
    """`source` is at /source. At the end every process is killed, unless the server has been shut down."""
    command = [
        *("unshare", "--mount", "timeout", "1h", "systemd-nspawn", "--boot", "--quiet", "--register=no"),
        *("--keep-unit", "--console=passive", "--resolv-conf=off", "--link-journal=no", "--machine=server"),
        *(f"--directory={disk}", f"--network-namespace-path=/proc/{network}/ns/net"),
        f"--bind-ro={source}:/source",
    ]
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "env": {"PATH": os.environ["PATH"]}}
    with subprocess.Popen(command, **options) as process:  # noqa: ASYNC220
        first = await eventually(lambda: _systemd_of(process))
        try:
            machine = Machine(first.pid)
            machine.directory = "/root"
            await eventually(lambda: machine.succeeds("systemctl is-active multi-user.target"), seconds=120)
            yield machine
        finally:
            with suppress(psutil.NoSuchProcess):
                first.kill()


async def shut_down(machine):
    await machine.attempt("systemctl poweroff")
    await eventually(lambda: not psutil.pid_exists(machine.pid), seconds=90)


def _systemd_of(process):
    assert process.poll() is None, "the server did not boot"
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children(recursive=True)
        return next((each for each in children if each.name() == "systemd"), None)
