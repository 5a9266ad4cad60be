"""Help with an account: a link for whoever is locked out, and the operator's export and erasure."""

import json

import pytest

from kahvehane.client import Client
from tests.support.moderation import act_on, appointed, as_operator, evidence_on
from tests.support.people import PASSWORD, page, until_told
from tests.support.pure_table import refused
from tests.support.site import kahvehane

NEW_PASSWORD = "yepyeni bir parola"


@pytest.fixture
async def moderator(site, member):
    return await appointed(site, await member())


async def link_for(moderator, player):
    route = f"/api/moderation/players/{player.id}/recovery-link"
    return (await moderator.request("POST", route, {"reason": "telefonla aradı"}))["secret"]


async def use(site, secret, password=NEW_PASSWORD):
    async with Client(site.url) as stranger:
        return await stranger.request(
            "POST", "/api/recovery/link", {"secret": secret, "new_password": password}
        )


async def measures_on(player):
    return [each["measure"] for each in (await player.request("GET", "/api/me/moderation"))["acts"]]


async def test_a_link_works_once_and_puts_everyone_else_out(site, moderator, member):
    player = await member()
    secret = await link_for(moderator, player)
    await until_told(player, "moderation")
    assert f'/recover/{secret}" readonly' in await page(site, f"/recover/{secret}", moderator)
    assert 'name="new_password"' in await page(site, f"/recover/{secret}")
    with refused("password_too_short"):
        await use(site, secret, "kısa")

    session = await use(site, secret)

    assert (session["player"]["id"], bool(session["recovery_code"])) == (player.id, True)
    with refused("recovery_link_spent"):
        await use(site, secret)
    with refused("no_session"):
        await player.me()
    player.token = None
    with refused("wrong_password"):
        await player.sign_in(player.name, PASSWORD)
    await player.sign_in(player.name, NEW_PASSWORD)
    assert await measures_on(player) == ["recovery_link"]


@pytest.mark.parametrize("how", ["a day", "another link", "a new password", "its maker", "an appointment"])
async def test_a_link_ends_with(site, moderator, member, how):
    player = await member()
    secret = await link_for(moderator, player)

    if how == "a day":
        async with site.schema("lobby") as lobby:
            await lobby.rows(
                "UPDATE recovery_links SET at = at - '1 day'::interval WHERE player = %s", player.id
            )
    elif how == "another link":
        await link_for(moderator, player)
    elif how == "a new password":
        await player.request("PUT", "/api/me/password", {"password": PASSWORD, "new_password": PASSWORD})
    elif how == "its maker":
        await as_operator(site, moderator, "unappoint")
    else:
        await appointed(site, player)

    with refused("recovery_link_spent"):
        await use(site, secret)


async def test_only_the_operator_helps_a_moderator_and_nobody_a_guest_or_the_banned(
    site, moderator, member, guest
):
    colleague, banned = await appointed(site, await member()), await member()
    await act_on(moderator, banned, "ban")
    for player, code in [
        (colleague, "operator_only"),
        (await guest(), "not_registered"),
        (banned, "player_banned"),
    ]:
        with refused(code):
            await link_for(moderator, player)

    link = kahvehane(
        "moderate", "recovery-link", colleague.name, "--data", site.data, text=True
    ).stdout.strip()

    assert link.startswith(f"{site.url}/recover/")
    assert (await use(site, link.rpartition("/")[2]))["player"]["id"] == colleague.id


async def test_the_operator_exports_and_erases_an_account_and_each_is_an_act(site, moderator, member):
    player = await member()
    held = await player.request("GET", "/api/me/data")

    exported = json.loads(kahvehane("moderate", "export", player.name, "--data", site.data).stdout)

    assert (exported.keys(), exported["account"]["name"]) == (held.keys(), player.name)
    async with site.schema("lobby") as lobby:
        sessions = await lobby.rows("SELECT 1 FROM sessions WHERE player = %s", player.id)
    assert len(sessions) == len(held["account"]["sessions"])
    assert await measures_on(player) == ["export"]

    command = ("moderate", "erase", player.name, "--reason", "kendisi istedi", "--data", site.data)
    assert kahvehane(*command, input=b"n\n").returncode == 1
    assert kahvehane(*command, "--yes", text=True).stdout == f"{player.name} is erased.\n"

    account = (await evidence_on(moderator, player))["account"]
    assert account["player"]["name"] == ""
    assert [each["reason"] for each in account["acts"] if each["measure"] == "erase"] == ["kendisi istedi"]
