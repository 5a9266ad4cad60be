"""A Kubernetes cluster of one node."""

import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import yaml

from tests.deployments import images
from tests.deployments.machine import booted
from tests.support import conda_forge
from tests.support.waiting import eventually

OUR_IMAGE = "registry.example/kahvehane:0.1.0"
PROGRAMS = {
    "kubernetes-server": "kubelet",
    "kubernetes-client": "kubectl",
    "coredns": "coredns",
    "traefik": "traefik",
}
VOLUMES = 18  # a site takes six, and the tests make three


@asynccontextmanager
async def cluster(folder):
    async with images.docker_machine({"/out": folder}) as docker:
        await docker.run(f"docker tag kahvehane {OUR_IMAGE}")
        await docker.run(
            f"docker save --output /out/images.tar {OUR_IMAGE} {' '.join(images.FOR_KUBERNETES)}"
        )
    shutil.copy(Path(__file__).with_name("start-cluster"), folder)
    shares = {"/in": folder} | {
        f"/programs/{package}": conda_forge.fetched(package, program).parents[1]
        for package, program in PROGRAMS.items()
    }
    async with booted(f"PAUSE={images.PAUSE} /in/start-cluster", shares) as machine:
        await eventually(machine.path("/run/started").exists, seconds=300)
        (folder / "images.tar").unlink()
        await eventually(
            lambda: machine.succeeds("kubectl wait node/machine --for condition=Ready"), seconds=120
        )
        await _add_volumes(machine)
        yield machine


async def _add_volumes(machine):
    """In the place of a storage class. Each is empty, and is used once."""
    anywhere = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "Exists"}]}
    volumes = []
    for number in range(VOLUMES):
        path = f"/srv/volumes/{number}"
        machine.path(path).mkdir(parents=True)
        spec = {
            "capacity": {"storage": "100Gi"},
            "accessModes": ["ReadWriteOnce"],
            "local": {"path": path},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [anywhere]}},
        }
        volumes.append(
            {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": f"v{number}"}, "spec": spec}
        )
    machine.path("/srv/volumes.yaml").write_text(yaml.safe_dump_all(volumes))
    await machine.run("kubectl apply -f /srv/volumes.yaml")
