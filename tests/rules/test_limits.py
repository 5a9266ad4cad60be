import asyncio
import threading

import pytest

from kahvehane.messaging.bus import Unavailable
from kahvehane_gateway.features import ENDPOINTS
from kahvehane_gateway.http.rendering import _busy_page
from kahvehane_gateway.limits.addresses import network_of
from kahvehane_gateway.limits.fair_queue import Busy, Caller, FairQueue
from kahvehane_gateway.limits.token_bucket import TokenBucket
from kahvehane_lobby.accounts.passwords import MAX_WAITING, Passwords
from kahvehane_notify.push_sender import is_local

AYSE = Caller("ayse", "club")


async def order_served(queue, callers):
    served = []

    async def ask(caller):
        async with queue.turn(caller):
            served.append(caller)
            await asyncio.sleep(0)

    await asyncio.gather(*map(ask, callers))
    return served


@pytest.mark.parametrize(
    "flood",
    [[Caller("flooder", "club")] * 50, [Caller(f"invented {n}", "elsewhere") for n in range(50)]],
    ids=["one token at the same address", "many tokens at another"],
)
async def test_one_request_overtakes_a_flood(flood):
    served = await order_served(FairQueue(1, max_waiting=100, max_seconds=60), [*flood, AYSE])

    assert (served.index(AYSE), len(served)) == (2, 51)


async def test_a_full_queue_refuses_that_address_at_once_and_whoever_gives_up_leaves_it():
    queue = FairQueue(1, max_waiting=2, max_seconds=60)
    async with queue.turn(AYSE):
        waiting = [asyncio.create_task(order_served(queue, [AYSE])) for _ in range(2)]
        elsewhere = asyncio.create_task(order_served(queue, [Caller("", "home")]))
        with pytest.raises(Busy, match="this address"):
            await asyncio.create_task(order_served(queue, [AYSE]))
        waiting[0].cancel()

    assert [await waiting[1], await elsewhere] == [[AYSE], [Caller("", "home")]]
    assert await order_served(queue, [AYSE]) == [AYSE]


async def test_a_wait_that_runs_out_is_busy_and_keeps_no_place():
    queue = FairQueue(1, max_waiting=1, max_seconds=0)
    async with queue.turn(AYSE):
        for _ in range(3):
            with pytest.raises(Busy, match="in time"):
                await order_served(queue, [AYSE])

    assert await order_served(queue, [AYSE]) == [AYSE]


def test_a_token_bucket_never_goes_into_debt(monkeypatch):
    now = 0
    monkeypatch.setattr("kahvehane_gateway.limits.token_bucket.time.monotonic", lambda: now)
    bucket = TokenBucket(burst=20, per_second=4)
    assert sum(bucket.take() for _ in range(1000)) == 20

    now = 0.5

    assert sum(bucket.take() for _ in range(1000)) == 2


async def test_the_lobby_drops_hashing_past_its_bound():
    passwords = Passwords(1)
    release = threading.Event()
    slow = asyncio.create_task(passwords._in_turn(release.wait))
    hashing = [asyncio.create_task(passwords.hash_of("çay ve şeker")) for _ in range(MAX_WAITING + 5)]
    with pytest.raises(Unavailable):
        await hashing[-1]
    release.set()

    results = await asyncio.gather(slow, *hashing, return_exceptions=True)

    assert 5 <= sum(isinstance(each, Unavailable) for each in results) <= 6


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("2001:db8:1:2::1", "2001:DB8:1:2:ffff::9", True),
        ("2001:db8:1:2::1", "2001:db8:1:3::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_an_ipv6_subscriber_counts_as_one_address(one, other, is_same):
    assert (network_of(one) == network_of(other)) == is_same


def test_a_push_contact_that_apple_would_refuse_is_recognised():
    local = ["https://localhost", "http://127.0.0.1:8000", "mailto:root@localhost", "https://tavla.local"]
    public = ["https://example.org", "mailto:operator@example.org"]

    assert [each for each in local + public if is_local(each)] == local


def test_the_page_for_a_crowd_needs_no_request_and_tries_again_by_itself():
    assert ("Kapı kalabalık" in _busy_page("tr"), 'http-equiv="refresh"' in _busy_page("en")) == (True, True)


def test_every_change_that_a_player_can_repeat_has_a_rate_of_its_own():
    unlimited = {each.path for each in ENDPOINTS if each.method != "GET" and not each.rate}

    # These are limited by address and by the queue for passwords, or are made once for each match.
    assert unlimited == {
        "/api/guests",
        "/api/accounts",
        "/api/sessions",
        "/api/recovery",
        "/api/recovery/link",
        "/api/tables/{table}/review",
        "/api/tavla/imports/{id}/review",
    }
