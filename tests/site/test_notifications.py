import random

import pytest
from py_vapid import Vapid

from kahvehane.config.settings import Settings
from kahvehane.log.commit import milestones
from kahvehane.log.consumer import Delivery
from kahvehane_notify.notice_writer import NoticeWriter
from kahvehane_notify.push_sender import seconds_until
from kahvehane_notify.subscriptions import is_known
from tests.support.people import by_post, page, told, until_told, visit
from tests.support.pure_table import refused
from tests.support.push import push_service
from tests.support.waiting import eventually


async def test_your_turn_arrives_and_clears_itself_and_only_its_owner_sees_it(site, players, guest):
    table, mover, other = await by_post(*players)
    await until_told(mover, "turn")
    await until_told(other)
    stranger = await guest()
    await stranger.request("POST", "/api/me/inbox/read", {"table": table})
    assert table not in await page(site, f"/inbox?player={mover.id}", stranger)
    assert ((await mover.inbox()).unread, (await stranger.inbox()).notices) == (1, [])

    await visit(mover, table, move=True)

    await until_told(other, "turn")
    assert await told(mover) == []
    await other.request("POST", "/api/me/inbox/read", {})
    assert ((await other.inbox()).unread, await told(other)) == (0, ["turn"])


async def test_a_host_who_has_yet_to_contribute_is_called_to_the_table(players):
    table = await players[0].host("tavla", {"clock": "1d"})

    await players[1].join(table)

    await until_told(players[0], "turn")
    assert "-correspondence-" in table


async def test_neither_order_nor_repeats_change_an_inbox(site, players):
    table, mover, other = await by_post(*players)
    await visit(mover, table, move=True)
    deliveries = [Delivery(each, milestones(each)) for each in await site.history(table)]

    for seed in range(4):
        async with site.bus() as bus, site.fresh_schema("notify") as store:
            for delivery in random.Random(seed).sample(deliveries * 2, 2 * len(deliveries)):
                await NoticeWriter(store, bus).follow([delivery])

            assert await store.rows("SELECT player, kind, turn FROM notices") == [(other.id, "turn", 2)]


@pytest.mark.parametrize("throttled", [429, 406])
async def test_a_push_is_encrypted_signed_and_sent_again_when_the_service_asks(member, throttled):
    host, rival = await member("<i>Ali</i>"), await member()
    async with push_service((throttled, {"Retry-After": "1"})) as service:
        await rival.request("PUT", "/api/me/push", service.subscription())

        table = await host.host("tavla", challenge=rival.name)

        await eventually(lambda: len(service.received) == 2)
    first, second = service.received
    assert (
        first["message"]
        == second["message"]
        == {"kind": "challenge", "table": table, "verdict": None, "names": [host.name]}
    )
    assert Vapid.verify(second["headers"]["Authorization"])
    assert second["headers"]["Authorization"].endswith((await rival.request("GET", "/api/push-key"))["key"])
    assert second["headers"]["TTL"] == "86400"


async def test_a_subscription_that_is_gone_is_dropped_and_a_redirect_is_not_followed(site, members):
    host, rival = members
    before = await site.metric("notify", "kahvehane_pushes_total")
    async with (
        push_service((404, {})) as lost,
        push_service((410, {})) as gone,
        push_service((307, {"Location": "/elsewhere"})) as moved,
    ):
        for service in (lost, gone, moved):
            await rival.request("PUT", "/api/me/push", service.subscription())

        await host.host("tavla", challenge=rival.name)

        await eventually(lambda: site.metric_above("notify", "kahvehane_pushes_total", before + 2))
    async with site.schema("notify") as store:

        async def settled():
            return not await store.rows(
                "SELECT 1 FROM pushes JOIN subscriptions USING (endpoint) WHERE player = %s", rival.id
            )

        await eventually(settled)
    assert (await rival.request("GET", "/api/me/data"))["push_subscriptions"] == [
        {"endpoint": moved.endpoint}
    ]
    assert [each["path"] for each in moved.received] == ["/device"]


async def test_a_subscription_needs_a_known_service_and_keys_that_work(players):
    async with push_service() as service:
        good = service.subscription()
        with refused("unknown_push_service"):
            await players[0].request(
                "PUT", "/api/me/push", good | {"endpoint": good["endpoint"].replace("http:", "https:")}
            )
        for key in ("AAAA", "A", "B" * 87):
            with refused("malformed"):
                await players[0].request(
                    "PUT", "/api/me/push", good | {"keys": good["keys"] | {"p256dh": key}}
                )


@pytest.mark.parametrize(
    ("endpoint", "known"),
    [
        ("https://jmt17.google.com/fcm/send/a", True),
        ("https://fcm.googleapis.com/fcm/send/x", True),
        ("https://web.push.apple.com/x", True),
        ("http://fcm.googleapis.com/x", False),
        ("https://fcm.googleapis.com:8443/x", False),
        ("https://fcm.googleapis.com.example/x", False),
        ("https://fcm.googleapis.com@push.example/x", False),
        ("https://push.example/.push.apple.com", False),
        ("https://push.example#.push.apple.com", False),
        ("https://[", False),
        ("/x", False),
    ],
)
def test_only_the_browsers_own_push_services_are_known(endpoint, known):
    assert is_known(endpoint, Settings().push_services) == known


def test_retry_after_is_seconds_or_a_date():
    assert (seconds_until("120"), seconds_until("soon"), seconds_until("")) == (120, 0, 0)
    assert seconds_until("Fri, 01 Jan 2100 00:00:00 GMT") > 1e9
