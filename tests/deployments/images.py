"""The images that deploy/ names: the real ones where the host's Docker can pull them, or else stand-ins."""

import fcntl
import re
import shlex
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

from kahvehane_ops.local_servers.programs import NATS, provide
from tests.deployments import debian
from tests.deployments.machine import booted
from tests.support import conda_forge
from tests.support.conda_forge import CACHE
from tests.support.servers import docker_answers
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
PAUSE = "registry.k8s.io/pause:3.10"
# Docker 27 has `ip6tables` on by default.
DOCKERD = "dockerd --experimental --ip6tables --data-root /docker &> /var/log/docker.log"


def named_in(*files):
    """Others' images. Ours has no tag."""
    text = "\n".join(file.read_text() for file in files)
    return sorted(set(re.findall(r"(?:image:|FROM) (\S+:\S+)", text)))


FOR_COMPOSE = named_in(DEPLOY / "Dockerfile", DEPLOY / "compose.yaml")
FOR_KUBERNETES = [PAUSE, *named_in(*DEPLOY.glob("kubernetes/**/*.yaml"))]
ALL = sorted({*FOR_COMPOSE, *FOR_KUBERNETES})


def pull_on_host():
    """Whether the real images could be had."""
    return docker_answers() and all(
        subprocess.run(["docker", "pull", "--quiet", image]).returncode == 0 for image in ALL
    )


@asynccontextmanager
async def docker_machine(shares=None):
    """Its images and its build cache are kept between runs, and nothing else is."""
    (kept := CACHE / "docker").mkdir(parents=True, exist_ok=True)
    forget = "rm -rf /docker/containers /docker/volumes /docker/network"
    with kept.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # another run may be using the folder
        async with booted(f"{forget}; {DOCKERD}", {"/docker": kept, **(shares or {})}) as machine:
            await eventually(lambda: machine.succeeds("docker info"), seconds=120)
            yield machine


async def build(real):
    """Leaves every image, and ours, in the Docker machine."""
    sources = {} if real else _sources_of_stand_ins()
    shares = {"/source": ROOT} | {f"/sources/{name}": folder for name, folder in sources.items()}
    async with docker_machine(shares) as machine:
        with machine.online():
            if real:
                subprocess.run(
                    ["docker", "save", "--output", machine.path("/srv/real.tar"), *ALL], check=True
                )
                await machine.run("docker load --input /srv/real.tar")
            else:
                await _build_stand_ins(machine, sources)
            await machine.run("cd /source; docker build -f deploy/Dockerfile -t kahvehane .")
        await machine.run("docker image prune --force; docker builder prune --force --keep-storage 4GB")


def _sources_of_stand_ins():
    return {
        "debian": debian.tree("trixie", "ca-certificates"),
        "host-certificates": Path("/etc/ssl/certs"),
        "nats-server": provide(NATS).path.parent,
        "conda-python": conda_forge.fetched("python=3.12", "python").parents[1],
        "conda-caddy": conda_forge.fetched("caddy", "caddy").parents[1],
        "conda-garage": conda_forge.fetched("garage", "garage").parents[1],
    }


async def _build_stand_ins(machine, sources):
    if not await machine.succeeds("docker image inspect debian-tree"):
        await machine.run("tar -C /sources/debian -c . | docker import - debian-tree")
    contexts = [f"--build-context={name}=/sources/{name}" for name in sources if name != "debian"]
    for image in ALL:
        stage = image.partition(":")[0].rpartition("/")[2]
        command = ["docker", "build", *contexts, "--target", stage, "--tag", image]
        await machine.run(shlex.join([*command, "/source/tests/deployments/stand-ins"]))
