import asyncio

import pytest

from kahvehane.client import Client, Refused
from kahvehane_lobby.accounts.names import key_of
from kahvehane_lobby.accounts.players import PlayerDirectory
from tests.support.people import PASSWORD, SUFFIXES
from tests.support.pure_table import refused


async def test_a_name_signs_in_with_any_i_and_no_look_alike_can_be_taken(guest):
    n = next(SUFFIXES)
    owner, other = await guest(), await guest()
    await owner.register(f"Ismail {n}", PASSWORD)

    for typed, code in [("ismail", "name_taken"), ("lsmaiI", "name_taken"), ("Ismаil", "name_confusable")]:
        with refused(code):
            await other.register(f"{typed} {n}", PASSWORD)
        with refused(code):
            await other.rename(f"{typed} {n}")
    for typed in ("ismail", "İSMAİL", "ısmaıl"):
        assert (await other.sign_in(f"{typed} {n}", PASSWORD)).id == owner.id


async def test_of_look_alikes_registered_at_once_one_gets_the_name(guest):
    n = next(SUFFIXES)
    wishes = [
        (await guest()).register(f"{name} {n}", PASSWORD) for name in ("Ilgın", "İlgin", "Ilgin", "İlgın")
    ]

    answers = await asyncio.gather(*wishes, return_exceptions=True)

    assert [each.code for each in answers if isinstance(each, Refused)] == ["name_taken"] * 3


async def test_accounts_that_collided_in_release_1_all_sign_in_and_keep_their_names(site, guest):
    n = next(SUFFIXES)
    people = {f"Sıla {n}": await guest(), f"Sila {n}": await guest()}
    async with site.schema("lobby") as store:
        for name, client in people.items():
            await client.register(f"Geçici {next(SUFFIXES)}", PASSWORD)
            as_it_was = "UPDATE players SET name = %s, name_key = %s, skeleton = NULL WHERE id = %s"
            await store.rows(as_it_was, name, key_of(name), client.id)
        await PlayerDirectory(store).restore_name_keys()

    for name, client in people.items():
        assert (await client.sign_in(name, PASSWORD)).id == client.id
        assert (await client.rename(name.lower())).name == name.lower()


@pytest.mark.parametrize("act", ["sign out", "new password", "recovery"])
async def test_the_guests_session_ends_with_the_accounts(site, guest, act):
    tab = await guest()
    async with Client(site.url, tab.token) as other_tab, Client(site.url) as phone:
        session = await other_tab.register(name := f"Üye {next(SUFFIXES)}", PASSWORD)
        await phone.sign_in(name, PASSWORD)
        assert (await tab.me()).registered
        recovery = {"name": name, "recovery_code": session.recovery_code, "new_password": PASSWORD}
        requests = {
            "sign out": ("DELETE", "/api/me/session"),
            "new password": ("PUT", "/api/me/password", {"password": PASSWORD, "new_password": PASSWORD}),
            "recovery": ("POST", "/api/recovery", recovery),
        }

        await other_tab.request(*requests[act])

        with refused("no_session"):
            await tab.me()
        if act == "sign out":
            assert (await phone.me()).id == tab.id


async def test_a_recovery_opens_a_name_that_wrong_passwords_had_closed(site, member):
    ayse = await member()
    async with Client(site.url) as door:
        for code in ["wrong_password"] * 10 + ["too_many_guesses"]:
            with refused(code):
                await door.sign_in(ayse.name, "bilmiyorum")

        recovery = {"name": ayse.name, "recovery_code": ayse.recovery_code, "new_password": 2 * PASSWORD}
        await door.request("POST", "/api/recovery", recovery)

        assert (await door.sign_in(ayse.name, 2 * PASSWORD)).id == ayse.id
