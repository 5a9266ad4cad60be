"""Notices of every subject take one path: to the inbox, the bell and a push."""

import aiohttp

from kahvehane.config.settings import Settings
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.community import found_club, private_club, set_role
from tests.support.moderation import act_on, appointed, erase, take_down
from tests.support.people import page, told, until_told
from tests.support.playing import match_between
from tests.support.pure_table import refused
from tests.support.push import push_service
from tests.support.tournaments import act, organised
from tests.support.waiting import eventually

PAIRS = {"game": "yuzbir", "options": {"partners": True}}


async def test_a_friend_request_is_told_until_it_is_answered_taken_back_or_erased(site, member):
    ayse = await member("<i>Ayşe</i>")
    askers = [await member() for _ in range(4)]
    for asker in askers:
        await asker.request("PUT", f"/api/me/friends/{ayse.id}")
    await until_told(ayse, *["friend_request"] * 4)
    assert f"{askers[0].name}</bdi> seninle arkadaş olmak istiyor." in await page(site, "/inbox", ayse)

    await ayse.request("PUT", f"/api/me/friends/{askers[0].id}")
    await askers[1].request("DELETE", f"/api/me/friends/{ayse.id}")
    await ayse.request("PUT", f"/api/me/blocks/{askers[2].id}")
    await erase(askers[3])

    await until_told(ayse)
    assert await told(askers[0]) == []


async def test_a_notice_waits_in_the_outbox_until_notify_can_take_it(site, members):
    admin, player = members
    club = await found_club(admin, members=[player], name="<b>Moda</b>")
    async with site.schema("notify") as store, store.transaction() as holding:
        await holding.rows("INSERT INTO topics VALUES (%s, 0, 0)", f"expelled/{club}/{player.id}")
        await set_role(admin, club, player, None)
        assert await told(player) == []

    await until_told(player, "expelled")
    assert "&lt;b&gt;Moda&lt;/b&gt;" in await page(site, "/inbox", player)


async def test_an_expelled_member_is_not_told_a_private_clubs_later_name(site, member):
    admin, player = await member(), await member()
    club = await private_club(admin, [player], name="Eski ad")
    await set_role(admin, club, player, None)
    await until_told(player, "expelled")

    await admin.request("PUT", f"/api/clubs/{club}", {"name": f"Yeni ad {club[:8]}", "joining": "invitation"})

    inbox = await page(site, "/inbox", player)
    assert "Eski ad" in inbox
    assert "Yeni ad" not in inbox
    await take_down(await appointed(site, await member()), "clubs", club, "rename", name=f"Kulüp {club}")
    assert "Eski ad" not in await page(site, "/inbox", player)


async def test_an_open_check_in_is_urgent_and_pushed_until_the_entrant_checks_in(site, members):
    organiser, entrant = members
    headers = {"Authorization": f"Bearer {entrant.token}"}
    async with (
        push_service() as service,
        aiohttp.ClientSession(headers=headers) as http,
        http.ws_connect(f"{site.url}/api/news") as news,
    ):
        await entrant.request("PUT", "/api/me/push", service.subscription())
        soon = 1000 * (Settings().tournament_check_in_seconds + 4)
        tournament = await organised(organiser, [entrant], name="Salı {name}", starts_in=int(soon))
        await until_told(entrant, "check_in")

        async def next_urgent():
            return (await news.receive_json()).get("urgent")

        urgent = await eventually(next_urgent)
        await eventually(lambda: service.received)

    assert (urgent[0]["address"], urgent[0]["text"][:29]) == (
        f"/tournaments/{tournament}",
        "Salı {name}: yoklama başladı.",
    )
    message = service.received[0]["message"]
    assert (message["kind"], message["subject"], message["title"]) == ("check_in", tournament, "Salı {name}")
    await entrant.request("POST", f"/api/tournaments/{tournament}/check-in")
    await until_told(entrant)


async def test_a_named_partner_is_told_unless_they_block_and_entrants_hear_of_a_cancellation(member):
    organiser, one, partner, other, blocker = [await member() for _ in range(5)]
    await blocker.request("PUT", f"/api/me/blocks/{other.id}")
    tournament = await organised(organiser, **PAIRS)
    await other.enter_tournament(tournament, partner=blocker.name)
    await one.enter_tournament(tournament, partner=partner.name)
    await until_told(partner, "partner")
    assert await told(blocker) == []

    await act(organiser, tournament, "cancellation")

    await until_told(one, "cancelled")
    assert [await told(each) for each in (other, partner, organiser)] == [["cancelled"], [], []]


async def test_a_first_rematch_is_told_until_the_other_sits_down(players):
    ayse, mehmet = players
    async with match_between(*players, length=1) as seats:
        await seats[0].send(ResignMatch())
    await ayse.rematch(seats[0].table.id)
    await until_told(mehmet, "won", "rematch")

    rematch = await mehmet.rematch(seats[0].table.id)

    await until_told(mehmet, "won", "turn")  # the table is full, and waits for him to come
    async with mehmet.connect(rematch, TAVLA):
        await until_told(mehmet, "won")


async def test_any_kind_can_be_turned_off_except_a_moderators(site, member):
    moderator, player, asker = await appointed(site, await member()), await member(), await member()
    kinds = await player.request("GET", "/api/me/notifications")
    await player.request("PUT", "/api/me/notifications", dict.fromkeys(kinds, False))
    with refused("malformed"):
        await player.request("PUT", "/api/me/notifications", {"moderation": False})

    await asker.request("PUT", f"/api/me/friends/{player.id}")
    await act_on(moderator, player, "mute")

    await until_told(player, "moderation")
    await player.request("POST", "/api/me/inbox/read", {})
    assert [each["seen"] for each in (await player.request("GET", "/api/me/moderation"))["acts"]] == [True]
