import asyncio
import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from kahvehane.client import Client
from kahvehane.config import installed
from kahvehane_ops.local_servers.folder import DataFolder
from kahvehane_ops.local_servers.nats import start_nats
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.local_servers.postgres import start_postgres
from kahvehane_ops.local_servers.supervisor import ChildProcess, Supervisor
from tests.support.playing import match_between, play_out, play_turn
from tests.support.site import Site, is_alive, kahvehane
from tests.support.waiting import eventually


def the_one_line(done):
    [line] = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout) == (1, b"")
    return line


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill -9"])
async def test_everything_stops_with_up_and_a_second_start_has_every_table_as_it_was(tmp_path, how):
    with Site(tmp_path / "çay ocağı") as site:
        async with Client(site.url) as host, Client(site.url) as guest:
            await host.enter("Ayşe")
            await guest.enter("Mehmet")
            async with match_between(host, guest, length=1) as seats:
                await play_turn(seats)
                before, pids = await host.view(seats[0].table.id), site.pids()
                assert pids.keys() == {"nats", "postgres", *installed.service_names()}

                await asyncio.to_thread(site.stop, how)
                assert site.process.returncode == (0 if how == signal.SIGINT else -how)
                await eventually(lambda: not any(map(is_alive, pids.values())))
                await asyncio.to_thread(site.start)

                assert await host.view(seats[0].table.id) == before
                await play_out(seats)


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = the_one_line(kahvehane("up", "--port", port, "--data", tmp_path))

    assert f"port {port}: address already in use" in line


def test_a_data_folder_in_use_gets_one_line(site):
    assert f"{site.data} is in use" in the_one_line(
        kahvehane("up", "--port", free_port(), "--data", site.data)
    )


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("colour=red", "no setting 'colour'"),
        ("tavla_turn_seconds=soon", "tavla_turn_seconds cannot be 'soon'"),
        ("public_url=example.org", "public_url cannot be"),
        ("port", "KEY=VALUE"),
        ("dice_key_file=/nowhere", "cannot read the dice key file"),
    ],
)
def test_a_bad_setting_gets_one_line(tmp_path, setting, cause):
    assert cause in the_one_line(kahvehane("up", "--port", free_port(), "--data", tmp_path, "--set", setting))


async def test_a_child_that_keeps_failing_is_named_however_slowly_it_starts(tmp_path, monkeypatch):
    monkeypatch.setattr("kahvehane_ops.local_servers.supervisor._STEADY_AFTER", 0)
    supervisor = Supervisor(await DataFolder.take(tmp_path))
    try:
        supervisor.supervise(ChildProcess("broken", ["false"], os.environ))

        assert await supervisor.failing == "broken"
    finally:
        await supervisor.stop(first=())


async def test_given_servers_are_used_in_place_of_private_ones(tmp_path):
    folder = await DataFolder.take(tmp_path / "servers")
    servers = Supervisor(folder)
    try:
        given = {
            "nats_url": start_nats(folder, servers, "always").url_for(),
            "database_url": await start_postgres(folder, servers),
        }
        with Site(tmp_path / "data", **given) as site:
            async with Client(site.url) as host:
                await host.enter("Ayşe")
                assert len(await site.history(await host.host("tavla"))) == 1
            assert site.pids().keys() == set(installed.service_names())
    finally:
        await servers.stop(first=[])


def test_secrets_are_for_their_owner_alone(site):
    files = [*(site.data / "secrets").iterdir(), site.data / "run/instance.json"]

    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}


def test_serve_says_what_it_lacks():
    bare = {name: value for name, value in os.environ.items() if not name.startswith("KAHVEHANE_")}

    assert "KAHVEHANE_NATS_URL is not set" in the_one_line(kahvehane("serve", "dice", env=bare))


def test_serving_one_service_imports_no_other():
    code = "import sys, kahvehane_cli.commands.serve as m; m.installed.service('dice'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()

    assert {name for name in modules if name.startswith("kahvehane_") and "." not in name} == {
        "kahvehane_cli",
        "kahvehane_dice",
        "kahvehane_ops",
    }


@pytest.mark.parametrize("game", installed.game_names())
def test_load_plays_whole_games_and_saves_their_records(site, tmp_path, game):
    command = [
        "load",
        "--url",
        site.url,
        f"--game={game}",
        "--tables=4",
        "--think-ms=0",
        "--records",
        tmp_path,
    ]

    for seconds in (3, 10, 40):  # on a busy machine, a short run may finish no game
        report = json.loads(kahvehane(*command, f"--seconds={seconds}").stdout)
        if report["games_finished"] or report["errors"] or report["stalled_tables"]:
            break

    assert list(report) == [
        "turns",
        "turns_per_s",
        "p50_ms",
        "p99_ms",
        "games_finished",
        "stalled_tables",
        "errors",
    ]
    assert (report["errors"], report["stalled_tables"]) == (0, 0)
    assert len(list(tmp_path.iterdir())) == report["games_finished"] > 0
    assert all(json.loads(file.read_bytes())["fairness"]["table"] == file.stem for file in tmp_path.iterdir())


def test_load_says_when_nobody_is_there():
    assert "is not answering" in the_one_line(kahvehane("load", "--url", f"http://127.0.0.1:{free_port()}"))
