"""A moderator renames, hides or closes a club or a tournament, and typed words never reach the log."""

import asyncio
import secrets

import pytest

from kahvehane.log.streams import TOURNAMENT_STREAM, read_next
from tests.support.community import found_club, set_role
from tests.support.moderation import act_on, appointed, erase, take_down
from tests.support.people import page
from tests.support.pure_table import refused
from tests.support.requests import status_of
from tests.support.site import kahvehane
from tests.support.tournaments import act, organised, until
from tests.support.waiting import eventually


@pytest.fixture
async def moderator(site, member):
    return await appointed(site, await member("Moderatör"))


async def measures_told_to(client):
    return [each["measure"] for each in (await client.request("GET", "/api/me/moderation"))["acts"]]


async def test_a_club_is_renamed_hidden_and_closed_and_those_who_run_it_are_told(site, moderator, member):
    founder, admin, ordinary, stranger = [await member() for _ in range(4)]
    club = await found_club(founder, members=[admin, ordinary], name="Kaba")
    path = f"/api/clubs/{club}"
    await set_role(founder, club, admin, "admin")
    rude_name = (await stranger.request("GET", path))["name"]
    tournament = await organised(founder, [ordinary], club=club)

    act_ = await take_down(moderator, "clubs", club, "rename", name=f"Kulüp {club}")

    assert (act_["old_name"], (await stranger.request("GET", path))["name"]) == (rude_name, f"Kulüp {club}")
    for name in (rude_name.upper(), f"{rude_name}."):
        with refused("name_reserved"):
            await admin.request("PUT", path, {"name": name})
        with refused("name_reserved"):
            await admin.request("POST", "/api/clubs", {"id": "again", "name": name})

    for measure, status in (("hide", 404), ("unhide", 200), ("hide", 404)):
        await take_down(moderator, "clubs", club, measure)
        assert await status_of(site, stranger, path) == status
        assert (club in str(await stranger.request("GET", f"/api/clubs?q={club}"))) == (status == 200)
    assert await status_of(site, ordinary, path) == 200
    assert club in await page(site, f"/moderation?q={club}", moderator)

    await take_down(moderator, "clubs", club, "close")

    assert await status_of(site, ordinary, path) == 404
    assert (await moderator.tournament(tournament)).phase == "cancelled"
    assert await measures_told_to(admin) == ["close", "hide", "unhide", "hide", "rename"]
    assert await measures_told_to(ordinary) == ["close"]
    assert "kaba bir ad" in await page(site, "/inbox", ordinary)


async def test_a_tournament_is_taken_down_even_after_its_organiser_is_banned(site, moderator, member):
    organiser, entrant, stranger = [await member() for _ in range(3)]
    tournament = await organised(organiser, [entrant], name="Kaba ad", starts_in=3_600_000)
    await act_on(moderator, organiser, "ban")

    async def listed_name():
        listed = (await stranger.request("GET", "/api/tournaments"))["tournaments"]
        return next((each["terms"]["name"] for each in listed if each["id"] == tournament), None)

    assert await eventually(listed_name) == "Kaba ad"
    await take_down(moderator, "tournaments", tournament, "rename", name="Akşam")
    assert (await listed_name(), (await entrant.tournament(tournament)).terms.name) == ("Akşam", "Akşam")

    await take_down(moderator, "tournaments", tournament, "hide")
    assert await listed_name() is None
    assert [await status_of(site, each, f"/tournaments/{tournament}") for each in (stranger, entrant)] == [
        404,
        200,
    ]

    closing = ("moderate", "tournament", tournament, "close", "--reason", "kaba", "--data", site.data)
    assert b"by the operator" in (await asyncio.to_thread(kahvehane, *closing)).stdout
    assert (await entrant.tournament(tournament)).phase == "cancelled"
    assert await measures_told_to(organiser) == ["close", "hide", "rename", "ban"]


async def test_a_tournaments_words_stay_out_of_its_log_and_go_with_an_erasure(site, member):
    organiser, removed, reader = [await member() for _ in range(3)]
    name, about_removed, why_cancelled = (f"Söz {secrets.token_hex(4)}" for _ in range(3))
    tournament = await organised(organiser, [removed], name=name, listed=False)
    await act(organiser, tournament, "removals", player=removed.id, reason=about_removed)
    await act(organiser, tournament, "cancellation", reason=why_cancelled)
    await until(reader, tournament, lambda view: view.seed)

    async def words():
        view = await reader.tournament(tournament)
        return [view.terms.name, *(each.reason for each in view.acts)]

    assert await words() == [name, about_removed, why_cancelled]
    stored = [await reader.tournament_record(tournament)]
    async with site.bus() as bus:
        sequence = 0
        while message := await read_next(bus, TOURNAMENT_STREAM, f"tournament.{tournament}", sequence):
            stored.append(message.data)
            sequence = message.seq
    assert len(stored) == 6
    assert "Söz".encode() not in b"".join(stored)

    await erase(removed)
    assert await words() == [name, "", why_cancelled]
    await erase(organiser)
    assert await words() == ["", "", ""]
    assert '<h1 dir="auto">Turnuva</h1>' in await page(site, f"/tournaments/{tournament}")
