"""What the server of an operator's portal reads and is sent."""

import asyncio
import json
import re
import secrets
from datetime import date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import aiohttp
import pytest

from kahvehane.client import Cancel, Client
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import Annulment, ResultLog, ResultSeat
from kahvehane.runtime.database import database, migrations_of
from kahvehane_lobby.portal.tokens import MAX_TOKENS, OperatorsTokens, TokenError
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_projections.feed import entries_after
from kahvehane_projections.rewards.ledger import Ledger
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.folders import refusal, run, succeeds
from tests.support.moderation import appointed
from tests.support.people import page, rewards_of
from tests.support.playing import by_turn, match_between
from tests.support.portal import WebhookReceiver, operator_of, read_feed
from tests.support.pure_table import refused
from tests.support.results import DAY, append, at, result
from tests.support.site import Site
from tests.support.waiting import eventually

ISSUER = "https://portal.example"
PROVIDER = {"oidc_issuer": ISSUER, "oidc_client_id": "games", "public_url": "https://games.example"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("portal") / "data", **PROVIDER) as site:
        yield site


@pytest.fixture(scope="module")
async def operator(site):
    async with operator_of(site) as operator:
        yield operator


async def sign_in_at(site, issuer, player):
    subject = f"auth0|{secrets.token_hex(4)}"
    async with site.schema("lobby") as lobby:
        await lobby.rows("INSERT INTO identities VALUES (%s, %s, %s)", issuer, subject, player.id)
    return subject


async def entries_of(operator, table, count=1):
    async def found():
        entries = [each for each in await read_feed(operator) if each["table"] == table]
        return len(entries) == count and entries

    return await eventually(found)


async def annul(site, match):
    async with site.bus() as bus:
        await ResultLog(bus).annul(Annulment(match, wall_time()))


async def test_a_token_is_kept_as_a_hash_and_works_until_it_is_revoked(site):
    token = (await succeeds("token", "create", "belediye", "--data", site.data)).strip()
    async with Client(site.url, token) as portal, site.schema("lobby") as lobby:
        await read_feed(portal)
        assert token[-20:] not in str(await lobby.rows("TABLE operators_tokens"))

        await succeeds("token", "revoke", "belediye", "--data", site.data)

        with refused("token_revoked"):
            await read_feed(portal)
    listed = await succeeds("token", "list", "--data", site.data)
    assert ("belediye: made" in listed, ", revoked" in listed, token in listed) == (True, True, False)
    assert "no valid token" in await refusal("token", "revoke", "belediye", "--data", site.data)


async def test_valid_tokens_have_a_limit_and_names_of_their_own(site):
    async with site.fresh_schema("lobby") as lobby:
        tokens = OperatorsTokens(lobby)
        for n in range(MAX_TOKENS):
            await tokens.create(f"portal {n}")
        with pytest.raises(TokenError, match=f"at most {MAX_TOKENS}"):
            await tokens.create("one more")
        await tokens.revoke("portal 0")
        with pytest.raises(TokenError, match="already"):
            await tokens.create("portal 1")
        await tokens.create("portal 0")


async def test_the_two_kinds_of_token_never_stand_in_for_each_other(site, operator, member):
    moderator = await appointed(site, await member())
    port = free_port()

    async def refusal_of(url, **sent):
        async with aiohttp.request("GET", url, **sent) as response:
            return response.headers.get("Kahvehane-Refusal")

    async with site.replica("gateway", port=port, access="members"):
        for url in (site.url, f"http://127.0.0.1:{port}"):
            for token, path, as_header, as_cookie in (
                (operator.token, "/api/operator/results", None, "no_operators_token"),
                (moderator.token, "/api/operator/results", "no_operators_token", "no_operators_token"),
                (operator.token, "/api/me", "no_session", "no_session"),
            ):
                assert await refusal_of(url + path, headers={"Authorization": f"Bearer {token}"}) == as_header
                assert await refusal_of(url + path, cookies={"kahvehane_session": token}) == as_cookie


async def test_an_annulment_takes_back_what_its_result_gave_and_changes_no_entry(site, operator, members):
    winner, loser = members
    subject = await sign_in_at(site, ISSUER, winner)
    await sign_in_at(site, "https://former.example", loser)
    match = result(players=[winner.id, loser.id], at=wall_time())
    await append(site, winner, [match])
    [first] = await entries_of(operator, match.table)

    await annul(site, match)

    again, annulment = await entries_of(operator, match.table, 2)
    assert again == first
    assert (first["type"], first["game"], annulment["type"]) == ("result", "tavla", "annulment")
    assert [(each["id"], each["subject"], each["rank"]) for each in first["players"]] == [
        (winner.id, subject, 1),
        (loser.id, None, 2),
    ]
    assert [entry["players"][0]["rewards"] for entry in (first, annulment)] == [
        {"cekirdek": 10, "rating_change": 20, "rating": 1520},
        {"cekirdek": -10, "rating_change": -20, "rating": 1500},
    ]


async def test_practice_is_marked_and_a_cancelled_table_is_left_out(site, operator, guest):
    host = await guest()
    cancelled = await host.host("tavla")
    async with host.connect(cancelled, TAVLA) as seat:
        await seat.send(Cancel())
    await rewards_of(host, cancelled)
    practice = await host.host("tavla", against="easy")
    async with host.connect(practice, TAVLA) as seat:
        await seat.until(lambda: seat.table.round)
        await seat.send(ResignMatch())

    [entry] = await entries_of(operator, practice)

    assert (entry["practice"], entry["why"]) == (True, "computer")
    assert [(each["kind"], each["won"]) for each in entry["players"]] == [
        ("guest", False),
        ("computer", True),
    ]
    assert cancelled not in str(await read_feed(operator))
    with refused("no_such_player"):
        await operator.request("POST", f"/api/operator/players/{entry['players'][1]['id']}/erasure")


async def test_a_subject_leads_to_its_player_until_the_operator_erases_them(site, operator, members, member):
    async def player_with(subject):
        return await operator.request("GET", f"/api/operator/players?subject={subject}")

    async with match_between(*members) as seats:
        mover, waiter = (members[each.seat] for each in by_turn(seats))
        subjects = [await sign_in_at(site, ISSUER, each) for each in (mover, waiter)]

        async def only_the_mover_is_awaited():
            return [(await player_with(each))["tables_waiting"] for each in subjects] == [1, 0]

        await eventually(only_the_mover_is_awaited)
        assert (await player_with(subjects[0]))["player"]["name"] == mover.name
        await seats[0].send(ResignMatch())

    await operator.request("POST", f"/api/operator/players/{mover.id}/erasure")

    [entry] = await entries_of(operator, seats[0].table.id)
    assert {each["id"]: each["subject"] for each in entry["players"]} == {
        mover.id: None,
        waiter.id: subjects[1],
    }
    with refused("no_such_player"):
        await player_with(subjects[0])
    with refused("no_session"):
        await mover.me()
    with refused("malformed"):
        await player_with("%00")
    moderator = await appointed(site, await member())
    [act] = (await moderator.request("GET", f"/api/moderation/players/{mover.id}"))["account"]["acts"]
    assert (act["measure"], act["moderator"]) == ("erase", None)
    assert await page(site, "/moderation", moderator)


async def test_usage_counts_people_by_local_day_in_whatever_order_results_come(site, operator, guest, member):
    today = datetime.now(ZoneInfo("Europe/Istanbul")).date()
    first = today - timedelta(days=100)
    reader = await guest()
    after_midnight = at(f"{first}T00:30+03:00")
    bots = (ResultSeat("computer", computer=True), ResultSeat("program", registered=True, bot=True))

    def played(day, *players):
        return result(players=players, at=after_midnight + day * DAY)

    await append(site, reader, [played(7, "ali", "can"), played(1, "ali", reader.id)])
    await append(site, reader, [played(0, "ali", "can"), played(0, "can", "ali"), played(30, "can", "naz")])
    await append(site, reader, [result(seats=bots, at=after_midnight), result((), at=after_midnight)])

    days = (await operator.request("GET", f"/api/operator/usage?since={first}"))["days"]
    assert days[0] == {
        "day": str(first),
        "players": 2,
        "new_players": 2,
        "matches": {"tavla": 3},
        "returned_after_1": 1,
        "returned_after_7": 2,
        "returned_after_30": 1,
    }
    assert [(days[n]["players"], days[n]["new_players"]) for n in (1, 2, 7, 30)] == [
        (2, 1),
        (0, 0),
        (2, 0),
        (2, 1),
    ]
    assert (days[93]["returned_after_7"], days[94]["returned_after_7"]) == (0, None)
    assert (await reader.request("GET", "/api/me/data"))["days_played"] == [days[1]["day"]]
    for since, count in ((date.min, 3660), (date.max, 0)):
        assert len((await operator.request("GET", f"/api/operator/usage?since={since}"))["days"]) == count
    charts = await page(site, "/moderation/usage?days=365", await appointed(site, await member()))
    returns = charts.partition('id="returns"')[2]
    assert re.findall(r"<title>[^<]*: (\d+ / \d+)</title>", returns) == ["1 / 2", "2 / 2", "1 / 2"]


async def test_two_lobbies_deliver_every_entry_in_order_through_a_failing_receiver(site, operator, members):
    await sign_in_at(site, ISSUER, members[0])
    matches = [result(players=[each.id for each in members], at=wall_time()) for _ in range(110)]
    await append(site, members[0], matches[:105])
    receiver = WebhookReceiver()
    receiver.status = 307

    async def doctor_says():
        lines = (await run("doctor", "--json", "--data", site.data)).stdout.splitlines()
        return next(each for each in map(json.loads, lines) if each["check"] == "webhook")

    metrics_port = free_port()

    async def failing_seconds():
        async with aiohttp.request("GET", f"http://127.0.0.1:{metrics_port}/metrics") as response:
            return float(
                (await response.text()).partition("\nkahvehane_webhook_failing_seconds ")[2].split()[0]
            )

    async with (
        receiver.listening() as settings,
        site.replica("lobby", **settings),
        site.replica("lobby", metrics_port=metrics_port, **settings),
    ):
        await eventually(lambda: len(receiver.posts) >= 2)
        await eventually(failing_seconds)
        finding = await doctor_says()
        await append(site, members[0], matches[105:])
        await annul(site, matches[0])
        await entries_of(operator, matches[0].table, 2)
        feed = await read_feed(operator)
        receiver.status = 204
        await eventually(lambda: len(receiver.taken) >= len(feed))
        assert (await doctor_says())["advice"] is None

    assert ("it answered 307" in finding["found"], bool(finding["advice"])) == (True, True)
    assert receiver.taken == feed
    assert all(one["sequence"] < other["sequence"] for one, other in pairwise(feed))
    assert {each.path for each in receiver.posts} == {"/hook"}
    ids = {(each.id, each.payload["data"]["sequence"]) for each in receiver.posts}
    assert len(ids) == len({each.id for each in receiver.posts}) == len(feed)
    assert receiver.posts[1].at - receiver.posts[0].at < 10
    assert [each.payload["type"] for each in receiver.posts[-2:]] == ["match.ended", "match.annulled"]


async def test_an_upgrade_fills_the_feed_with_the_results_that_were_counted_before(site, guest):
    await append(site, await guest(), [result(at=wall_time())])
    url = site.addresses["database_url"]
    migrations = migrations_of("projections")
    earlier = {name: script for name, script in migrations.items() if name < "009"}
    async with site.bus() as bus, site.schema("projections") as in_use:
        async with database(url, "upgraded", earlier) as old:
            await old.rows("INSERT INTO results SELECT * FROM projections.results")
            await old.rows("UPDATE position SET sequence = (TABLE projections.position)")

        async with database(url, "upgraded", migrations) as upgraded:
            await Ledger(upgraded, bus).catch_up()

            assert await entries_after(upgraded, 0) == await entries_after(in_use, 0) != []


async def test_a_rebuild_and_a_restore_change_no_sequence_and_reuse_none(site, operator, guest, tmp_path):
    reader = await guest()
    await append(site, reader, [result(at=wall_time())])
    saved = await read_feed(operator)
    await succeeds("backup", tmp_path / "backup.zip", "--data", site.data)
    await append(site, reader, [result(at=wall_time()) for _ in range(3)])
    seen = await read_feed(operator)

    await asyncio.gather(
        succeeds("rebuild", "--data", site.data),
        succeeds("restore", tmp_path / "backup.zip", "--data", tmp_path / "data"),
    )

    assert await read_feed(operator) == seen
    with Site(tmp_path / "data", **PROVIDER) as restored:
        async with Client(restored.url, operator.token) as portal, Client(restored.url) as stranger:
            assert await read_feed(portal) == saved
            later = result(at=wall_time())
            await append(restored, stranger, [later])
            assert [each["table"] for each in await read_feed(portal, seen[-1]["sequence"])] == [later.table]
