import asyncio

import pytest

from kahvehane.client import Refused
from tests.support.community import found_club, roles_in
from tests.support.people import PASSWORD
from tests.support.pure_table import refused
from tests.support.waiting import eventually


async def test_a_request_waits_for_an_admin_and_shows_the_applicant_nothing(members):
    admin, applicant = members
    club = await found_club(admin, "request", [applicant])
    membership = f"/api/clubs/{club}/members/{applicant.id}"

    assert await roles_in(club, applicant) == {}
    assert await roles_in(club, admin) == {admin.id: "admin", applicant.id: "applicant"}
    with refused("admins_only"):
        await applicant.request("PUT", membership, {"role": "member"})
    await admin.request("PUT", membership, {"role": "member"})
    assert await roles_in(club, applicant) == {admin.id: "admin", applicant.id: "member"}


async def test_a_club_by_invitation_is_hidden_and_its_link_can_be_revoked(members, member):
    admin, invited = members
    late = await member()
    club = await found_club(admin, "invitation")
    path = f"/api/clubs/{club}"
    link = {"invitation": (await admin.request("POST", f"{path}/invitation"))["invitation"]}

    joined = await invited.request("POST", f"{path}/members", link)
    await admin.request("DELETE", f"{path}/invitation")

    assert (joined["my_role"], joined["invitation"]) == ("member", None)
    assert club not in str(await late.request("GET", "/api/clubs"))
    with refused("invitation_revoked"):
        await late.request("POST", f"{path}/members", link)
    for request in (("GET", f"{path}?invitation={link['invitation']}"), ("POST", f"{path}/members", {})):
        with refused("no_such_club"):
            await late.request(*request)


async def test_the_last_admin_names_another_and_the_last_member_closes_the_club(members):
    admin, other = members
    club = await found_club(admin, members=[other])
    path = f"/api/clubs/{club}"

    for request in (
        ("DELETE", f"{path}/members/{admin.id}"),
        ("PUT", f"{path}/members/{admin.id}", {"role": "member"}),
    ):
        with refused("last_admin"):
            await admin.request(*request)
    await admin.request("PUT", f"{path}/members/{other.id}", {"role": "admin"})
    leaving = [each.request("DELETE", f"{path}/members/{each.id}") for each in members]
    assert not [
        each for each in await asyncio.gather(*leaving, return_exceptions=True) if isinstance(each, Refused)
    ]

    with refused("no_such_club"):
        await other.request("GET", path)


async def test_an_erased_admin_is_followed_by_the_eldest_member(members, member):
    admin, eldest = members
    younger = await member()
    club = await found_club(admin, members=[eldest, younger])
    assert (await admin.request("GET", "/api/me/data"))["account"]["clubs"][0]["club"] == club

    await admin.request("POST", "/api/me/erasure", {"password": PASSWORD})

    assert await roles_in(club, eldest) == {eldest.id: "admin", younger.id: "member"}


async def test_a_clubs_table_is_for_its_members_alone(members, member):
    admin, other = members
    stranger = await member()
    club = await found_club(admin, members=[other])
    with refused("members_only"):
        await stranger.host("tavla", club=club)

    table = await admin.host("tavla", club=club, listed=True)

    async def listed():
        return [each["table"] for each in (await other.request("GET", f"/api/clubs/{club}"))["tables"]]

    assert await eventually(listed) == [table]
    assert table not in str(await stranger.open_tables())
    with refused("members_only"):
        await stranger.join(table)
    await other.join(table)


@pytest.mark.parametrize(
    ("details", "code"),
    [
        ({"name": " "}, "name_empty"),
        ({"name": "a" * 41}, "name_too_long"),
        ({"name": "a\0"}, "name_unprintable"),
        ({"name": "a", "description": "b" * 201}, "text_too_long"),
    ],
)
async def test_bad_details_are_refused(member, details, code):
    with refused(code):
        await (await member()).request("POST", "/api/clubs", {"id": "bad", **details})


async def test_a_name_is_taken_once_and_a_player_has_twenty_clubs(member, guest):
    founder = await member()
    await founder.request("POST", "/api/clubs", {"id": "one", "name": "Kadıköy Tavlacıları"})

    with refused("club_name_taken"):
        await founder.request("POST", "/api/clubs", {"id": "two", "name": "KADIKOY  tavlacilari"})
    with refused("not_registered"):
        await found_club(await guest())
    for _ in range(19):
        await found_club(founder)
    with refused("too_many_clubs"):
        await found_club(founder)
