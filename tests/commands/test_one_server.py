"""The files for one server: a site that runs by their settings behind Caddy, and its operator's commands."""

import asyncio
import json
import os
import re
import signal
import ssl
import subprocess
from contextlib import suppress

import aiohttp
import pytest

from kahvehane.contracts.timelines import SocketEvent, SocketReport
from kahvehane.log.playtime import PlayTime
from kahvehane.table.ids import TableId
from kahvehane_lobby.timelines.feature import SocketEvents
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_tavla.rules import ResignMatch
from tests.support.caddy import caddy_running
from tests.support.moderation import appointed
from tests.support.people import page
from tests.support.playing import Wire, a_play, by_turn, match_between, play_turn, wire
from tests.support.s3 import KEYS
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

NOTICE = 'Çay 5$ "taze" `sıcak` \\o/'


def settings_in(folder):
    """As the shell reads them, which `kahvehane-admin` does."""
    script = 'set -a; . "$0"; env -0'
    said = subprocess.run(
        ["sh", "-c", script, folder / "settings.env"], capture_output=True, env={}, text=True
    )
    pairs = (each.split("=", 1) for each in said.stdout.split("\0") if each.startswith("KAHVEHANE_"))
    return {name.removeprefix("KAHVEHANE_").lower(): value for name, value in pairs}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("server")
    domain = f"localhost:{free_port()}"
    written = kahvehane(
        "server-files", domain, "--port", free_port(), "--set", f"site_notice={NOTICE}", cwd=home
    )
    assert written.returncode == 0, written.stderr
    settings = settings_in(home / "server")
    running = Site(home / "data", separate=True, **settings)
    with running, caddy_running(home / "server/Caddyfile", home) as running.authority:
        running.files = home / "server"
        running.public_url = settings["public_url"]
        yield running


async def over_tls(site):
    async def trusting():
        with suppress(OSError, aiohttp.ClientError):
            trust = ssl.create_default_context(cafile=site.authority)
            async with aiohttp.ClientSession() as http, http.get(f"{site.public_url}/readyz", ssl=trust):
                return trust

    return aiohttp.ClientSession(
        site.public_url, connector=aiohttp.TCPConnector(ssl=await eventually(trusting))
    )


async def doctor(site, **environment):
    done = await asyncio.to_thread(
        kahvehane, "doctor", "--json", "--data", site.data, env=os.environ | environment
    )
    found = {each["check"]: each for each in map(json.loads, done.stdout.splitlines())}
    assert done.returncode == any(each["advice"] for each in found.values()), done.stderr
    return found


def test_systemd_accepts_the_units_and_finds_them_well_hardened(site):
    units = sorted(site.files.glob("kahvehane*.*"))

    verified = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)

    assert (len(units), verified.returncode) == (3, 0)
    assert "kahvehane" not in verified.stdout + verified.stderr
    for unit in site.files.glob("*.service"):
        rated = subprocess.run(
            ["systemd-analyze", "security", "--offline=true", "--threshold=25", unit], capture_output=True
        )
        assert rated.returncode == 0, rated.stdout
    for script in ("install.sh", "kahvehane-admin"):
        subprocess.run(["sh", "-n", site.files / script], check=True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["a b"],
        ["example.org{"],
        ["a..b"],
        ["example.org", "--set", "logo_file=none.png"],
        ["example.org", "--set", "host=0.0.0.0"],
        ["example.org", "--set", "no_such=1"],
        ["example.org", "--set", "backup_url=ftp://example.org/copies"],
        ["example.org", "--set", "backup_url=/mnt/copies", "--set", "backup_key_file=none"],
        ["example.org", "--set", "site_name=a\nb"],
    ],
)
def test_a_bad_domain_or_setting_gets_one_line_and_writes_nothing(tmp_path, arguments):
    done = kahvehane("server-files", *arguments, cwd=tmp_path, text=True)

    assert (bool(done.returncode), done.stderr.count("\n"), list(tmp_path.iterdir())) == (True, 1, [])


def test_the_sites_own_documents_are_installed_where_the_service_can_read_them(tmp_path):
    for name in ("kosullar.md", "kosullar.en.md"):
        (tmp_path / name).write_text(name)

    kahvehane("server-files", "https://Example.org/", "--set", "terms_file=kosullar.md", cwd=tmp_path)

    settings = settings_in(tmp_path / "server")
    assert (settings["terms_file"], settings["public_url"]) == (
        "/etc/kahvehane/terms.md",
        "https://example.org",
    )
    assert (tmp_path / "server/terms.en.md").read_text() == "kosullar.en.md"
    assert "install -m 644 terms.en.md /etc/kahvehane/" in (tmp_path / "server/install.sh").read_text()


def test_outside_copies_get_a_key_that_is_private_and_that_writing_the_files_again_keeps(tmp_path):
    arguments = ["server-files", "example.org", "--set", "backup_url=s3://club/copies"]
    keys = []
    for _ in range(2):
        done = kahvehane(*arguments, cwd=tmp_path, text=True, env=os.environ | KEYS)
        keys.append((tmp_path / "server/backup-key").read_text())

    assert "save the key in server/backup-key off this machine" in done.stdout
    assert (len(keys[0]), keys[1]) == (65, keys[0])
    assert (tmp_path / "server/backup-key").stat().st_mode & 0o777 == 0o600
    assert {
        "backup_url": "s3://club/copies",
        "backup_key_file": "/etc/kahvehane/backup-key",
        "backup_aws_secret_access_key": KEYS["AWS_SECRET_ACCESS_KEY"],
    }.items() <= settings_in(tmp_path / "server").items()
    subprocess.run(["sh", "-n", tmp_path / "server/install.sh"], check=True)


def test_a_key_of_the_store_cannot_add_a_line_to_the_settings(tmp_path):
    arguments = ["server-files", "example.org", "--set", "backup_url=s3://club/copies"]
    two_lines = {"AWS_SECRET_ACCESS_KEY": "secret\nKAHVEHANE_HOST=0.0.0.0"}

    done = kahvehane(*arguments, cwd=tmp_path, text=True, env=os.environ | KEYS | two_lines)

    assert "must be on one line" in done.stderr
    assert not (tmp_path / "server").exists()


async def test_a_player_comes_through_caddy_with_a_secure_cookie_and_their_own_address(site):
    async with await over_tls(site) as http:
        forged = {"X-Forwarded-For": "203.0.113.9", "Origin": site.public_url}
        entered = await http.post("/api/guests", json={"name": "Ayşe"}, headers=forged)
        table = await (
            await http.post("/api/tables", json={"id": "a", "game": "tavla", "against": "easy"})
        ).json()
        async with http.ws_connect(
            f"/api/tables/{table['table']['id']}/socket", origin=site.public_url
        ) as socket:
            assert (await Wire(socket).order({"type": "contribute", "contribution": "0" * 64}))[
                "type"
            ] == "accepted"
        front = await http.get("/")

        assert entered.cookies["kahvehane_session"]["secure"]
        assert "max-age" in front.headers["Strict-Transport-Security"]
        assert NOTICE.replace('"', "&#34;") in await front.text()
    async with site.schema("lobby") as lobby:
        assert (
            await lobby.rows("TABLE addresses") == []
        )  # the address was this machine's, and not the forged one


async def test_the_nightly_backup_is_restored_keeps_the_newest_and_satisfies_the_doctor(site, tmp_path):
    await (await over_tls(site)).close()
    before = await doctor(site)
    assert "nightly-backup" in before["backup"]["advice"]
    assert "browsers will refuse it" in before["certificate"]["found"]
    old = [tmp_path / f"kahvehane-2026-01-0{day}-043000.zip" for day in (1, 2, 3)]
    for file in (*old, tmp_path / "mine.zip"):
        file.touch()
    unit = (site.files / "kahvehane-backup.service").read_text()
    command = re.search(r'ExecStart="[^"]*" (.*)', unit)[1].replace("--keep 14", "--keep 2")
    command = command.replace("/var/backups/kahvehane", str(tmp_path)).replace(
        "/var/lib/kahvehane/data", str(site.data)
    )

    done = await asyncio.to_thread(kahvehane, *command.split(), text=True)

    assert "restored it to check it. Deleted 2 older" in done.stdout, done.stderr
    kept, newest, mine = sorted(tmp_path.glob("[!.]*"))
    assert (kept, mine.name, newest.stat().st_size > 0) == (old[2], "mine.zip", True)
    after = await doctor(site, SSL_CERT_FILE=str(site.authority))
    assert set(after) == {
        "services",
        "disk",
        "certificate",
        "keys",
        "backup",
        "offsite",
        "consumers",
        "archive",
        "history",
        "parts",
        "clock",
        "versions",
    }
    problems = {name for name, each in after.items() if each["advice"]}
    assert problems - {"disk", "clock"} == {"offsite"}  # those two are the machine's
    assert after["offsite"]["found"] == "no copy is sent off this machine"


async def test_a_backup_that_cannot_be_restored_deletes_no_other(site, tmp_path):
    (old := tmp_path / "kahvehane-2026-01-01-043000.zip").touch()
    (tmp_path / "restored").touch()  # in the way of the restore

    done = await asyncio.to_thread(
        kahvehane, "nightly-backup", tmp_path, "--keep", 1, "--data", site.data, text=True
    )

    assert (done.returncode, sorted(tmp_path.glob("*.zip"))) == (1, [old, tmp_path / "unchecked.zip"])
    assert "could not be restored" in done.stderr


async def test_the_doctor_names_a_dead_service_a_lost_key_and_the_stopped_clocks(site, players):
    keys = site.data / "secrets/dice-keys"
    whole = keys.read_text()
    async with match_between(*players):
        await eventually(lambda: site.caught_up("projections"))
        keys.write_text("ab" * 32)
        try:
            with site.without("tavla"):
                await eventually(lambda: _is_unready(site))
                found = await doctor(site)
        finally:
            keys.write_text(whole)

    assert found["services"]["found"] == "no answer from tavla"
    assert "need the dice key" in found["keys"]["found"]
    assert found["clock"]["found"] == "the players' clocks are stopped"
    await eventually(site.is_ready)


async def _is_unready(site):
    return not await site.is_ready()


async def test_a_frozen_referee_is_an_outage_of_the_turn_that_it_froze_in(site, players, seats):
    await play_turn(seats)
    mover, _ = by_turn(seats)
    table = mover.table.id
    turn = mover.table.turn.number
    before = mover.table.turn.stopped
    referee = site.pids()["tavla"]

    async with site.bus() as bus:
        playtime = await PlayTime.follow(bus)
        os.kill(referee, signal.SIGSTOP)
        try:
            # It waits in the referee's socket, before any later beat.
            moving = asyncio.create_task(play_turn(seats))
            # By the stored beat, which is all that the referee has to go by. A gateway counts on from it.
            clock = TableId.parse(table).clock
            await eventually(lambda: playtime.beat.moment(clock).stopped >= before + 1000)
        finally:
            os.kill(referee, signal.SIGCONT)
    await moving
    await mover.send(ResignMatch())

    charged = (await site.events(table, "time_charged"))[turn - 1]
    assert charged["stopped"] >= 1000

    async def inspected():
        done = await asyncio.to_thread(kahvehane, "inspect", table, "--json", "--data", site.data)
        timeline = json.loads(done.stdout)
        return sum(each["kind"] == "connected" for each in timeline["entries"]) >= 2 and timeline

    timeline = await eventually(inspected)
    assert {"kind": "outage", "turn": turn, "stopped_ms": charged["stopped"]}.items() <= next(
        each for each in timeline["entries"] if each["kind"] == "outage" and each.get("turn") == turn
    ).items()
    assert timeline["stopped_ms"] >= charged["stopped"]


async def test_inspect_answers_a_complaint_about_a_loss_on_time(site, players, member):
    moderator = await appointed(site, await member())
    async with match_between(*players) as seats:
        mover, _ = by_turn(seats)
        table = mover.table.id
        late = a_play(mover)
    loser = players[mover.seat]
    async with wire(site, table, loser) as socket:
        await site.let_pass(200)
        await socket.next("commit")
        assert (await socket.order(late))["code"] == "table_ended"
        socket.socket._response.connection.transport.abort()

    async def timeline():
        found = await moderator.request("GET", f"/api/moderation/tables/{table}")
        own = [
            each["kind"]
            for each in found["entries"]
            if each.get("seat") == mover.seat and "version" not in each
        ]
        return sorted(own) == ["closed", "connected", "connected", "lost", "refused"] and found

    [timeout] = (await eventually(timeline))["timeouts"]
    assert (timeout["seat"], timeout["allowed_ms"], timeout["late_by_ms"] >= 0) == (mover.seat, 180_000, True)
    done = await asyncio.to_thread(
        kahvehane, "inspect", f"{site.url}/t/{table}", "--data", site.data, text=True
    )
    summary = "\n".join(done.stdout.splitlines()[-10:])
    for words in (
        f"(seat {mover.seat}) ran out of time in turn 1",
        "allowed 180.0 s",
        "were connected for",
        "too late",
    ):
        assert words in summary
    assert "süresi doldu" in await page(site, f"/moderation/tables/{table}", moderator)


async def test_the_sockets_of_a_killed_gateway_are_shown_as_cut_off_by_the_site(site, players, seats):
    table = seats[0].table.id

    async with site.schema("lobby") as lobby:
        noted = SocketEvent(table, players[0].id, "its socket", at=1000, kind="connected")
        await SocketEvents(lobby).note(SocketReport("killed", [noted]))
        await lobby.rows("UPDATE gateways SET seen_at = to_timestamp(5) WHERE id = 'killed'")
        events = await SocketEvents(lobby).at_table(table)

    own = [(each.at, each.kind) for each in events if each.socket == "its socket"]
    assert own == [(1000, "connected"), (5000, "gateway_stopped")]
