"""Each service's own NATS user, on a private server that this module starts."""

import asyncio
from functools import partial

import nats
import pytest

from kahvehane.config import installed
from kahvehane.log import tables
from kahvehane.log.provision import provide_streams
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.table.ids import TableId
from kahvehane_ops.local_servers.folder import DataFolder
from kahvehane_ops.local_servers.nats import start_nats
from kahvehane_ops.local_servers.supervisor import Supervisor
from tests.support.offline_table import OfflineTable
from tests.support.waiting import eventually

SERVICES = set(installed.service_names())
TAVLA_TABLE = "table.0.tavla.live.x"


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory):
    folder = await DataFolder.take(tmp_path_factory.mktemp("privileges"))
    supervisor = Supervisor(folder)
    yield start_nats(folder, supervisor, "always")
    await supervisor.stop(first=())


@pytest.fixture(scope="module")
async def who_may(cluster):
    refused = set()

    async def as_user(name):
        async def note(error):
            if "permissions violation" in str(error):
                refused.add(name)

        return await nats.connect(
            cluster.url_for(name), error_cb=note, reconnect_time_wait=0.05, max_reconnect_attempts=-1
        )

    async def allowed(verb, subject):
        refused.clear()
        for connection in connections:
            await (connection.publish(subject) if verb == "publish" else connection.subscribe(subject))
            await connection.flush()
            await connection.flush()  # the first can overtake what it should follow
        return SERVICES - refused

    connections = await asyncio.gather(*map(as_user, SERVICES))
    yield allowed
    await asyncio.gather(*(each.close() for each in connections))


@pytest.mark.parametrize(
    ("verb", "subject", "services"),
    [
        ("publish", TAVLA_TABLE, {"tavla"}),
        ("publish", "table.1.okey.live.x", {"okey"}),
        ("publish", "delta.0.tavla.live.x", {"tavla"}),
        ("subscribe", "live.delta.0.okey.live.x", {"gateway"}),
        ("publish", f"live.{TAVLA_TABLE}", set()),
        ("publish", "result.x", {"projections"}),
        ("publish", "playtime", {"clock"}),
        *[
            ("publish", f"$JS.API.STREAM.{verb}.TABLES_0", set())
            for verb in ("CREATE", "UPDATE", "DELETE", "PURGE", "MSG.DELETE", "SNAPSHOT")
        ],
        ("publish", "$JS.API.STREAM.MSG.GET.TABLES_0", {"tavla", "okey", "dice", "notify", "projections"}),
        ("publish", "$JS.API.CONSUMER.CREATE.TABLES_0", {"projections"}),
        ("publish", "$JS.API.CONSUMER.MSG.NEXT.TABLES_0.clock", {"clock"}),
        ("publish", "$JS.API.CONSUMER.DELETE.TABLES_0.clock", set()),
        ("subscribe", TAVLA_TABLE, set()),
        ("subscribe", f"live.{TAVLA_TABLE}", {"gateway"}),
        ("publish", "dice.draw", {"tavla", "tournaments", "okey"}),
        ("subscribe", "dice.draw", {"dice"}),
        ("publish", "referee.okey.view", {"gateway", "lobby"}),
        ("publish", "referee.okey.bot_command", {"bots"}),
        ("publish", "lobby.operators_act", set()),
        ("publish", "lobby.a_call_that_nobody_declared", set()),
        ("publish", "lobby.registered_at", {"projections"}),
        ("publish", "notify.forget", {"lobby"}),
        ("publish", "bots.forget", {"lobby"}),
        ("publish", "bots.tavla_analyse", {"gateway"}),
        ("publish", "dice.reveal_tournament", {"tournaments"}),
        ("publish", "catch_up.projections", set()),
        ("subscribe", "_INBOX.tavla.>", {"tavla"}),
        ("subscribe", "_INBOX.>", set()),
        ("subscribe", ">", set()),
    ],
)
async def test_only_these_services_may(who_may, verb, subject, services):
    assert await who_may(verb, subject) == services


async def stalls(log, shards):
    return await log.stalled_shards() == shards


async def test_an_append_that_goes_unanswered_fails_the_probe_of_its_shard_until_one_is_stored(
    cluster, monkeypatch
):
    """A forbidden write meets silence, as one to a full disk does on newer servers."""
    monkeypatch.setattr(tables, "_UNHEALTHY_AFTER_A_FAILURE_FOR", 3600)
    admin, okey = [await Bus.connect(cluster.url_for(name), name) for name in ("admin", "okey")]
    await provide_streams(admin, shards=2)
    log, commit = tables.TableLog(okey), OfflineTable().commits[0]
    await eventually(partial(stalls, log, []))

    with pytest.raises(Unavailable, match="did not answer"):
        await log.append(TableId.new(0, "tavla", "live", bytes(12)), commit, after=0)

    await eventually(partial(stalls, log, [0]))
    await log.append(TableId.new(0, "okey", "live", bytes(12)), commit, after=0)
    await eventually(partial(stalls, log, []))
    await asyncio.gather(admin.connection.close(), okey.connection.close())
