import asyncio
import json
from collections import Counter

import aiohttp
import pytest

from kahvehane.client import Client, Refused
from kahvehane_tavla.rules import ResignMatch
from tests.support.people import PASSWORD, SUFFIXES, page, until_told
from tests.support.playing import match_between, wire
from tests.support.pure_table import refused
from tests.support.waiting import eventually


async def try_password(site, name, password, address):
    async with aiohttp.request(
        "POST",
        f"{site.url}/api/sessions",
        json={"name": name, "password": password},
        headers={"X-Forwarded-For": address},
    ) as response:
        return response.headers.get("Kahvehane-Refusal", "in")


async def assert_ended(site, token):
    async with Client(site.url, token) as holder:
        with refused("no_session"):
            await holder.me()


async def test_a_guest_registers_keeps_their_table_and_signs_in_elsewhere(site, guest):
    client, number = await guest("Işık"), next(SUFFIXES)
    table = await client.host("tavla")

    await client.register(f"Işık İnce {number}", PASSWORD)

    async with Client(site.url) as phone:
        decomposed = PASSWORD.replace("ş", "s\u0327")
        assert (await phone.sign_in(f" IŞIK  ince {number}", decomposed)).id == client.id
        assert (await phone.view(table)).seat == 0
    with refused("already_registered"):
        await client.register(f"Başka {number}", PASSWORD)
    assert not any(PASSWORD in log or client.token in log for log in site.logs().values())


async def test_a_registered_name_is_nobody_elses(guest, members):
    stranger, taken = await guest(), members[0].name.upper()
    for attempt in (
        stranger.register(taken, PASSWORD),
        stranger.rename(taken),
        members[1].rename(taken),
        guest(taken),
    ):
        with refused("name_taken"):
            await attempt
    with refused("password_too_short"):
        await stranger.register("Kısa", "1234567")
    assert not (await stranger.me()).registered


async def test_of_two_who_register_one_name_at_once_one_gets_it(guest):
    name, pair = f"Yarış {next(SUFFIXES)}", [await guest(), await guest()]

    results = await asyncio.gather(*(each.register(name, PASSWORD) for each in pair), return_exceptions=True)

    assert [each.code for each in results if isinstance(each, Refused)] == ["name_taken"]


async def test_ten_wrong_passwords_close_a_name_whatever_address_they_come_from(site, members):
    name = members[0].name

    answers = await asyncio.gather(*(try_password(site, name, "yanlış", f"192.0.2.{n}") for n in range(14)))

    assert Counter(answers) == {"wrong_password": 10, "too_many_guesses": 4}
    assert await try_password(site, name, PASSWORD, "192.0.2.99") == "too_many_guesses"
    assert await try_password(site, members[1].name, PASSWORD, "192.0.2.1") == "in"


async def test_fifty_wrong_guesses_close_an_address_whatever_the_client_claims_to_be(site):
    answers = [
        await try_password(site, f"Kimse {n}", "yanlış", f"10.0.0.{n}, 198.51.100.7") for n in range(51)
    ]

    assert answers == ["wrong_password"] * 50 + ["too_many_guesses"]


async def test_a_new_password_ends_every_other_session_and_token(site, member):
    client = await member()
    program = (await client.request("POST", "/api/me/tokens", {"label": "program"}))["token"]
    with refused("wrong_password"):
        await client.request("PUT", "/api/me/password", {"password": "yanlış", "new_password": "yeni şifre"})

    session = await client.request(
        "PUT", "/api/me/password", {"password": PASSWORD, "new_password": "yeni şifre"}
    )

    for token in (client.token, program):
        await assert_ended(site, token)
    async with Client(site.url, session["token"]) as renewed:
        assert (await renewed.me()).id == client.id
    with refused("wrong_password"):
        await client.sign_in(client.name, PASSWORD)
    await client.sign_in(client.name, "yeni şifre")


async def test_a_recovery_code_works_once_however_it_was_written_down(site, member):
    client = await member()
    wish = {"name": client.name, "recovery_code": client.recovery_code.lower().replace("-", " ")}
    async with Client(site.url) as forgetful:
        with refused("password_too_short"):
            await forgetful.request("POST", "/api/recovery", wish | {"new_password": "kısa"})

        session = await forgetful.request("POST", "/api/recovery", wish | {"new_password": "yeni şifre"})

        assert session["recovery_code"] != client.recovery_code
        with refused("wrong_recovery_code"):
            await forgetful.request("POST", "/api/recovery", wish | {"new_password": "başka şifre"})
        assert (await forgetful.sign_in(client.name, "yeni şifre")).id == client.id
    await assert_ended(site, client.token)


async def test_a_token_plays_until_it_is_revoked(site, member):
    client = await member()
    made = await client.request("POST", "/api/me/tokens", {"label": "<b>program</b>"})
    async with Client(site.url, made["token"]) as program:
        assert (await client.view(await program.host("tavla"))).seat == 0
    [listed] = (await client.request("GET", "/api/me/tokens"))["tokens"]
    assert listed == {key: made[key] for key in ("id", "label", "created_at")}
    assert "&lt;b&gt;program" in await page(site, "/account", client)

    await client.request("DELETE", f"/api/me/tokens/{made['id']}")

    await assert_ended(site, made["token"])


@pytest.mark.parametrize(("route", "others_stay"), [("session", True), ("sessions", False)])
async def test_signing_out_closes_open_sockets(site, member, route, others_stay):
    client = await member()
    async with Client(site.url) as phone, wire(site, await client.host("tavla"), client) as socket:
        await phone.sign_in(client.name, PASSWORD)

        await client.request("DELETE", f"/api/me/{route}")

        assert (await socket.next("refused"))["code"] == "no_session"
        assert (await socket.socket.receive()).type is not aiohttp.WSMsgType.TEXT
        await (phone.me() if others_stay else assert_ended(site, phone.token))


async def test_ones_data_can_be_downloaded_and_erased_and_the_log_stays_sound(site, members, guest):
    leaver, other = members
    async with match_between(leaver, other) as seats:
        table = seats[0].table.id
        await leaver.say(table, "hoşça kal")
        await seats[0].send(ResignMatch())
    record = await other.record(table)
    await until_told(leaver, "lost")

    async def has_match():
        return (await leaver.request("GET", f"/api/players/{leaver.id}/matches"))["matches"]

    await eventually(has_match)
    data = await leaver.request("GET", "/api/me/data")
    assert (data["account"]["name"], data["chat"][0]["text"]) == (leaver.name, "hoşça kal")
    assert {data[part][0]["table"] for part in ("tables", "matches", "inbox")} == {table}
    assert "argon2" not in json.dumps(data)
    with refused("wrong_password"):
        await leaver.request("POST", "/api/me/erasure", {})

    await leaver.request("POST", "/api/me/erasure", {"password": PASSWORD})

    await assert_ended(site, leaver.token)
    assert ((await other.player(leaver.id)).name, await other.chat(table)) == ("", [])
    for path in ("/", f"/p/{leaver.id}", f"/p/{other.id}", "/inbox"):
        text = await page(site, path, other)
        assert (leaver.name in text, "<bdi>Silinmiş oyuncu" in text) == (False, True), path
    assert await other.record(table) == record
    with refused("no_opponent"):
        await other.rematch(table)
    assert (await (await guest()).register(leaver.name, PASSWORD)).player.id != leaver.id
