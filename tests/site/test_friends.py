import aiohttp
import pytest

from kahvehane.client import Client
from kahvehane_okey.rules import OKEY
from kahvehane_tavla.rules import ResignMatch
from tests.support.community import befriend, friends_of
from tests.support.people import PASSWORD
from tests.support.playing import match_between
from tests.support.pure_table import refused
from tests.support.waiting import eventually


async def test_a_player_is_found_by_the_start_of_their_name_with_or_without_turkish_letters(member):
    sukru = await member("Şükrü Işıkçı")

    async def found(text):
        answer = await sukru.request("GET", f"/api/players?q={text}")
        return sukru.id in [player["id"] for player in answer["players"]]

    assert [await found(text) for text in ("sukru", "SUKRU ISIK", "ŞÜKRÜ", "şük")] == [True] * 4
    assert [await found(text) for text in ("ukru", "", "%25", "%00")] == [False] * 4


@pytest.mark.parametrize("ending", ["DELETE /api/me/friends/", "PUT /api/me/blocks/", "erasure"])
async def test_a_friendship_is_asked_for_accepted_and_ended(members, ending):
    ayse, mehmet = members

    await ayse.request("PUT", f"/api/me/friends/{mehmet.id}")
    assert await friends_of(ayse) == {"friends": [], "asking_me": [], "asked_by_me": [mehmet.id]}
    assert await friends_of(mehmet) == {"friends": [], "asking_me": [ayse.id], "asked_by_me": []}
    await mehmet.request("PUT", f"/api/me/friends/{ayse.id}")
    assert (await friends_of(ayse))["friends"] == [mehmet.id]
    assert (await ayse.request("GET", "/api/me/data"))["account"]["friends_and_requests"] == [mehmet.id]

    if ending == "erasure":
        await mehmet.request("POST", "/api/me/erasure", {"password": PASSWORD})
    else:
        await mehmet.request(*f"{ending}{ayse.id}".split())
    assert await friends_of(ayse) == {"friends": [], "asking_me": [], "asked_by_me": []}


async def test_who_cannot_be_asked(members, guest):
    ayse, mehmet = members
    await mehmet.request("PUT", f"/api/me/blocks/{ayse.id}")

    for other, code in [(ayse, "yourself"), (mehmet, "blocked"), (await guest(), "not_registered")]:
        with refused(code):
            await ayse.request("PUT", f"/api/me/friends/{other.id}")


async def test_friends_see_who_is_online_or_at_a_table_from_another_gateway(site, members):
    ayse, mehmet = members
    await befriend(ayse, mehmet)

    async def until(online):
        while (frame := await news.receive_json())["type"] != "friends" or frame["online"] != online:
            pass

    async with (
        site.second_gateway() as url,
        aiohttp.ClientSession(url) as http,
        Client(url, ayse.token) as there,
    ):
        news = await http.ws_connect("/api/news?friends", headers={"Authorization": f"Bearer {ayse.token}"})
        await until({})
        async with mehmet.connect(table := await mehmet.host("okey", listed=True), OKEY):
            await until({mehmet.id: table})
            [friend] = (await there.request("GET", "/api/me/friends"))["friends"]
            assert (friend["online"], friend["table"]) == (True, table)
            await mehmet.request("PUT", "/api/me/privacy", {"appear_offline": True})
            await until({})
            assert not (await there.request("GET", "/api/me/friends"))["friends"][0]["online"]
            await mehmet.request("PUT", "/api/me/privacy", {"appear_offline": False})
            await until({mehmet.id: table})
        await until({})


async def test_a_friend_at_a_result_screen_is_online_and_not_playing(site, members):
    ayse, mehmet = members
    await befriend(ayse, mehmet)

    async def until(playing):
        wanted = {"type": "friends", "online": {mehmet.id: None}, "playing": playing}
        while await news.receive_json() != wanted:
            pass

    async with aiohttp.ClientSession(site.url) as http, match_between(ayse, mehmet) as seats:
        news = await http.ws_connect("/api/news?friends", headers={"Authorization": f"Bearer {ayse.token}"})
        await until([mehmet.id])
        await seats[0].send(ResignMatch())
        await until([])


async def test_a_player_chooses_who_may_challenge_them(members, member):
    ayse, friend = members
    stranger = await member()
    await befriend(ayse, friend)

    await ayse.request("PUT", "/api/me/privacy", {"challenges_from": "friends"})
    await friend.host("tavla", challenge=ayse.name)
    with refused("no_challenges"):
        await stranger.host("okey", invite=[ayse.name])
    await ayse.request("PUT", "/api/me/privacy", {"challenges_from": "nobody"})
    with refused("no_challenges"):
        await friend.host("tavla", challenge=ayse.name)


async def test_a_host_invites_several_by_name_and_the_computer_takes_what_is_left(members, member):
    host = await member()
    with refused("bad_options"):
        await host.host("tavla", invite=[each.name for each in members])

    table = await host.host(OKEY.name, {"partners": True}, invite=[each.name for each in members])
    for each in members:
        assert (await eventually(lambda each=each: notices_of(each)))[0].kind == "challenge"
    await members[0].choose_place(table, 2)
    await members[1].join(table)

    seats = [seat.player for seat in (await host.view(table)).table.seats]
    assert seats == [host.id, members[1].id, members[0].id, "computer-3"]


async def notices_of(client):
    return (await client.inbox()).notices
