"""What Compose gives its proxy and its NATS, run by the real programs without a container engine."""

import os
import shlex
import shutil
import signal
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import aiohttp
import nats
import pytest
import yaml

from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.local_servers.programs import NATS, provide
from tests.support import conda_forge
from tests.support.caddy import caddy_running
from tests.support.waiting import eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
VISITOR = "127.0.0.77"
INVITATION = "78c32ba25b540ae0"


def mounts_of(name):
    """What a service gets from the host: each source under deploy/, by its place in the container."""
    service = COMPOSE["services"][name]
    mounts = {}
    for volume in service.get("volumes", ()):
        source, target, *_ = (
            volume.split(":") if isinstance(volume, str) else (volume["source"], volume["target"])
        )
        if source.startswith("./"):
            mounts[target] = source
    for kind in ("configs", "secrets"):
        for each in service.get(kind, ()):
            source, target = (each, each) if isinstance(each, str) else (each["source"], each["target"])
            mounts[str(Path("/run/secrets", target))] = COMPOSE[kind][source]["file"]
    return mounts


@pytest.fixture
def deploy(tmp_path):
    """A copy with secrets of its own."""
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("secrets", ".env"))
    subprocess.run(
        [folder / "make-secrets", folder / "secrets", f"127.0.0.1:{free_port()}"],
        check=True,
        capture_output=True,
    )
    return folder


def replace_in(file, *replacements):
    """As editors and git do it: a new file takes the old one's name."""
    text = file.read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    draft = file.with_name("draft")
    draft.write_text(text)
    draft.replace(file)


def test_every_containers_log_has_a_limit():
    limits = {name: each.get("logging", {}).get("options", {}) for name, each in COMPOSE["services"].items()}

    assert [name for name, options in limits.items() if not {"max-size", "max-file"} <= options.keys()] == []


def test_only_a_secret_that_is_read_at_the_start_is_mounted_as_a_single_file(deploy):
    mounts = {each for name in COMPOSE["services"] for each in mounts_of(name).items()}

    single_files = {target for target, source in mounts if not (deploy / source).is_dir()}
    assert {Path(target).parent for target in single_files} == {Path("/run/secrets")}
    assert [file for file in DEPLOY.glob("kubernetes/**/*.yaml") if "subPath" in file.read_text()] == []


def test_nats_is_given_no_secret_but_its_passwords(deploy):
    sources = [deploy / source for source in mounts_of("nats-0").values()]

    given = [
        file.name for source in sources for file in source.rglob("*") if deploy / "secrets" in file.parents
    ]

    assert given == ["passwords.conf"]


@pytest.mark.parametrize("gateways", ["refuse", "have no address"])
async def test_with_the_gateways_down_the_proxy_sends_hsts_and_logs_no_visitor(deploy, tmp_path, gateways):
    [(target, source)] = mounts_of("proxy").items()
    caddyfile = deploy / source / Path("/etc/caddy/Caddyfile").relative_to(target)
    domain = f"localhost:{free_port()}"
    nowhere = {
        "refuse": f"127.0.0.1 {free_port()} {{",
        "have no address": f"gateway 8000 {{\nresolvers 127.0.0.1:{free_port()}\ndial_timeout 1s",
    }
    replace_in(
        caddyfile,
        ("{$DOMAIN}", domain),
        ("gateway 8000 {", nowhere[gateways]),
        ("lb_try_duration 5s", "lb_try_duration 0s"),
    )
    link = f"https://{domain}/join/{INVITATION}"

    async def follow_the_link():
        with suppress(OSError, aiohttp.ClientError):
            trust = ssl.create_default_context(cafile=authority)
            connector = aiohttp.TCPConnector(ssl=trust, local_addr=(VISITOR, 0))
            async with aiohttp.ClientSession(connector=connector) as http:
                return await http.get(link, headers={"Referer": link})

    # Debian's Caddy is too old for this file.
    with caddy_running(caddyfile, tmp_path, conda_forge.fetched("caddy", "caddy")) as authority:
        response = await eventually(follow_the_link)
        await eventually(lambda: "http.log.error" in (tmp_path / "caddy.log").read_text())

    log = (tmp_path / "caddy.log").read_text()
    assert (VISITOR in log, INVITATION in log) == (False, False)
    assert response.status in (502, 503)
    assert response.headers["Strict-Transport-Security"] == "max-age=31536000"


@contextmanager
def nats_with_composes_mounts(deploy, root):
    """It runs in a mount namespace of its own, where `root` stands for the container's root."""
    steps = []
    for target, source in mounts_of("nats-0").items():
        place = root / target.lstrip("/")
        place.parent.mkdir(parents=True, exist_ok=True)
        place.mkdir() if (deploy / source).is_dir() else place.touch()
        steps.append(["mount", "--bind", deploy / source, place])
    option, config = COMPOSE["services"]["nats-0"]["command"]
    program = provide(NATS)
    steps.append(["exec", program.path, option, root / config.lstrip("/")])
    script = " && ".join(shlex.join(map(str, step)) for step in steps)
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script]
    with subprocess.Popen(
        command, env=os.environ | program.environment | {"SERVER_NAME": "nats-0"}
    ) as process:
        try:
            yield process
        finally:
            process.kill()


async def test_a_reload_of_nats_reads_the_new_users_and_passwords(deploy, tmp_path):
    port = free_port()
    replace_in(
        deploy / "nats/nats.conf",
        ("/data", f'"{tmp_path / "store"}"'),
        ("http_port: 8222", ""),
        ("port: 4222", f"listen: 127.0.0.1:{port}"),
        ("port: 6222", f"listen: 127.0.0.1:{free_port()}"),
    )
    password = (deploy / "secrets/nats-bots").read_text()

    async def can_log_in(user, password):
        async def ignore(_error):
            pass

        client = nats.NATS()
        try:
            await client.connect(
                f"nats://{user}:{password}@127.0.0.1:{port}", allow_reconnect=False, error_cb=ignore
            )
        except (OSError, nats.errors.Error):
            return False
        await client.close()
        return True

    with nats_with_composes_mounts(deploy, tmp_path / "root") as server:
        await eventually(lambda: can_log_in("bots", password))
        [passwords] = (deploy / "secrets").rglob("passwords.conf")
        replace_in(passwords, (password, "changed"))
        replace_in(deploy / "nats/users.conf", ('"user": "bots"', '"user": "newcomer"'))

        server.send_signal(signal.SIGHUP)

        await eventually(lambda: can_log_in("newcomer", "changed"))
        assert not await can_log_in("bots", password)


def test_every_lobby_is_given_the_address_key_that_make_secrets_made(deploy):
    in_compose = COMPOSE["services"]["lobby"]["environment"]["KAHVEHANE_ADDRESS_KEY_FILE"]
    generated = yaml.safe_load((deploy / "kustomization.yaml").read_text())["secretGenerator"]
    [in_kubernetes] = [each["files"] for each in generated if each["name"] == "lobby"]
    patch = (deploy / "kubernetes/services/lobby/kustomization.yaml").read_text()

    assert len((deploy / mounts_of("lobby")[in_compose]).read_text()) == 64
    assert "secrets/address-key" in in_kubernetes
    assert "name: KAHVEHANE_ADDRESS_KEY_FILE, value: /run/secrets/kahvehane/address-key" in patch
