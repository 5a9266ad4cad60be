"""The configurations in deploy/, run by the real servers."""

import asyncio
import json
import math
import os
import random
import re
import shutil
import subprocess
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
import yaml
from nats.aio.client import ServerVersion

from deploy.grafana.dashboards import FOLDER, rendered
from kahvehane.config import installed
from kahvehane.config.settings import BadSetting, Settings, read
from kahvehane.log.provision import provide_streams, require_current_server
from kahvehane.log.quorum import confirm_absent
from kahvehane.log.shards import shards_of
from kahvehane.log.streams import commits_of, delta_subject_of, read_last, subject_of, write_after
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.nats_login import connect
from kahvehane.table.ids import TableId
from kahvehane_ops.local_servers.folder import DataFolder
from kahvehane_ops.local_servers.nats_users import as_configuration
from kahvehane_ops.local_servers.nats_watchdog import restart_stuck_nodes
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.local_servers.programs import NATS, provide
from kahvehane_ops.local_servers.supervisor import ChildProcess, Supervisor
from kahvehane_tavla.rules import TAVLA, ResignGame
from tests.support import prometheus
from tests.support.playing import match_between, play_out
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(
        tmp_path_factory.mktemp("watched") / "data", bot_pace_seconds=0, tavla_rest_seconds=0.2
    ) as site:
        yield site


def test_what_is_generated_is_up_to_date():
    assert {file.name: file.read_text() for file in FOLDER.iterdir()} == rendered(), "run: make dashboards"
    assert (DEPLOY / "nats/users.conf").read_text() == as_configuration(), "run: make dashboards"


def test_every_service_is_deployed_and_scraped():
    compose, kustomization, scraped = (
        yaml.safe_load((DEPLOY / each).read_text())
        for each in ("compose.yaml", "kustomization.yaml", "prometheus/prometheus.yml")
    )

    for name in installed.service_names():
        assert compose["services"][name]["command"] == ["serve", name]
        assert f"kubernetes/services/{name}" in kustomization["resources"]
        assert name in scraped["scrape_configs"][0]["dns_sd_configs"][0]["names"]


def test_each_alert_passes_its_unit_test_and_has_a_runbook_entry():
    folder = DEPLOY / "prometheus"
    for arguments in (["check", "config", "prometheus.yml"], ["test", "rules", "alerts.test.yml"]):
        done = subprocess.run(
            [prometheus.program("promtool"), *arguments], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr

    alerts = re.findall(r"alert: (\w+)", (folder / "alerts.yml").read_text())
    assert re.findall(r"- alertname: (\w+)", (folder / "alerts.test.yml").read_text()) == alerts
    assert re.findall(r"## (\w+)", (ROOT / "docs/runbook.md").read_text()) == alerts


async def test_every_panel_has_data_and_no_label_names_a_table_or_a_player(site, players, tmp_path):
    folder, port = shutil.copytree(DEPLOY / "prometheus", tmp_path / "prometheus"), free_port()
    config = yaml.safe_load((folder / "prometheus.yml").read_text())
    del config["scrape_configs"][0]["dns_sd_configs"]  # those names are Compose's
    del config["alerting"]
    config["global"]["scrape_interval"] = "1s"
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    (folder / "targets.json").symlink_to(site.data / "run/targets.json")
    panels = [panel for text in rendered().values() for panel in json.loads(text)["panels"]]
    empty = {target["expr"] for panel in panels for target in panel["targets"]}

    async def ask(path, **query):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/api/v1/{path}", params=query) as response:
            return (await response.json())["data"]

    async def play_and_look():
        async with match_between(*players) as seats:
            await seats[0].send(ResignGame(1))
            await seats[0].until(lambda: seats[0].table.round == 2)  # by a deadline
        async with players[0].connect(
            await players[0].host("tavla", {"length": 1}, against="easy"), TAVLA
        ) as seat:
            await play_out([seat])
        with suppress(aiohttp.ClientError):
            for query in list(empty):
                series = (await ask("query", query=query.replace("$__rate_interval", "1m")))["result"]
                if any(not math.isnan(float(each["value"][1])) for each in series):
                    empty.remove(query)
        return not empty

    flags = [
        f"--config.file={folder}/prometheus.yml",
        f"--storage.tsdb.path={tmp_path}/store",
        f"--web.listen-address=127.0.0.1:{port}",
    ]
    with prometheus.running(prometheus.program("prometheus"), *flags):
        with suppress(TimeoutError):
            await eventually(play_and_look, seconds=60)
        assert empty == set()
        series = await ask("series", **{"match[]": '{job="kahvehane"}'})
    assert not re.search(
        "[a-z2-7]{20}|[0-9a-f]{20}", json.dumps([each | {"__name__": ""} for each in series])
    )
    used = set(re.findall(r"(?<!:)kahvehane_\w+", (folder / "alerts.yml").read_text()))
    # This site has no backup_url, which is what the alert on that metric's absence is for.
    assert used - {each["__name__"] for each in series} == {"kahvehane_offsite_backup_ok"}


async def test_a_shard_is_added_while_the_site_runs_and_no_table_moves(site, players, seats, guest):
    provision = partial(kahvehane, "provision", "--shards", 3, "--data", site.data, text=True)
    assert "this site has --nats-nodes 1" in (await asyncio.to_thread(provision, "--nats-nodes", 3)).stderr
    done = await asyncio.to_thread(provision)
    assert done.stdout == "Made TABLES_2.\n"

    async def opens_on_the_new_shard():
        table = await (host := await guest()).host("tavla")
        await asyncio.sleep(0.3)  # tables need not pile up while the lobby has yet to look
        return table.startswith("2-") and (host, table)

    host, table = await eventually(opens_on_the_new_shard)

    async def listed():
        return table in [each.table for each in (await host.my_tables()).tables]

    await eventually(listed)
    assert (await players[0].view(seats[0].table.id)).version == seats[0].version


@asynccontextmanager
async def shipped_cluster(folder, configs, ports, routes, flags):
    """Only where a node listens and stores is changed. A mute one is restarted, as the manual says."""
    supervisor, program = Supervisor(await DataFolder.take(folder)), provide(NATS)
    monitors = {f"nats-{n}": f"127.0.0.1:{free_port()}" for n in range(3)}
    for (name, monitor), port, route in zip(monitors.items(), ports, routes, strict=True):
        (file := configs / f"{name}.conf").write_text(
            (DEPLOY / "nats/nats.conf")
            .read_text()
            .replace("/data", f'"{folder / name}"')
            .replace("http_port: 8222", f"http: {monitor}")
            .replace("port: 4222", f"listen: 127.0.0.1:{port}")
            .replace("port: 6222", f"listen: {route}")
        )
        command = [program.path, "--config", file, *flags]
        supervisor.supervise(
            ChildProcess(name, command, os.environ | program.environment | {"SERVER_NAME": name})
        )
    supervisor.run_alongside(restart_stuck_nodes(monitors, supervisor.restart))
    try:
        yield
    finally:
        await supervisor.stop(first=())


async def assert_one_winner_among_a_checkpoint_and_deltas(*buses):
    table = TableId.new(1, "tavla", "live", bytes(12))
    subjects = [subject_of(table), delta_subject_of(table), delta_subject_of(table)]
    head = 0
    for _ in range(50):
        random.shuffle(subjects)
        writes = [
            write_after(bus, subject, head, b"{}", last_of=commits_of(table))
            for bus, subject in zip(cycle(buses), subjects)
        ]
        await asyncio.gather(*writes, return_exceptions=True)
        stored = await read_last(buses[0], "TABLES_1", commits_of(table))
        assert stored.seq in (head, head + 1)  # on a busy machine, a round can time out
        head = stored.seq
    assert head > 25


async def test_the_shipped_nats_configuration_forms_a_cluster_and_takes_secrets_from_files_over_tls(tmp_path):
    ports, routes = [free_port() for _ in range(3)], [f"127.0.0.1:{free_port()}" for _ in range(3)]
    secrets, key, certificate = tmp_path / "secrets", tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run([DEPLOY / "make-secrets", secrets, *routes], check=True, capture_output=True)
    shutil.copytree(DEPLOY / "nats", tmp_path / "nats")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=nats -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*certify.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)

    def settings(user):
        given = {
            "NATS_URL": ",".join(f"tls://127.0.0.1:{port}" for port in ports),
            "NATS_CA_FILE": str(certificate),
            "NATS_PASSWORD_FILE": str(secrets / f"nats-{user}"),
        }
        return read(Settings, {f"KAHVEHANE_{name}": value for name, value in given.items()})

    tls = ["--tls", "--tlscert", certificate, "--tlskey", key]
    async with shipped_cluster(tmp_path / "data", tmp_path / "nats", ports, routes, tls):
        admin = await connect(settings("admin"), "admin", quiet=True)
        await retry_on_outage(lambda: provide_streams(admin, shards=2, copies=3), quietly=True)
        gateway = await connect(settings("gateway"), "gateway", quiet=True)

        assert await shards_of(gateway) == [0, 1]
        await retry_on_outage(lambda: provide_streams(admin, shards=3), quietly=True)
        for stream in ("TABLES_1", "TABLES_2"):
            info = await admin.jetstream.stream_info(stream)
            assert (info.config.num_replicas, len(info.cluster.replicas)) == (3, 2)
        referee = await connect(settings("tavla"), "tavla", quiet=True)
        async with asyncio.timeout(60):
            await retry_on_outage(lambda: confirm_absent(referee, "TABLES_1", "table.1.none"), quietly=True)
        await assert_one_winner_among_a_checkpoint_and_deltas(referee, admin)
        larger_than_the_disk = {"name": "ROOM", "subjects": ["room"], "max_bytes": 2**48}
        assert (await admin.jetstream.add_stream(**larger_than_the_disk)).config.max_bytes == 2**48
        for bus in (admin, gateway, referee):
            await bus.connection.close()


def test_a_server_that_is_too_old_is_refused_by_name():
    def connected_to(version):
        return SimpleNamespace(connection=SimpleNamespace(connected_server_version=ServerVersion(version)))

    require_current_server(connected_to("2.15.0"))
    with pytest.raises(BadSetting, match=r"2\.15 or later, and this is 2\.10\.27"):
        require_current_server(connected_to("2.10.27"))
