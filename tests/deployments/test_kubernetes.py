"""deploy/kustomization.yaml on a cluster of one node. The tests share one site, and run in order."""

import json
from pathlib import Path

import pytest

from kahvehane.client import Client
from tests.deployments.cluster import cluster
from tests.deployments.deployment import PATIENCE, Deployment
from tests.deployments.history import assert_kept, make_history, wait_for_an_outside_copy
from tests.support.playing import match_between, play_out
from tests.support.waiting import eventually

KUBECTL = "kubectl -n kahvehane"
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"


class Kubernetes(Deployment):
    async def authority(self):
        return self.machine.path("/root/tls.crt").read_text()

    async def within(self, name, command):
        kind = "statefulset" if name == "postgres" else "deploy"
        return await self.machine.run(f"{KUBECTL} exec {kind}/{name} -- {command}")

    async def audit(self):
        await self.follow("Kubernetes: run an operator's command")

    async def hurry_the_archiver(self):
        """`shorten_the_archivers_waits` has done that."""

    def shorten_the_archivers_waits(self):
        self.append(
            "secrets/archive.env",
            {"KAHVEHANE_ARCHIVE_AFTER_SECONDS": 1, "KAHVEHANE_ARCHIVE_EVERY_SECONDS": 10},
        )

    async def lose_all_data(self):
        await self.machine.run(f"""
            kubectl delete namespace kahvehane
            kubectl create namespace kahvehane
            {KUBECTL} create secret tls kahvehane-tls --cert /root/tls.crt --key /root/tls.key
        """)

    async def lose_the_secrets(self, but=()):
        await super().lose_the_secrets(but)
        self.shorten_the_archivers_waits()

    async def wait_for_containers(self):
        async def all_are_rolled_out():
            workloads = json.loads(await self.machine.run(f"{KUBECTL} get deploy,statefulset -o json"))[
                "items"
            ]
            return all(map(is_rolled_out, workloads)) and "Terminating" not in await self.machine.run(
                f"{KUBECTL} get pods"
            )

        await eventually(all_are_rolled_out, 2 * PATIENCE)


def is_rolled_out(workload):
    status = workload["status"]
    counts = {status.get(each, 0) for each in ("replicas", "updatedReplicas", "readyReplicas")}
    is_seen = status.get("observedGeneration") == workload["metadata"]["generation"]
    return is_seen and counts == {workload["spec"]["replicas"]}


@pytest.fixture(scope="module")
async def site(real_images, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kubernetes")
    async with cluster(folder) as machine:
        site = Kubernetes(machine, folder)
        site.check_out()
        await site.follow("Make the secrets")
        site.shorten_the_archivers_waits()
        with machine.path("kustomization.yaml").open("a") as file:
            file.write(Path(__file__).with_name("one-small-node.yaml").read_text())
        await machine.run(f"""
            sed -i 's/kahvehane.example/localhost/' kustomization.yaml kubernetes/entrance.yaml
            {CERTIFY} -out /root/tls.crt -keyout /root/tls.key
            cp /root/tls.* secrets/
        """)
        await site.follow("Kubernetes: start")
        with machine.network():
            await site.wait_until_playable()
            yield site


@pytest.fixture(autouse=True)
async def _logs_for_a_failure(site):
    yield
    logs = f"{KUBECTL} logs --selector '!none' --prefix --all-containers --tail 10 --ignore-errors"
    print((await site.machine.attempt(f"{KUBECTL} get pods; {logs}")).stdout)


async def test_every_game_is_played_through_the_ingress_which_logs_no_request(site):
    await site.play()

    await site.audit()
    assert "/api/" not in site.machine.path("/var/log/traefik.log").read_text()


async def test_every_service_gets_its_second_replica(site):
    async def replicas():
        autoscalers = json.loads(await site.machine.run(f"{KUBECTL} get hpa -o json"))["items"]
        return {each["status"].get("currentReplicas") for each in autoscalers} == {2}

    await eventually(replicas, seconds=120)


async def test_a_provision_that_is_stuck_is_corrected_by_applying_again(site):
    async def is_stuck():
        return "ImagePull" in await site.machine.run(f"{KUBECTL} get pods --selector role=provision")

    await site.machine.run(
        "sed -i 's/newTag: 0.1.0/newTag: mistyped/' kustomization.yaml; kubectl apply -k ."
    )
    await eventually(is_stuck, seconds=120)

    await site.machine.run(
        "sed -i 's/newTag: mistyped/newTag: 0.1.0/' kustomization.yaml; kubectl apply -k ."
    )

    await site.wait_until_playable()
    said = await site.machine.run(f"{KUBECTL} logs deploy/provision -c provision")
    assert "Every stream is there already" in said


async def test_a_match_goes_on_when_a_nats_node_is_killed(site):
    pod = json.loads(await site.machine.run(f"{KUBECTL} get pod nats-0 -o json"))
    container = pod["status"]["containerStatuses"][0]["containerID"].removeprefix("containerd://")
    process = site.machine.path(
        f"/run/containerd/io.containerd.runtime.v2.task/k8s.io/{container}/init.pid"
    ).read_text()
    async with Client(site.url) as ayse, Client(site.url) as mehmet:
        await ayse.enter("Ayşe")
        await mehmet.enter("Mehmet")
        async with match_between(ayse, mehmet, length=1) as seats:
            await site.machine.run(f"kill -9 {process}")
            await play_out(seats)

    await site.wait_until_playable()
    await site.audit()


async def test_a_password_and_the_dice_key_are_changed_while_a_match_is_in_play(site):
    history = await make_history(site)

    await site.follow("Change the lobby's NATS password", "Add a dice key")
    await site.machine.run("kubectl apply -k .")

    await assert_kept(site, history)
    password = await site.within("lobby-service", "cat /run/secrets/kahvehane/nats-password")
    assert password == site.machine.path("secrets/nats-lobby").read_text()


async def test_the_steps_of_an_upgrade_keep_the_site(site):
    history = await make_history(site)

    await site.follow("Kubernetes: upgrade")

    await assert_kept(site, history)


async def test_a_backup_file_is_restored_after_every_volume_and_secret_is_lost(site):
    history = await make_history(site)
    await site.follow("Kubernetes: back up")
    await site.lose_all_data()
    await site.lose_the_secrets()

    await site.follow("Kubernetes: restore a file")

    await assert_kept(site, history)


async def test_an_outside_copy_is_restored_after_all_but_its_key_is_lost(site):
    async with site.outside_store() as store:
        site.append("secrets/backup.env", store)
        await site.machine.run("kubectl apply -k .")
        await site.wait_until_playable()
        history = await make_history(site)
        await wait_for_an_outside_copy(site)
        await site.lose_all_data()
        await site.lose_the_secrets(but=["backup-key"])
        site.append("secrets/backup.env", store)

        await site.follow("Kubernetes: restore an outside copy")

        await assert_kept(site, history)
        await wait_for_an_outside_copy(site)
        await site.play()
