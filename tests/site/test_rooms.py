"""Rooms: who may come in, who is seated, the score, and what blocks, bans and erasure do."""

import asyncio

from kahvehane.contracts.rooms import MAX_ROOM_MEMBERS, MAX_ROOMS
from tests.support.community import come_into, make_room, start_in
from tests.support.moderation import act_on, appointed, erase, take_down
from tests.support.people import page, told, until_told
from tests.support.pure_table import refused
from tests.support.tournaments import resign_to
from tests.support.waiting import eventually


async def seen_by(client, room, key=""):
    return await client.request("GET", f"/api/rooms/{room['id']}?key={key}")


async def enter(client, room):
    await client.request("POST", f"/api/rooms/{room['id']}/members", {"key": room["key"]})


async def test_two_who_start_at_once_get_one_table_and_its_rematch_counts_in_the_score(site, players):
    ayse, mehmet = players
    room = await make_room(ayse, [mehmet], name="<b>Bizim</b>", length=1)
    with refused("no_opponent"):
        await start_in(room, ayse)
    await come_into(room, *players)

    [table] = set(await asyncio.gather(start_in(room, ayse), start_in(room, mehmet)))
    await resign_to(ayse, mehmet, table)
    rematch = await ayse.rematch(table)

    async def leads_to_the_rematch():
        return (await seen_by(ayse, room))["table"] == rematch

    await eventually(leads_to_the_rematch)
    await resign_to(ayse, mehmet, await mehmet.rematch(table))

    async def is_counted():
        scores = [each["score"] for each in (await seen_by(mehmet, room))["members"]]
        return scores == [{"played": 2, "won": 2}, {"played": 2, "won": 0}]

    await eventually(is_counted)
    assert "&lt;b&gt;Bizim" in await page(site, "/lists", mehmet)


async def test_the_owner_is_called_when_one_more_would_fill_the_table_and_others_when_asked(guest):
    owner, *friends, absent = [await guest() for _ in range(5)]
    room = await make_room(owner, [*friends, absent], game="okey")
    await come_into(room, *friends)
    await until_told(owner, "room_call")
    assert await told(absent) == []

    await friends[0].request("POST", f"/api/rooms/{room['id']}/calls")

    await until_told(absent, "room_call")
    assert await told(friends[1]) == []


async def test_an_owner_who_is_found_to_have_gone_just_after_a_friend_came_is_called(guest):
    owner, friend = await guest(), await guest()
    room = await make_room(owner, [friend])
    await come_into(room, owner, friend)

    await owner.request("PUT", f"/api/rooms/{room['id']}/visit", {"here": False})
    await come_into(room, friend)  # as their page does every few seconds

    await until_told(owner, "room_call")


async def test_a_removal_changes_the_link_and_only_the_owner_can_make_one(guest):
    owner, friend, rude = [await guest() for _ in range(3)]
    room = await make_room(owner, [friend, rude])
    path = f"/api/rooms/{room['id']}/members/{rude.id}"
    with refused("owner_only"):
        await friend.request("DELETE", path)

    await owner.request("DELETE", path)

    with refused("no_such_room"):
        await enter(rude, room)
    assert (await seen_by(friend, room))["key"] != room["key"]


async def test_those_who_block_each_other_are_not_seated_together_and_the_owners_block_keeps_one_out(guest):
    owner, one, other, stranger = [await guest() for _ in range(4)]
    room = await make_room(owner, [one, other], game="okey")
    await one.request("PUT", f"/api/me/blocks/{other.id}")
    await owner.request("PUT", f"/api/me/blocks/{stranger.id}")
    await come_into(room, owner, one, other)

    seats = (await owner.view(await start_in(room, owner))).table.seats

    assert [each.player for each in seats if not each.computer] == [owner.id, one.id]
    with refused("blocked"):
        await enter(stranger, room)


async def test_a_banned_or_erased_owner_gives_way_and_the_last_one_out_closes_the_room(site, member):
    moderator = await appointed(site, await member())
    first, second, third = [await member() for _ in range(3)]
    room = await make_room(first, [second, third])

    await act_on(moderator, first, "ban")
    assert (await seen_by(third, room))["owner"] == second.id
    await erase(second)
    assert [each["player"]["id"] for each in (await seen_by(third, room))["members"]] == [third.id]
    await erase(first)
    await third.request("DELETE", f"/api/rooms/{room['id']}/members/{third.id}")

    with refused("no_such_room"):
        await seen_by(moderator, room)


async def test_a_moderator_renames_hides_and_closes_a_room(site, member, guest):
    moderator, owner = await appointed(site, await member()), await guest()
    room = await make_room(owner, name="Kaba")
    await take_down(moderator, "rooms", room["id"], "rename", name="Oda")
    await take_down(moderator, "rooms", room["id"], "hide")
    with refused("no_such_room"):
        await enter(await guest(), room)
    assert (await seen_by(owner, room))["name"] == "Oda"

    await take_down(moderator, "rooms", room["id"], "close")

    await until_told(owner, *["moderation"] * 3)
    assert await owner.request("GET", "/api/me/rooms") == {"rooms": []}


async def test_rooms_have_limits_and_a_refusal_changes_nothing(guest):
    owner, late = await guest(), await guest()
    room = await make_room(owner, [await guest() for _ in range(MAX_ROOM_MEMBERS - 1)])
    for _ in range(MAX_ROOMS - 1):
        await make_room(owner)

    with refused("room_full"):
        await enter(late, room)
    with refused("too_many_rooms"):
        await make_room(owner)
    with refused("bad_options"):
        await make_room(late, clock="3d")

    assert (await seen_by(late, room, room["key"]))["members"] == []
    assert len((await owner.request("GET", "/api/me/rooms"))["rooms"]) == MAX_ROOMS
