"""From release 1 to today, one replica at a time, while people play."""

import asyncio
import os
import random
from contextlib import AsyncExitStack

import pytest

from kahvehane import installed
from kahvehane.client import Client
from kahvehane.runtime.settings import variable
from kahvehane_cli.local_servers.folder import KEY_FILES, DataFolder
from kahvehane_cli.local_servers.nats import start_nats
from kahvehane_cli.local_servers.ports import free_port
from kahvehane_cli.local_servers.postgres import start_postgres
from kahvehane_cli.local_servers.supervisor import ChildProcess, Supervisor, ended
from tests.chaos import players
from tests.chaos.checker import violations
from tests.chaos.history import History
from tests.chaos.stored import what_is_stored
from tests.support.current_nats import current_nats, earlier_nats, folders_with
from tests.support.people import PASSWORD
from tests.support.release import Release
from tests.support.site import KAHVEHANE, Site, kahvehane
from tests.support.waiting import eventually

KINDS = [("tavla", 2, None), ("tavla", 2, None), ("tavla", 1, "easy"), ("okey", 4, None), ("okey", 3, None)]
SETTINGS = {
    "shared_port": "true",
    "address_key": "rolling",
    "bot_pace_seconds": 0,
    "reward_daily_matches": 10_000,
    "max_open_tables": 50,
}
RELEASED_SERVICES = ["bots", "clock", "dice", "gateway", "lobby", "notify", "okey", "projections", "tavla"]


class SiteOfReplicas(Site):
    """Its services are started one by one with `kahvehane serve`, as an orchestrator would."""

    async def start_servers(self):
        self._folder = await DataFolder.take(self.data)
        self.supervisor = Supervisor(self._folder)
        self._cluster = start_nats(self._folder, self.supervisor, "always")
        database_url = await start_postgres(self._folder, self.supervisor)
        self.addresses = {"nats_url": self._cluster.url_for(), "database_url": database_url, "metrics": {}}

    async def operate(self, program, *arguments):
        settings = {key: self.addresses[key] for key in ("nats_url", "database_url")}
        command = [*program, *arguments, "--data", self.data]
        status = await ended(
            self.supervisor.start(ChildProcess(arguments[0], command, environment(settings)))
        )
        assert status == 0, self.logs()[arguments[0]]

    async def serve(self, program, service, age):
        name, port = f"{service}-{age}", free_port()
        own = {"nats_url": self._cluster.url_for(service), "database_url": self.addresses["database_url"]}
        own |= {"port": self.port, "metrics_port": port}
        own |= {setting: self._folder.secret_file(file) for setting, file in KEY_FILES.values()}
        process = self.supervisor.start(
            ChildProcess(name, [*program, "serve", service], environment(SETTINGS | own))
        )
        self.addresses["metrics"][name] = f"http://127.0.0.1:{port}"
        await eventually(lambda: '"started"' in self.logs()[name], seconds=90)
        return process


def environment(settings):
    return os.environ | {variable(key): str(value) for key, value in settings.items()}


async def roll(site, old, history):
    """In the order of docs/operations.md."""
    referees = installed.game_names()
    await site.operate([KAHVEHANE], "provision")
    for service in set(installed.service_names()) - set(old):
        await site.serve([KAHVEHANE], service, "new")
    for service in sorted(old, key=lambda name: (name in referees, name == "gateway")):
        await site.serve([KAHVEHANE], service, "new")
        if service in referees:
            await old_referee_meets_a_new_table(site, service)
        old[service].terminate()
        assert await ended(old[service]) == 0
    opened = len(history.tables)
    await eventually(lambda: len(history.tables) > opened, seconds=90)


async def old_referee_meets_a_new_table(site, game):
    await eventually(lambda: "NewerFormat" in site.logs()[f"{game}-old"], seconds=120)


@pytest.mark.timeout(400)
async def test_no_move_is_lost_and_no_player_sees_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(players, "THINK_SECONDS", 0.1)
    monkeypatch.setenv("KAHVEHANE_SERVER_PATH", folders_with(earlier_nats()))  # as release 1 shipped
    release, site = Release(tmp_path / "release"), SiteOfReplicas(tmp_path / "data")
    history, over, chance = History(), asyncio.Event(), random.Random(1)
    async with AsyncExitStack() as stack:
        await site.start_servers()
        stack.push_async_callback(lambda: site.supervisor.stop(first=list(site.addresses["metrics"])))
        await site.operate(release.kahvehane, "provision")
        services = RELEASED_SERVICES
        started = await asyncio.gather(*(site.serve(release.kahvehane, each, "old") for each in services))
        await eventually(site.is_ready)
        people = [await stack.enter_async_context(Client(site.url)) for _ in range(4)]
        for n, each in enumerate(people):
            await each.register(f"Player {n}", PASSWORD)
        parties = [
            players.Party(kind, chance.sample(people, kind[1]), history, chance, over) for kind in KINDS
        ]
        playing = asyncio.gather(*(party.play_on() for party in parties))
        stack.callback(playing.cancel)
        for party in parties:
            await party.seated.wait()

        await roll(site, dict(zip(services, started, strict=True)), history)
        over.set()
        await playing

        logs, results, counted = await what_is_stored(site)
        assert (history.errors, list(violations(history, logs, results, counted))) == ([], [])
        assert {commits[0].format for commits in logs.values()} == {1, 2}
        await site.operate([KAHVEHANE], "audit")


async def test_on_a_current_nats_streams_are_not_made_again_under_a_running_referee(tmp_path, monkeypatch):
    monkeypatch.setenv("KAHVEHANE_SERVER_PATH", folders_with(current_nats()))
    release, site = Release(tmp_path / "release"), SiteOfReplicas(tmp_path / "data")
    await site.start_servers()
    try:
        await site.operate(release.kahvehane, "provision")
        referee = await site.serve(release.kahvehane, "tavla", "old")
        servers = environment({key: site.addresses[key] for key in ("nats_url", "database_url")})

        refused = await asyncio.to_thread(kahvehane, "provision", "--data", site.data, env=servers, text=True)

        assert (refused.returncode, "stop the referees" in refused.stderr) == (1, True)
        referee.terminate()
        await ended(referee)
        await site.operate([KAHVEHANE], "provision")
    finally:
        await site.supervisor.stop(first=list(site.addresses["metrics"]))
