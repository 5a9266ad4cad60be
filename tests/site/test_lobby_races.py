"""The lobby reads, and then writes. Each test puts another change between the two."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from kahvehane.client import Client, Refused
from kahvehane.contracts import accounts
from kahvehane.contracts.accounts import Confirmation, PasswordRequest
from kahvehane_lobby.accounts.players import PlayerDirectory
from tests.support.people import PASSWORD, SUFFIXES
from tests.support.waiting import eventually

_BLOCKED = "SELECT count(*) FROM pg_stat_activity WHERE cardinality(pg_blocking_pids(pid)) > 0"


@asynccontextmanager
async def holding(site, player):
    """Locks a player's row. Gives the transaction, and a way to start a request and see it wait."""
    async with site.schema("lobby") as store, store.transaction() as transaction:
        await transaction.rows("SELECT FROM players WHERE id = %s FOR NO KEY UPDATE", player.id)
        started = []

        async def all_are_stuck():
            return await store.rows(_BLOCKED) == [(len(started),)]

        async def start(request):
            started.append(asyncio.create_task(request))
            await eventually(all_are_stuck)
            return started[-1]

        yield transaction, start


async def test_a_rename_during_registration_leaves_an_account_that_signs_in(site, guest):
    player, stranger = await guest(), await guest()
    first, second = f"İlk {next(SUFFIXES)}", f"Son {next(SUFFIXES)}"
    async with holding(site, player) as (_, start):
        registering = await start(player.register(first, PASSWORD))
        renaming = await start(player.rename(second))
    await asyncio.gather(registering, renaming)

    name = (await player.me()).name
    with pytest.raises(Refused, match="name_taken"):
        await stranger.register(name, PASSWORD)
    with pytest.raises(Refused, match="wrong_password"):
        await player.request("POST", "/api/me/erasure", {})
    assert (await stranger.sign_in(name, PASSWORD)).id == player.id


async def test_an_account_that_release_1_left_without_its_key_needs_its_password_and_is_mended(site, member):
    player = await member()
    async with site.schema("lobby") as store, Client(site.url) as elsewhere:
        await store.rows("UPDATE players SET name_key = NULL WHERE id = %s", player.id)
        with pytest.raises(Refused, match="wrong_password"):
            await player.request("POST", "/api/me/erasure", {})

        await PlayerDirectory(store).restore_name_keys()

        assert (await elsewhere.sign_in(player.name, PASSWORD)).id == player.id


async def test_a_guest_who_registers_during_an_erasure_is_not_erased_without_the_password(site, guest):
    player = await guest()
    async with site.bus() as bus:
        await accounts.CONFIRM.ask(
            bus, PasswordRequest(Confirmation(), player.id, "address", "token", "code")
        )
        await player.register(f"Yeni {next(SUFFIXES)}", PASSWORD)

        with pytest.raises(Refused, match="wrong_password"):
            await accounts.ERASE.ask(bus, player.id)

    assert (await player.me()).registered


async def test_an_old_password_cannot_renew_the_recovery_code_once_it_has_been_changed(site, member):
    player = await member()
    async with holding(site, player) as (transaction, start):
        renewing = await start(player.request("POST", "/api/me/recovery-code", {"password": PASSWORD}))
        await transaction.rows("UPDATE players SET password_hash = 'another' WHERE id = %s", player.id)

    with pytest.raises(Refused, match="wrong_password"):
        await renewing


async def test_no_token_is_issued_to_a_session_that_has_ended_meanwhile(site, member):
    player = await member()
    async with holding(site, player) as (transaction, start):
        issuing = await start(player.request("POST", "/api/me/tokens", {"label": "betik"}))
        await transaction.rows("DELETE FROM sessions WHERE player = %s", player.id)

    with pytest.raises(Refused, match="no_session"):
        await issuing


@pytest.mark.parametrize("request_of", ["block", "report", "seek", "host", "rename"])
async def test_nothing_is_written_for_a_player_who_has_been_erased_meanwhile(site, players, request_of):
    player, other = players
    requests = {
        "block": ("PUT", f"/api/me/blocks/{other.id}"),
        "report": ("POST", "/api/reports", {"player": other.id, "reason": "kaba"}),
        "seek": ("PUT", "/api/me/seek", {"id": "a", "game": "tavla"}),
        "host": ("POST", "/api/tables", {"id": "a", "game": "tavla"}),
        "rename": ("PUT", "/api/me", {"name": "Hayalet"}),
    }
    async with holding(site, player) as (transaction, start):
        asking = await start(player.request(*requests[request_of]))
        await transaction.rows("UPDATE players SET name = '' WHERE id = %s", player.id)

    with pytest.raises(Refused, match="no_session"):
        await asking


async def test_a_challenge_that_a_block_overtakes_is_closed(site, members):
    host, rival = members
    async with holding(site, host) as (transaction, start):
        challenging = await start(host.host("tavla", challenge=rival.name))
        await transaction.rows("INSERT INTO blocks VALUES (%s, %s)", rival.id, host.id)

    with pytest.raises(Refused, match="blocked"):
        await challenging

    async def how_it_ended():
        return [each.outcome.reason for each in (await host.my_tables()).tables if each.outcome]

    assert await eventually(how_it_ended) == ["cancelled"]


async def test_two_who_are_estranged_and_sit_down_at_once_are_not_both_seated(guest):
    host, one, other = [await guest() for _ in range(3)]
    await one.request("PUT", f"/api/me/blocks/{other.id}")
    table = await host.host("okey")

    answers = await asyncio.gather(one.join(table), other.join(table), return_exceptions=True)

    assert sorted(answer.code if answer else "seated" for answer in answers) == ["blocked", "seated"]
