"""Every change can be repeated safely, even when its copy comes after the request that undid it."""

import asyncio
import secrets
from functools import partial

import aiohttp

from kahvehane.client import Cancel, Client
from kahvehane_gateway.features import ENDPOINTS
from kahvehane_okey.rules import OKEY
from kahvehane_tavla.rules import ResignMatch
from kahvehane_tavla.rules.board import START
from tests.support.community import befriend, found_club, friends_of
from tests.support.late_tournament_copies import league, real_boards, seasons, tournaments
from tests.support.mat import TWO_GAMES, reviewed_import
from tests.support.moderation import appointed
from tests.support.okey_reviews import reviewed_hand
from tests.support.people import PASSWORD, SUFFIXES, until_told
from tests.support.portal import operator_of
from tests.support.pure_table import refused
from tests.support.push import PushService
from tests.support.tournaments import organised
from tests.support.waiting import eventually


class Sender:
    """Sends requests that can be sent again, byte for byte, and notes their routes."""

    def __init__(self, site):
        self._url = site.url
        self.routes = set()

    async def __call__(self, client, method, route, body=None, query="", **parts):
        """Returns the answer, and a function that sends a copy and expects that same answer."""
        self.routes.add((method, f"/api{route}"))
        headers = {"Idempotency-Key": secrets.token_urlsafe(24)}
        if client:
            headers["Authorization"] = f"Bearer {client.token}"
        url = f"{self._url}/api{route.replace(':[0-9a-f]+', '').format(**parts)}{query}"

        async def send():
            async with aiohttp.request(method, url, json=body, headers=headers) as response:
                return await response.json()

        answer = await send()
        assert "code" not in answer, answer

        async def copy(same_answer=True):
            again = await send()
            assert again == answer or not same_answer
            return again

        return answer, copy


async def accounts(send, site, member, **_):
    name = f"Geç {next(SUFFIXES)}"
    guest, enter_again = await send(None, "POST", "/guests", {"name": "Geç"})
    async with Client(site.url, guest["token"]) as one:
        _, register_again = await send(one, "POST", "/accounts", {"name": name, "password": PASSWORD})
        _, rename_again = await send(one, "PUT", "/me", {"name": f"{name} A"})
        await one.rename(name)
        _, renew_again = await send(one, "POST", "/me/recovery-code", {"password": PASSWORD})
        latest, _ = await send(one, "POST", "/me/recovery-code", {"password": PASSWORD})
        token, issue_again = await send(one, "POST", "/me/tokens", {"label": "bot"})
        _, revoke_again = await send(one, "DELETE", "/me/tokens/{token:[0-9a-f]+}", token=token["id"])
        for copy in (revoke_again, issue_again, renew_again, rename_again, register_again, enter_again):
            await copy()
        assert ((await one.me()).name, await one.request("GET", "/api/me/tokens")) == (name, {"tokens": []})

        recovery = {"name": name, "recovery_code": latest["recovery_code"], "new_password": "ikinci şifre"}
        session, recover_again = await send(None, "POST", "/recovery", recovery)
        one.token = session["token"]
        change = {"password": "ikinci şifre", "new_password": PASSWORD}
        session, change_again = await send(one, "PUT", "/me/password", change)
        one.token = session["token"]
        _, leave_all_again = await send(one, "DELETE", "/me/sessions")
        session, sign_in_again = await send(None, "POST", "/sessions", {"name": name, "password": PASSWORD})
        one.token = ended = session["token"]
        _, leave_again = await send(one, "DELETE", "/me/session")
        await one.sign_in(name, PASSWORD)
        for copy in (leave_again, sign_in_again, leave_all_again, change_again, recover_again):
            await copy()
        assert len((await one.request("GET", "/api/me/data"))["account"]["sessions"]) == 1
        assert one.token != ended

        _, erase_again = await send(one, "POST", "/me/erasure", {"password": PASSWORD})
        await erase_again()


async def social(send, site, players, seats, **_):
    one, other = players
    table = seats[0].table.id
    said = [
        await send(one, "POST", "/tables/{table}/chat", {"id": word, "text": word}, table=table)
        for word in ("one", "two")
    ]
    await said[0][1]()
    assert [line.text for line in await other.chat(table)] == ["one", "two"]

    _, choose_again = await send(one, "PUT", "/me/avatar", {"avatar": "cat"})
    await one.request("PUT", "/api/me/avatar", {"avatar": "gull"})
    await choose_again()
    assert (await one.request("GET", "/api/me"))["avatar"] == "gull"

    _, block_again = await send(one, "PUT", "/me/blocks/{player}", player=other.id)
    _, unblock_again = await send(one, "DELETE", "/me/blocks/{player}", player=other.id)
    await block_again()
    assert await one.request("GET", "/api/me/blocks") == {"players": []}
    await one.request("PUT", f"/api/me/blocks/{other.id}")
    await unblock_again()
    assert len((await one.request("GET", "/api/me/blocks"))["players"]) == 1
    await one.request("DELETE", f"/api/me/blocks/{other.id}")

    _, report_again = await send(one, "POST", "/reports", {"player": other.id, "reason": "hile"})
    async with site.schema("lobby") as lobby:
        await lobby.rows("DELETE FROM reports WHERE accused = %s", other.id)  # as pruning does
    await report_again()
    assert (await one.request("GET", "/api/me/data"))["account"]["reports"] == []


async def notifications(send, site, member, **_):
    one, other = await member(), await member()
    _, read_again = await send(one, "POST", "/me/inbox/read", {})
    _, mute_again = await send(one, "PUT", "/me/notifications", {"challenge": False})
    await one.request("PUT", "/api/me/notifications", {})
    await mute_again()
    await other.host("tavla", challenge=one.name)
    await until_told(one, "challenge")
    await read_again()
    assert (await one.inbox()).unread == 1

    browser = PushService([])
    browser.endpoint = f"{site.url}/no-push-is-sent"
    subscription = browser.subscription()
    _, subscribe_again = await send(other, "PUT", "/me/push", subscription)
    _, unsubscribe_again = await send(other, "DELETE", "/me/push", {"endpoint": subscription["endpoint"]})
    await subscribe_again()
    assert (await other.request("GET", "/api/me/data"))["push_subscriptions"] == []
    await other.request("PUT", "/api/me/push", subscription)
    await unsubscribe_again()
    assert len((await other.request("GET", "/api/me/data"))["push_subscriptions"]) == 1


async def friends_and_clubs(send, member, **_):
    one, other = await member(), await member()
    _, ask_again = await send(one, "PUT", "/me/friends/{player}", player=other.id)
    _, end_again = await send(one, "DELETE", "/me/friends/{player}", player=other.id)
    await ask_again()
    assert (await friends_of(other))["asking_me"] == []
    await befriend(one, other)
    await end_again()
    assert (await friends_of(other))["friends"] == [one.id]
    _, hide_again = await send(one, "PUT", "/me/privacy", {"appear_offline": True})
    await one.request("PUT", "/api/me/privacy", {})
    await hide_again()
    assert not (await one.request("GET", "/api/me/privacy"))["appear_offline"]

    founded, found_again = await send(one, "POST", "/clubs", {"id": "late", "name": one.name})
    ids = {"club": founded["id"], "player": other.id}
    steps = [
        (one, "PUT", "/clubs/{club}", {"name": f"{one.name} 2", "joining": "open"}),
        (one, "DELETE", "/clubs/{club}/invitation", None),
        (one, "POST", "/clubs/{club}/invitation", None),
        (other, "POST", "/clubs/{club}/members", {}),
        (one, "PUT", "/clubs/{club}/members/{player}", {"role": "admin"}),
        (one, "DELETE", "/clubs/{club}/members/{player}", None),
    ]
    copies = [(await send(*step, **ids))[1] for step in steps]
    await other.request("POST", f"/api/clubs/{ids['club']}/members", {})
    before = await one.request("PUT", f"/api/clubs/{ids['club']}", {"name": f"{one.name} 3"})
    for copy in (found_again, *copies):
        await copy()
    assert await one.request("GET", f"/api/clubs/{ids['club']}") == before


async def tables(send, site, players, seats, **_):
    one, other = players
    view, host_again = await send(one, "POST", "/tables", {"id": "once", "game": "okey"})
    table = view["table"]["id"]
    _, join_again = await send(other, "POST", "/tables/{table}/seat", table=table)
    async with one.connect(table, OKEY) as seat:
        await seat.send(Cancel())
    assert (await host_again(same_answer=False))["table"]["id"] == table
    await join_again(same_answer=False)
    assert len(await site.events(table, "seated")) == 2

    teams = await one.host("okey", {"partners": True})
    _, move_again = await send(other, "PUT", "/tables/{table}/place", {"place": 2}, table=teams)
    await other.choose_place(teams, 3)
    await move_again(same_answer=False)
    assert (await other.view(teams)).table.seats[1].place == 3

    await seats[0].send(ResignMatch())
    ended = seats[0].table.id
    offered, rematch_again = await send(one, "POST", "/tables/{table}/rematch", table=ended)
    _, decline_again = await send(other, "POST", "/tables/{table}/decline", table=offered["table"]["id"])
    await rematch_again()
    assert (await one.view(ended)).table.rematch.table == offered["table"]["id"]
    second = await one.rematch(ended)
    await decline_again(same_answer=False)
    assert (await one.view(second)).table.phase == "waiting"

    await seats[0].until(lambda: seats[0].table.seed)
    _, review_again = await send(one, "POST", "/tables/{table}/review", table=ended)
    await eventually(partial(one.review, ended))
    assert (await review_again(same_answer=False))["ready"]


async def seeks(send, players, **_):
    one, _other = players
    first = {"id": "first", "game": "tavla", "options": {"clock": "10+10", "length": 3}}
    _, seek_again = await send(one, "PUT", "/me/seek", first)
    _, stop_again = await send(one, "DELETE", "/me/seek")
    assert (await seek_again(same_answer=False))["code"] == "seek_replaced"
    await one.request("PUT", "/api/me/seek", first | {"id": "second"})
    await stop_again()
    await one.request("DELETE", "/api/me/seek?id=first")
    assert (await one.request("PUT", "/api/me/seek", first | {"id": "second"}))["table"] is None
    await one.request("DELETE", "/api/me/seek?id=second")


async def coach(send, member, **_):
    one = await member()
    await send(one, "POST", "/tavla/analysis", {"position": {"mover": START, "opponent": START}})
    kept, import_again = await send(one, "POST", "/tavla/imports", {"text": TWO_GAMES})
    _, share_again = await send(one, "PUT", "/tavla/imports/{id}", {"shared": True}, id=kept["id"])
    await send(one, "PUT", "/tavla/imports/{id}", {"shared": False}, id=kept["id"])
    await share_again()
    assert (await one.request("GET", "/api/tavla/imports"))["imports"] == [kept]

    await send(one, "POST", "/tavla/imports/{id}/review", id=kept["id"])
    await reviewed_import(one, kept["id"])
    practice, add_again = await send(one, "POST", "/tavla/practice", {"match": kept["id"], "seat": 0})
    problem = practice["problems"][0]
    _, answer_again = await send(one, "POST", "/tavla/practice/{id}", problem["played"], id=problem["id"])
    await answer_again()
    assert (await add_again(same_answer=False))["problems"] == practice["problems"][1:]

    await send(one, "DELETE", "/tavla/imports/{id}", id=kept["id"])
    await import_again()
    assert await one.request("GET", "/api/tavla/imports") == {"imports": []}


async def okey_coach(send, site, member, **_):
    one = await member()
    await reviewed_hand(site, one)
    first, *others = (await one.request("GET", "/api/okey/practice"))["problems"]
    _, answer_again = await send(one, "POST", "/okey/practice/{id}", {"option": 0}, id=first["id"])
    await answer_again()
    assert (await one.request("GET", "/api/okey/practice"))["problems"] == others


async def moderation(send, site, member, **_):
    moderator = await appointed(site, await member())
    player = await member()
    route = "/moderation/players/{player}/acts"
    _, ban_again = await send(moderator, "POST", route, {"measure": "ban", "reason": "a"}, player=player.id)
    await send(moderator, "POST", route, {"measure": "pardon", "reason": "b"}, player=player.id)
    await ban_again()
    pardon, ban = (await player.request("GET", "/api/me/moderation"))["acts"]
    _, see_again = await send(player, "POST", "/me/moderation/seen", {"number": ban["number"]})
    await see_again()
    assert (await player.request("GET", "/api/me/moderation"))["acts"] == [pardon, ban | {"seen": True}]

    founder = await member()
    subjects = {"club": await found_club(founder), "tournament": await organised(founder, listed=False)}
    for kind, subject in subjects.items():
        route = f"/moderation/{kind}s/{{{kind}}}/acts"
        _, hide_again = await send(moderator, "POST", route, {"measure": "hide", "reason": "a"}, **subjects)
        await send(moderator, "POST", route, {"measure": "unhide", "reason": "b"}, **subjects)
        await hide_again()
        assert not (await founder.request("GET", f"/api/{kind}s/{subject}"))["hidden"]

    made, invite_again = await send(moderator, "POST", "/moderation/invitations", {"label": "Ali"})
    await send(moderator, "DELETE", "/moderation/invitations/{id}", id=made["id"])
    await invite_again()
    assert made not in (await moderator.request("GET", "/api/moderation/invitations"))["invitations"]

    _, declare_again = await send(player, "PUT", "/me/bot")
    await player.host("tavla")
    await declare_again()


async def account_help(send, site, member, **_):
    moderator, player = await appointed(site, await member()), await member()
    _, confirm_again = await send(player, "POST", "/me/confirmation", {"password": PASSWORD})
    await confirm_again()
    async with site.schema("lobby") as lobby:
        _, unlink_again = await send(player, "DELETE", "/me/identity")
        await lobby.rows("INSERT INTO identities VALUES ('a', %s, %s)", player.id, player.id)
        await unlink_again()
        assert await lobby.rows("SELECT 1 FROM identities WHERE player = %s", player.id)

    route = "/moderation/players/{player}/recovery-link"
    link, make_again = await send(moderator, "POST", route, {"reason": "a"}, player=player.id)
    session, use_again = await send(player, "POST", "/recovery/link", link | {"new_password": PASSWORD})
    await make_again()
    await use_again()
    player.token = session["token"]
    with refused("recovery_link_spent"):
        await player.request("POST", "/api/recovery/link", link | {"new_password": PASSWORD})


async def portal(send, site, member, **_):
    player = await member()
    async with operator_of(site) as operator:
        _, erase_again = await send(operator, "POST", "/operator/players/{player}/erasure", player=player.id)
        await erase_again()
    async with site.schema("lobby") as lobby:
        assert await lobby.column("SELECT measure FROM acts WHERE player = %s", player.id) == ["erase"]


async def rooms(send, site, member, **_):
    owner, friend = await member(), await member()
    terms = {"name": "Oda", "game": "okey"}
    made, make_again = await send(owner, "POST", "/rooms", {"id": "a", **terms})
    room = made["id"]
    _, edit_again = await send(owner, "PUT", "/rooms/{room}", terms | {"name": "Eski"}, room=room)
    await owner.request("PUT", f"/api/rooms/{room}", terms)
    changed, change_again = await send(owner, "POST", "/rooms/{room}/key", room=room)
    _, enter_again = await send(friend, "POST", "/rooms/{room}/members", {"key": changed["key"]}, room=room)
    _, call_again = await send(owner, "POST", "/rooms/{room}/calls", room=room)
    _, visit_again = await send(friend, "PUT", "/rooms/{room}/visit", {}, room=room)
    view, start_again = await send(owner, "POST", "/rooms/{room}/tables", {"id": "b"}, room=room)
    for copy in (make_again, edit_again, change_again, call_again, visit_again, start_again):
        await copy()
    await send(friend, "DELETE", "/rooms/{room}/members/{player}", room=room, player=friend.id)
    await enter_again()
    now = await owner.request("GET", f"/api/rooms/{room}")
    assert (now["name"], now["key"], len(now["members"])) == ("Oda", changed["key"], 1)
    assert now["table"] == view["table"]["id"]

    moderator = await appointed(site, await member())
    hiding = {"measure": "hide", "reason": "a"}
    _, hide_again = await send(moderator, "POST", "/moderation/rooms/{room}/acts", hiding, room=room)
    await moderator.request("POST", f"/api/moderation/rooms/{room}/acts", hiding | {"measure": "unhide"})
    await hide_again()
    assert not (await owner.request("GET", f"/api/rooms/{room}"))["hidden"]


async def waiting(send, member, **_):
    host, friend, watcher = [await member() for _ in range(3)]
    table = await host.host("okey", listed=True)
    await friend.join(table)
    _, stand_again = await send(friend, "DELETE", "/tables/{table}/seat", table=table)
    await friend.join(table)
    _, visit_again = await send(host, "PUT", "/tables/{table}/visit", {}, table=table)
    _, call_again = await send(host, "POST", "/tables/{table}/calls", table=table)
    for copy in (stand_again, visit_again, call_again):
        await copy()
    _, start_again = await send(host, "POST", "/tables/{table}/start", table=table)
    _, want_again = await send(watcher, "PUT", "/tables/{table}/next-seat", {}, table=table)
    _, look_again = await send(watcher, "POST", "/me/lookouts", {"game": "backgammon"})
    await want_again()
    await look_again()
    seats = (await host.view(table)).table.seats
    await friend.request("PUT", f"/api/tables/{table}/visit", {})
    await start_again()
    assert (await host.view(table)).table.seats == seats
    assert [each.computer for each in seats] == [False, False, True, True]

    practice = await watcher.host("tavla", against="easy")
    terms = {"game": "backgammon", "options": {"length": 23}}
    await watcher.request("PUT", "/api/me/seek", {"id": "a", "meanwhile": practice, **terms})
    await friend.request("PUT", "/api/me/seek", {"id": "a", **terms})
    await watcher.request("PUT", "/api/me/seek", {"id": "a", "meanwhile": practice, **terms})
    _, leave_again = await send(watcher, "POST", "/tables/{table}/call-off", table=practice)
    await leave_again()


async def test_a_late_copy_changes_nothing_on_any_route(site, member, players, seats):
    send = Sender(site)

    for story in (
        accounts,
        social,
        friends_and_clubs,
        tournaments,
        real_boards,
        league,
        seasons,
        notifications,
        tables,
        seeks,
        coach,
        okey_coach,
        moderation,
        account_help,
        portal,
        rooms,
        waiting,
    ):
        await story(send, site=site, member=member, players=players, seats=seats)

    assert send.routes == {(each.method, each.path) for each in ENDPOINTS if each.method != "GET"}


async def test_a_cancellation_after_pairing_names_the_table_every_time(players):
    options = {"clock": "5+5", "length": 3}
    table, _ = await asyncio.gather(*(player.pair("tavla", options) for player in players))

    answers = [await players[0].request("DELETE", "/api/me/seek") for _ in range(3)]

    assert [answer["table"] for answer in answers] == [table] * 3


async def test_a_cancellation_that_overtakes_its_seek_rules_it_out(guest):
    seeker = await guest()
    await seeker.request("DELETE", "/api/me/seek?id=overtaken")

    with refused("seek_replaced"):
        await seeker.request("PUT", "/api/me/seek", {"id": "overtaken", "game": "okey"})


async def test_copies_that_run_side_by_side_make_one_secret_and_the_lobby_cannot_read_it(site, member):
    headers = {"Authorization": f"Bearer {(await member()).token}", "Idempotency-Key": secrets.token_hex(16)}

    async def issue():
        url = f"{site.url}/api/me/tokens"
        async with aiohttp.request("POST", url, json={"label": "bot"}, headers=headers) as response:
            return (await response.json())["token"]

    [token] = set(await asyncio.gather(issue(), issue(), issue()))

    async with site.schema("lobby") as lobby:
        saved = await lobby.rows("SELECT sealed FROM answers")
    assert saved
    assert not any(token.encode() in sealed for (sealed,) in saved)
