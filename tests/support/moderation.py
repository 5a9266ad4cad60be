"""Moderators, and what they do."""

import secrets

import aiohttp

from kahvehane.client import Client
from kahvehane.contracts.moderation import OPERATORS_ACT, ActRequest
from tests.support.people import PASSWORD, SUFFIXES


async def appointed(site, client):
    await as_operator(site, client, "appoint")
    return client


async def act_on(moderator, player, measure, reason="kurallara aykırı", **details):
    body = {"measure": measure, "reason": reason, **details}
    return await moderator.request("POST", f"/api/moderation/players/{player.id}/acts", body)


async def evidence_on(moderator, player):
    return await moderator.request("GET", f"/api/moderation/players/{player.id}")


async def registered_from(site, address, name="Komşu"):
    """A closed client, which has only an id, a name and a token."""
    body = {"name": f"{name} {next(SUFFIXES)}", "password": PASSWORD}
    headers = {"X-Forwarded-For": address}
    async with aiohttp.request("POST", f"{site.url}/api/accounts", json=body, headers=headers) as response:
        session = await response.json()
    async with Client(site.url, session["token"]) as client:
        client.id = session["player"]["id"]
        client.name = body["name"]
    return client


async def take_down(moderator, kind, subject, measure, **details):
    body = {"measure": measure, "reason": "kaba bir ad", **details}
    return await moderator.request("POST", f"/api/moderation/{kind}/{subject}/acts", body)


async def as_operator(site, player, measure):
    async with site.bus() as bus:
        await OPERATORS_ACT.ask(bus, ActRequest(secrets.token_hex(8), player.id, measure, ""))


async def erase(client):
    await client.request("POST", "/api/me/erasure", {"password": PASSWORD})
