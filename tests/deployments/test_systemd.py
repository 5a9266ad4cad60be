"""docs/one-server.md under a running systemd: install, upgrade, reboot, lose the machine, and restore."""

import json
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.deployments.machine import Machine
from tests.deployments.systemd import CERTIFICATES, booted, empty_network, new_disk, shut_down
from tests.support.people import PASSWORD
from tests.support.s3 import BUCKET, s3_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.timeout(3000)

ROOT = Path(__file__).parents[2]
THIS_VERSION = "git+file:///source"
LAST_RELEASE = f"{THIS_VERSION}@03b3c9a"
KAHVEHANE = "/opt/kahvehane/bin/kahvehane"
PIP = f"/opt/kahvehane/bin/pip --quiet --cert /{CERTIFICATES}"
TRUST_CADDY = "export SSL_CERT_FILE=/etc/caddy.crt CURL_CA_BUNDLE=/etc/caddy.crt"
STORE = f"s3://{BUCKET}/club"
GAMES = ("tavla", "backgammon", "okey", "yuzbir")


@pytest.fixture
def source(tmp_path):
    """What is committed."""
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "source"], check=True)
    return tmp_path / "source"


async def install(server, url):
    await server.run(f"python3 -m venv /opt/kahvehane; {PIP} install {url}")


async def until_open(server):
    authority = "/var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt"
    script = f"install -m 644 {authority} /etc/caddy.crt; {TRUST_CADDY}; curl --fail https://localhost/readyz"
    await eventually(lambda: server.succeeds(script), seconds=180)


async def play(server, *games):
    for game in games:
        load = f"{KAHVEHANE} load --url https://localhost --game {game} --tables 2 --seconds 8 --think-ms 0"
        played = json.loads(await server.run(f"{TRUST_CADDY}; {load}"))
        assert (played["turns"] > 0, played["errors"], played["stalled_tables"]) == (True, 0, 0)


async def register(server, name):
    """Returns the account's token."""
    token = json.loads(await request(server, "/api/guests", body={"name": name}))["token"]
    answer = json.loads(await request(server, "/api/accounts", token, {"name": name, "password": PASSWORD}))
    return answer.get("token") or token


async def request(server, path, token=None, body=None):
    options = [] if body is None else ["--json", json.dumps(body)]
    options += ["--header", f"Authorization: Bearer {token}"] if token else []
    curl = shlex.join(["curl", "--silent", "--fail-with-body", *options, f"https://localhost{path}"])
    return await server.run(f"{TRUST_CADDY}; {curl}")


async def audited_tables(server):
    report = json.loads(await server.run("sudo kahvehane-admin audit --json"))
    assert report["findings"] == []
    return report["tables"]


async def problems(server):
    """The disk and the time are the host's."""
    done = await server.attempt(
        f"{TRUST_CADDY}; sudo --preserve-env=SSL_CERT_FILE kahvehane-admin doctor --json"
    )
    findings = map(json.loads, done.stdout.splitlines())
    found = {each["check"]: each for each in findings if each["check"] not in ("disk", "clock")}
    assert "versions" in found, done.stdout + done.stderr
    return {check: each for check, each in found.items() if each["advice"]}


async def test_a_site_is_installed_upgraded_rebooted_and_restored_on_a_new_machine(source, tmp_path):
    (tmp_path / "s3").mkdir()
    with empty_network() as network, ExitStack() as stack:
        with Machine(network).network():
            variables = stack.enter_context(s3_server(tmp_path / "s3"))
        aws = "export " + " ".join(f"{name}={value}" for name, value in variables.items())
        server_files = f"{aws}; {KAHVEHANE} server-files localhost --set backup_url={STORE}"

        with new_disk() as disk:
            async with booted(disk, network, source) as server:
                with server.online():
                    await install(server, LAST_RELEASE)
                    await server.run(f"{KAHVEHANE} server-files localhost; sh server/install.sh")
                await until_open(server)
                token = await register(server, "Ayşe")
                await play(server, "tavla", "okey")
                before_the_upgrade = await audited_tables(server)

                with server.online():
                    await server.run("systemctl start kahvehane-backup")
                    await server.run(f"{PIP} install --force-reinstall {THIS_VERSION}")
                    await server.run(server_files)
                    refused = await server.attempt("echo not the key | sh server/install.sh")
                    assert "That is not the key" in refused.stderr
                    await server.run("sh server/install.sh < server/backup-key")
                key = await server.run("cat server/backup-key")
                await until_open(server)
                assert await audited_tables(server) == before_the_upgrade > 0
                await play(server, *GAMES)
                await shut_down(server)

            async with booted(disk, network, source) as server:
                await until_open(server)
                await play(server, "tavla")
                await server.run(
                    "sudo kahvehane-admin archive --older-than 0; systemctl start kahvehane-backup"
                )
                await play(server, "okey")
                tables = await audited_tables(server)
                await eventually(
                    lambda: server.succeeds("grep 'Sent a copy' /var/lib/kahvehane/data/logs/offsite.log")
                )
                await server.run("sudo kahvehane-admin offsite-backup")
                assert await problems(server) == {}

        with new_disk() as disk:
            async with booted(disk, network, source) as server:
                server.path("saved-key").write_text(key)
                with server.online():
                    await install(server, THIS_VERSION)
                    await server.run(f"{server_files} --set backup_key_file=saved-key")
                    await server.run("sh server/install.sh < saved-key")
                await until_open(server)
                await server.run(f"""
                    systemctl stop kahvehane
                    mv /var/lib/kahvehane/data /var/lib/kahvehane/data.old
                    sudo kahvehane-admin restore --from {STORE}
                    systemctl start kahvehane
                """)
                await until_open(server)
                assert await audited_tables(server) == tables
                assert json.loads(await request(server, "/api/me", token))["name"] == "Ayşe"
                await play(server, *GAMES)
                await server.run("systemctl start kahvehane-backup")
                await server.run("sudo kahvehane-admin offsite-backup --force")
                assert await problems(server) == {}
