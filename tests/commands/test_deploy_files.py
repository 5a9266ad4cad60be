"""The files in deploy/ and the project's packaging, where no site is needed."""

import asyncio
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import tarfile
import tomllib
from pathlib import Path

import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer
from click import ClickException
from packaging.requirements import Requirement

import hatch_build
from deploy.grafana.dashboards import rendered
from kahvehane_gateway.http.assets import static_files
from kahvehane_ops.local_servers import nats_release, programs
from kahvehane_ops.local_servers.nats_watchdog import STOPPED_WRITING
from kahvehane_ops.local_servers.ports import free_port
from tests.support import prometheus

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())


def test_make_secrets_writes_the_domain_where_compose_reads_it_even_for_an_older_deployment(tmp_path):
    def make_secrets(**environment):
        command = [DEPLOY / "make-secrets", tmp_path / "secrets"]
        return subprocess.run(command, env={"PATH": os.environ["PATH"], **environment}, capture_output=True)

    assert b"write DOMAIN=" in make_secrets().stdout
    keys = (tmp_path / "secrets/dice-keys").read_text()

    assert [make_secrets(DOMAIN=name).returncode for name in ("example.org", "other.example")] == [1, 1]

    assert (tmp_path / ".env").read_text() == "DOMAIN=example.org\n"
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0
    assert (tmp_path / "secrets/dice-keys").read_text() == keys
    assert all((tmp_path / secret["file"]).exists() for secret in COMPOSE["secrets"].values())


def test_make_secrets_adds_a_new_services_password_to_an_older_deployment_and_changes_no_other(tmp_path):
    secrets = tmp_path / "secrets"
    subprocess.run([DEPLOY / "make-secrets", secrets], check=True, capture_output=True)
    (secrets / "nats-tournaments").unlink()
    older = re.sub("TOURNAMENTS_PASSWORD.*\n", "", (secrets / "nats/passwords.conf").read_text())
    (secrets / "passwords.conf").write_text(older)  # where it used to be
    shutil.rmtree(secrets / "nats")

    subprocess.run([DEPLOY / "make-secrets", secrets], capture_output=True)

    password = (secrets / "nats-tournaments").read_text()
    assert (secrets / "nats/passwords.conf").read_text() == f'{older}TOURNAMENTS_PASSWORD: "{password}"\n'


def test_make_secrets_makes_all_that_kubernetes_needs_and_says_to_keep_the_backup_key(tmp_path):
    secrets = tmp_path / "secrets"
    first = subprocess.run([DEPLOY / "make-secrets", secrets], check=True, capture_output=True, text=True)
    for file in (secrets / "backup-key", *secrets.glob("*.env")):
        file.unlink()

    again = subprocess.run([DEPLOY / "make-secrets", secrets], capture_output=True, text=True)

    generators = yaml.safe_load((DEPLOY / "kustomization.yaml").read_text())["secretGenerator"]
    named = [name.rpartition("=")[2] for each in generators for name in each.get("files") or each["envs"]]
    assert [name for name in named if not (tmp_path / name).exists()] == []
    assert re.fullmatch("[0-9a-f]{64}", (secrets / "backup-key").read_text())
    assert all("backup-key. KEEP A COPY OF IT SOMEWHERE ELSE" in each.stdout for each in (first, again))


def test_a_key_can_be_appended_to_those_that_make_secrets_made(tmp_path):
    subprocess.run([DEPLOY / "make-secrets", tmp_path / "secrets"], check=True, capture_output=True)

    for name in ("dice-keys", "signing-keys"):
        assert re.fullmatch("[0-9a-f]{64}\n", (tmp_path / "secrets" / name).read_text())


def test_on_kubernetes_a_gateway_keeps_an_idle_connection_longer_than_the_ingress_does():
    defaults = {"ingress-nginx": 60, "Traefik": 90}

    [seconds] = re.findall(r"KAHVEHANE_IDLE_SECONDS=(\d+)", (DEPLOY / "kustomization.yaml").read_text())

    assert int(seconds) > max(defaults.values())


def test_the_shipped_nats_is_the_one_that_is_tested_and_is_restarted_as_up_would():
    for name in ("compose.yaml", "kubernetes/servers.yaml"):
        text = (DEPLOY / name).read_text()
        assert re.findall(r"image: nats:([\d.]+)", text) == [nats_release.VERSION]
        assert f"grep -qE '{STOPPED_WRITING}'" in text


def test_compose_gives_ipv6_visitors_their_own_addresses():
    assert COMPOSE["networks"]["default"]["enable_ipv6"] is True
    assert "versions ipv4" in (DEPLOY / "caddy/Caddyfile").read_text(), "gateways listen only on IPv4"


def test_a_stat_panel_shows_the_value_now_and_says_when_there_is_none():
    panels = [panel for text in rendered().values() for panel in json.loads(text)["panels"]]
    stats = [panel for panel in panels if panel["type"] == "stat"]

    assert {target["instant"] for panel in stats for target in panel["targets"]} == {True}
    assert {tuple(panel["options"]["reduceOptions"]["calcs"]) for panel in stats} == {("last",)}


async def test_an_alert_goes_from_prometheus_through_alertmanager_to_the_operator(tmp_path):
    alerts = asyncio.Queue()

    async def receive(request):
        for alert in (await request.json())["alerts"]:
            alerts.put_nowait(alert["labels"]["alertname"])
        return web.Response()

    def changed(file, *replacements):
        text = file.read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        file.write_text(text)
        return file

    app = web.Application()
    app.router.add_post("/alerts", receive)
    folder = shutil.copytree(DEPLOY / "prometheus", tmp_path / "prometheus")
    shutil.copy(DEPLOY / "alertmanager/alertmanager.yml", folder)
    manager_at = f"127.0.0.1:{free_port()}"
    async with LoopbackServer(app) as operator:
        routing = changed(
            folder / "alertmanager.yml",
            ("# webhook_configs", "webhook_configs"),
            ("https://example.org/alerts", str(operator.make_url("/alerts"))),
            ("group_wait: 10s", "group_wait: 0s"),
        )
        changed(folder / "alerts.yml", ("for: 1m", "for: 0m"))
        scraping = changed(folder / "prometheus.yml", ("alertmanager:9093", manager_at), ("15s", "1s"))
        scraping.write_text(scraping.read_text().partition("scrape_configs")[0])  # a site that is dead
        with (
            prometheus.running(
                *prometheus.alertmanager(),
                f"--config.file={routing}",
                f"--storage.path={tmp_path}/silences",
                f"--web.listen-address={manager_at}",
                "--cluster.listen-address=",
            ),
            prometheus.running(
                prometheus.program("prometheus"),
                f"--config.file={scraping}",
                f"--storage.tsdb.path={tmp_path}/store",
                f"--web.listen-address=127.0.0.1:{free_port()}",
                "--rules.alert.resend-delay=1s",
            ),
        ):
            assert await asyncio.wait_for(alerts.get(), 60) == "ClocksStopped"
    assert "alertmanager" in COMPOSE["services"]


@pytest.fixture
def release(tmp_path):
    """A stand-in for the makers' archive, and its checksum."""
    program = b"#!/bin/sh\necho nats-server: v2.15.1\n"
    entry = tarfile.TarInfo("release/nats-server")
    entry.size = len(program)
    with tarfile.open(file := tmp_path / "release.tar.gz", "w:gz") as archive:
        archive.addfile(entry, io.BytesIO(program))
    return file.as_uri(), hashlib.sha256(file.read_bytes()).hexdigest()


def test_where_apt_has_only_an_old_nats_a_site_gets_the_makers_release(tmp_path, monkeypatch, release):
    (old := tmp_path / "bin/nats-server").parent.mkdir()
    old.write_text("#!/bin/sh\necho nats-server: v2.10.7\n")
    old.chmod(0o755)
    monkeypatch.setenv("KAHVEHANE_SERVER_PATH", str(old.parent))
    monkeypatch.setenv("KAHVEHANE_PROGRAMS", str(tmp_path / "programs"))
    url, checksum = release

    def provide(wanted, sha256):
        def download(target):
            nats_release.unpack_from(url, sha256, "release/nats-server", target)

        return programs.provide(wanted._replace(unpack=lambda _target: None, download=download))

    with pytest.raises(ClickException, match=r"(?s)expected checksum.*2\.15 or later"):
        provide(programs.NATS, "0" * 64)
    assert provide(programs.NATS, checksum).version == (2, 15, 1)


@pytest.mark.parametrize(("platform", "has_engine"), [("manylinux_2_28", True), ("musllinux_1_2", False)])
def test_the_engine_is_required_only_where_it_has_a_wheel(monkeypatch, platform, has_engine):
    lists = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["metadata"]["hooks"][
        "custom"
    ]
    monkeypatch.setattr(hatch_build, "platform_tags", lambda: [f"{platform}_x86_64"])

    hatch_build.Dependencies(ROOT, lists).update(metadata := {})

    assert any(each.startswith("bgsage") for each in metadata["dependencies"]) == has_engine
    assert "bgsage" not in (ROOT / "requirements/run.txt").read_text()


def test_an_intel_mac_gets_the_last_versions_that_have_wheels_for_it():
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    pins = map(Requirement, (ROOT / "requirements/run.txt").read_text().splitlines())
    chosen = {pin.name: str(pin.specifier) for pin in pins if not pin.marker or pin.marker.evaluate(mac)}

    assert (chosen["cryptography"][:5], chosen["argon2-cffi-bindings"][:5]) == ("==48.", "==25.")


def test_safari_is_told_of_every_user_select():
    styles = "".join(file.read_text() for file in static_files().values() if file.suffix == ".css")

    assert re.findall(r" user-select: (\w+)", styles) == re.findall(r"-webkit-user-select: (\w+)", styles)
