"""deploy/compose.yaml, unchanged, on a Docker engine. The tests share one site, and run in order."""

import json
from contextlib import suppress

import aiohttp
import pytest
from yarl import URL

from kahvehane.client import Client
from kahvehane.config import installed
from kahvehane_ops.local_servers.ports import free_port
from tests.deployments import images
from tests.deployments.deployment import PATIENCE, Deployment
from tests.deployments.history import assert_kept, make_history, wait_for_an_outside_copy
from tests.deployments.machine import ADDRESS
from tests.support import provider
from tests.support.people import PASSWORD
from tests.support.playing import match_between, play_out
from tests.support.portal import WebhookReceiver
from tests.support.waiting import eventually


class Compose(Deployment):
    async def authority(self):
        done = await self.machine.attempt(
            "docker compose exec -T proxy cat /data/caddy/pki/authorities/local/root.crt"
        )
        return done.stdout

    async def within(self, name, command):
        return await self.machine.run(f"docker compose exec -T {name} {command}")

    async def audit(self):
        await self.machine.run("docker compose run --rm admin audit")

    async def hurry_the_archiver(self):
        await self.within("archiver", "kahvehane archive --older-than 0")

    async def lose_all_data(self):
        await self.machine.run("docker compose down --volumes")

    async def wait_for_containers(self):
        async def all_are_well():
            containers = await self.containers()
            states = [each["State"] for each in containers if each["Name"] != "/kahvehane-admin-1"]
            return all(
                each["Running"] and each.get("Health", {"Status": "healthy"})["Status"] == "healthy"
                for each in states
            )

        await eventually(all_are_well, PATIENCE)

    async def wait_for_every_copy(self):
        """Until each NATS node says that its streams are current."""
        ask = "docker compose exec -T $node wget -qO- http://127.0.0.1:8222/healthz"
        await eventually(
            lambda: self.machine.succeeds(f"for node in nats-0 nats-1 nats-2; do {ask}; done"), 120
        )
        await self.wait_until_playable()

    async def containers(self, service=""):
        return json.loads(
            await self.machine.run(f"docker inspect $(docker compose ps --all --quiet {service})")
        )


@pytest.fixture(scope="module")
async def site(real_images, tmp_path_factory):
    async with images.docker_machine() as machine:
        site = Compose(machine, tmp_path_factory.mktemp("compose"))
        site.check_out()
        await site.follow("Make the secrets", "Compose: start")
        with machine.network():
            await site.wait_until_playable()
            yield site


@pytest.fixture(autouse=True)
async def _logs_for_a_failure(site):
    yield
    latest = "docker compose ps --all; docker compose logs --tail 10"
    of_nats = "docker compose logs nats-0 nats-1 nats-2 | grep -E 'ERR|WRN' | grep -vE 'route|Healthcheck'"
    print((await site.machine.attempt(f"{latest}; {of_nats}")).stdout)


async def get_json(url, **options):
    async with aiohttp.request("GET", url, raise_for_status=True, **options) as response:
        return await response.json()


async def by_service(query):
    answer = await get_json("http://127.0.0.1:9090/api/v1/query", params={"query": query})
    return {each["metric"]["service"]: float(each["value"][1]) for each in answer["data"]["result"]}


async def test_every_game_is_played_through_the_proxy(site):
    await site.play()

    await site.audit()


async def test_the_computer_plays_and_reviews_in_a_read_only_container(site):
    async with Client(site.url) as client:
        await client.enter("Ayşe")
        table = await client.host("tavla", {"length": 1}, against="hard")
        async with client.connect(table, installed.game("tavla")) as seat:
            await play_out([seat])

        assert await client.review(table)


async def test_prometheus_scrapes_every_replica_and_warns_that_there_is_no_outside_copy(site):
    async def all_are_scraped():
        expected = dict.fromkeys(installed.service_names(), 2) | {"offsite-backup": 1}
        return await by_service("sum by (service) (up)") == expected

    async def warns():
        alerts = (await get_json("http://127.0.0.1:9090/api/v1/alerts"))["data"]["alerts"]
        return "NoOutsideCopy" in [each["labels"]["alertname"] for each in alerts]

    await eventually(all_are_scraped, seconds=120)
    await eventually(warns, seconds=60)
    assert await by_service("kahvehane_offsite_backup_ok") == {"offsite-backup": 0}
    assert (await get_json("http://127.0.0.1:9093/api/v2/receivers")) == [{"name": "operator"}]


async def test_grafana_has_its_three_dashboards(site, real_images):
    if not real_images:
        pytest.skip("neither Debian nor conda-forge has Grafana")
    login = aiohttp.BasicAuth("admin", site.machine.path("secrets/grafana-password").read_text())

    async def has_three():
        with suppress(aiohttp.ClientError):
            return len(await get_json("http://127.0.0.1:3000/api/search?tag=kahvehane", auth=login)) == 3

    await eventually(has_three, seconds=120)


async def test_the_proxy_finds_a_new_gateway(site):
    first_two = [each["Id"] for each in await site.containers("gateway")]

    await site.follow("Compose: run three gateways")
    await site.wait_for_containers()

    assert len(await site.containers("gateway")) == 3
    await site.machine.run(f"docker stop {' '.join(first_two)}")
    await site.play("tavla")
    await site.machine.run("docker compose up --detach")
    await site.wait_until_playable()


async def test_a_password_and_the_dice_key_are_changed_while_a_match_is_in_play(site):
    history = await make_history(site)
    old_password = await site.within("lobby", "cat /run/secrets/nats-password")

    await site.follow(
        "Change the lobby's NATS password", "Add a dice key", "Compose: use the changed secrets"
    )

    await assert_kept(site, history)
    assert await site.within("lobby", "cat /run/secrets/nats-password") != old_password
    assert len((await site.within("dice", "cat /run/secrets/dice-keys")).split()) == 2


async def test_the_archiver_stops_when_it_is_asked_to(site):
    await site.machine.run("docker compose stop archiver")
    [stopped] = await site.containers("archiver")
    await site.machine.run("docker compose start archiver")

    assert stopped["State"]["ExitCode"] != 128 + 9


async def test_people_sign_in_at_a_provider_and_results_go_to_a_webhook(site):
    port = free_port()
    receiver = WebhookReceiver()
    with provider.running(port, site.url) as issuer:
        async with receiver.listening() as webhook:
            hook = URL(webhook["webhook_url"])
            await site.machine.forward(hook.port)
            settings = {
                "OIDC_ISSUER": issuer,
                "OIDC_CLIENT_ID": "games",
                "OIDC_CLIENT_SECRET": "secret",
                "WEBHOOK_URL": hook.with_host(ADDRESS),
                "WEBHOOK_SECRET": webhook["webhook_secret"],
            }
            site.append(".env", settings)
            await site.machine.run("docker compose up --detach")
            await site.wait_until_playable()
            # A provider without TLS must be on the gateway's own loopback.
            for gateway in await site.containers("gateway"):
                await site.machine.forward(port, "127.0.0.1", gateway["State"]["Pid"])

            visitor = provider.Visitor(site, "Can Kaya")
            await visitor.sign_in()
            async with Client(site.url, visitor.token) as can, Client(site.url) as ayse:
                await ayse.register("Ayşe Yılmaz", PASSWORD)
                async with match_between(can, ayse, length=1) as seats:
                    await play_out(seats)
                assert (await can.me()).name == "Can Kaya"

            await eventually(
                lambda: seats[0].table.id in [each["table"] for each in receiver.taken], seconds=120
            )


async def test_the_steps_of_an_upgrade_keep_the_site(site):
    history = await make_history(site)

    await site.follow("Compose: upgrade")

    await assert_kept(site, history)


async def test_a_backup_file_is_restored_after_every_volume_and_secret_is_lost(site):
    history = await make_history(site)
    await site.follow("Compose: back up")
    await site.lose_all_data()
    await site.lose_the_secrets()

    await site.follow("Compose: restore a file")

    await assert_kept(site, history)


async def test_an_outside_copy_is_restored_after_all_but_its_key_is_lost(site):
    async with site.outside_store() as store:
        site.append("secrets/backup.env", store)
        await site.machine.run("docker compose up --detach")
        await site.wait_until_playable()
        history = await make_history(site)
        await wait_for_an_outside_copy(site)
        await site.lose_all_data()
        await site.lose_the_secrets(but=["backup-key"])
        site.append("secrets/backup.env", store)

        await site.follow("Compose: restore an outside copy")

        await assert_kept(site, history)
        await wait_for_an_outside_copy(site)
        await site.play()


async def test_a_nats_node_that_is_emptied_copies_the_streams_again(site):
    history = await make_history(site)

    await site.follow("Compose: empty a NATS node")

    await site.wait_for_every_copy()
    await site.machine.run("docker compose stop nats-0")  # so that nothing is stored without the emptied node
    async with Client(site.url) as ayse, Client(site.url) as mehmet:
        await ayse.enter("Ayşe")
        await mehmet.enter("Mehmet")
        async with match_between(ayse, mehmet, length=1) as seats:
            await play_out(seats)
    await site.machine.run("docker compose start nats-0")
    await site.wait_for_every_copy()
    await assert_kept(site, history)


async def test_a_match_goes_on_when_a_nats_node_is_killed_and_the_node_comes_back(site):
    async with Client(site.url) as ayse, Client(site.url) as mehmet:
        await ayse.enter("Ayşe")
        await mehmet.enter("Mehmet")
        for node in ("nats-0", "nats-1", "nats-2"):  # so that each stream loses its leader once
            [before] = await site.containers(node)
            async with match_between(ayse, mehmet, length=1) as seats:
                await site.machine.run(f"kill -9 {before['State']['Pid']}")
                await play_out(seats)
            await site.wait_for_every_copy()

            [after] = await site.containers(node)
            assert after["RestartCount"] == before["RestartCount"] + 1
    await site.audit()
