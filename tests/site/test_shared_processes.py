"""Services that share a process: each keeps its own permissions, log, metrics and life."""

import asyncio
import json
import os
import signal
from contextlib import asynccontextmanager
from itertools import product

import psutil
import pytest

from kahvehane.client import Client
from kahvehane.config import installed
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.local_transport import LocalTransport
from kahvehane_ops.local_servers.nats_users import is_allowed
from tests.support.playing import a_play, play_turn
from tests.support.site import Site, kahvehane
from tests.support.waiting import eventually

PLAY = {"gateway", "dice", "okey", "tavla"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("shared") / "data") as site:
        yield site


def workers_of(site):
    children = psutil.Process(site.pids()["bots"]).children()
    return [each for each in children if "spawn_main" in " ".join(each.cmdline())]


@asynccontextmanager
async def bus_of(site, service, transport=None):
    """With the login that the running service has."""
    environment = psutil.Process(site.pids()[service]).environ()
    url = environment[f"KAHVEHANE_{service.upper()}_NATS_URL"]
    bus = await Bus.connect(url, service, quiet=True, local=transport)
    try:
        yield bus
    finally:
        await bus.close()


async def echo_on(bus, subject):
    await bus.serve(subject, lambda asked: asyncio.create_task(bus.reply(asked.reply, asked.data)))
    await bus.connection.flush()


async def test_up_runs_two_processes_and_starts_an_engine_only_for_a_game(site, guest):
    pids = site.pids()
    others = set(installed.service_names()) - PLAY
    assert len({pids[each] for each in PLAY}) == len({pids[each] for each in others}) == 1
    assert pids["gateway"] != pids["lobby"]
    assert workers_of(site) == []

    player = await guest()
    async with player.connect(await player.host("tavla", against="hard"), installed.game("tavla")) as seat:
        await seat.my_turn()
        await seat.send(a_play(seat))
        await seat.my_turn()

    assert workers_of(site)


async def test_a_move_reaches_its_referee_and_the_dice_without_nats(site, seats):
    await play_turn(seats)
    async with site.bus() as bus:
        overheard = []
        for subject in ("referee.tavla.command.*", "referee.tavla.command", "dice.draw", "live.*.*.tavla.>"):
            await bus.connection.listen(subject, overheard.append)
        await bus.connection.flush()

        async def is_a_turn_local():
            """On a busy machine a slow call is repeated, through NATS."""
            overheard.clear()
            await play_turn(seats)
            await bus.connection.flush()
            return {each.subject.partition(".")[0] for each in overheard} == {"live"}

        await eventually(is_a_turn_local)


async def test_logs_and_metrics_say_which_service_they_are_of(site, seats):
    await play_turn(seats)

    assert {line["service"] for line in site.log_lines("play") if line["event"] == "started"} == PLAY
    assert {line["service"] for line in site.log_lines("play") if line["event"] == "table opened"} == {
        "tavla"
    }
    for metric, owner in (("kahvehane_turns_total", "tavla"), ("kahvehane_sockets", "gateway")):
        assert {each for each in PLAY if await site.metric(each, metric)} == {owner}
    assert all([await site.metric(each, "process_cpu_seconds_total") for each in PLAY])


async def test_a_call_inside_a_process_is_allowed_just_where_nats_allows_it(site):
    subjects = [
        "lobby.players",
        "lobby.operators_act",
        "dice.draw",
        "dice.draw.more",
        "referee.tavla.command.abc",
    ]
    async with site.bus() as admin:
        heard = []
        await admin.connection.listen("*.>", heard.append)
        await admin.connection.flush()
        for service in installed.service_names():
            async with bus_of(site, service) as bus:
                for subject in subjects:
                    await bus.publish(subject, b"from " + service.encode())
                await bus.connection.flush()
        await admin.connection.flush()

    passed = {(each.data[5:].decode(), each.subject) for each in heard if each.data.startswith(b"from ")}
    cases = product(installed.service_names(), subjects)
    assert passed == {
        (service, subject) for service, subject in cases if is_allowed(service, "publish", subject)
    }
    assert ("tavla", "dice.draw") in passed


async def test_a_service_cannot_ask_its_neighbour_what_nats_would_refuse(site):
    transport = LocalTransport(is_allowed)
    async with (
        bus_of(site, "bots", transport) as bots,
        bus_of(site, "tavla", transport) as tavla,
        bus_of(site, "gateway", transport) as gateway,
    ):
        await echo_on(bots, "bots.echo")
        for bus in (tavla, gateway):
            await bus.request("$JS.API.STREAM.NAMES", b"{}", max_wait=30)

        assert await gateway.request("bots.echo", b"6-6") == b"6-6"
        with pytest.raises(Unavailable):
            await tavla.request("bots.echo", b"6-6", max_wait=0.5)


async def test_a_call_does_not_overtake_a_subscription_that_was_made_before_it(site):
    transport = LocalTransport(is_allowed)
    async with bus_of(site, "bots", transport) as bots, bus_of(site, "gateway", transport) as gateway:
        await echo_on(bots, "bots.echo")
        await gateway.request("bots.echo", b"first", max_wait=30)

        async def goes_through_nats():
            before = gateway.connection.stats["out_msgs"]
            await gateway.request("bots.echo", b"next", max_wait=30)
            return gateway.connection.stats["out_msgs"] > before

        assert not await goes_through_nats()
        await gateway.connection.listen("live.playtime", lambda _: None)
        assert await goes_through_nats()
        assert not await goes_through_nats()


async def test_a_service_that_fails_is_started_again_and_its_neighbours_go_on(site, players):
    file = site.data / "run/nats.conf"
    allowed = file.read_text()
    without_notify = json.loads(allowed)
    users = without_notify["authorization"]["users"]
    users[:] = [each for each in users if each["user"] != "notify"]
    pids = site.pids()
    try:
        file.write_text(json.dumps(without_notify))
        os.kill(pids["nats"], signal.SIGHUP)
        await eventually(site.restarted)
        assert await players[0].host("tavla")
    finally:
        file.write_text(allowed)
        os.kill(pids["nats"], signal.SIGHUP)

    async with Client(site.url, players[0].token) as returning:
        assert await returning.request("GET", "/api/me/inbox")
    assert (site.pids(), set(site.restarted())) == (pids, {"notify"})


@pytest.mark.parametrize("service", ["tavla", "lobby"])
async def test_play_goes_on_after_either_process_is_killed(site, seats, service):
    await play_turn(seats)
    killed = site.pids()[service]

    os.kill(killed, signal.SIGKILL)
    await play_turn(seats)

    await eventually(lambda: site.pids()[service] != killed)
    await eventually(site.is_ready)
    assert len(await site.events(seats[0].table.id, "played")) == 2


def test_services_that_would_share_a_metrics_port_are_told_what_to_set():
    done = kahvehane("serve", "dice", "tavla", env=os.environ | {"KAHVEHANE_METRICS_PORT": "9100"}, text=True)

    assert (done.returncode, "set KAHVEHANE_TAVLA_METRICS_PORT" in done.stderr) == (1, True)
