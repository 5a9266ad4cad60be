"""An annulled match is annulled once, is marked wherever it is listed, and shows in the rating's graph."""

import asyncio
import re

import pytest

from kahvehane.client import Refused
from kahvehane.log.playtime import wall_time
from kahvehane.log.streams import RESULT_STREAM, read_last
from kahvehane_tavla.rules import ResignMatch
from tests.support.moderation import act_on, appointed, evidence_on
from tests.support.people import page, rewards_of, until_told
from tests.support.playing import match_between
from tests.support.results import append, result
from tests.support.site import kahvehane
from tests.support.waiting import eventually


@pytest.fixture
async def moderator(site, member):
    return await appointed(site, await member("Moderatör"))


async def until_annulled(client, table):
    async def annulled():
        rewards = await client.rewards(table)
        return rewards.why == "annulled" and rewards

    return await eventually(annulled)


async def test_of_six_annulments_at_once_one_is_made(site, moderator, members):
    cheat, victim = members
    match = result(players=[cheat.id, victim.id], at=wall_time())
    await append(site, cheat, [match])

    tries = [act_on(moderator, each, "annul", table=match.table) for each in members * 3]
    answers = await asyncio.gather(*tries, return_exceptions=True)

    assert [each.code for each in answers if isinstance(each, Refused)] == ["already_annulled"] * 5
    assert len((await victim.request("GET", "/api/me/moderation"))["acts"]) == 1


async def test_the_graph_ends_on_the_corrected_rating(site, moderator, members):
    cheat, victim = members
    matches = [result(players=[cheat.id, victim.id], at=wall_time() - n) for n in (2, 1)]
    first, second = [each.shares[0] for each in await append(site, cheat, matches)]

    await act_on(moderator, cheat, "annul", table=matches[0].table)

    await until_annulled(cheat, matches[0].table)
    careers = (await cheat.request("GET", f"/api/players/{cheat.id}/profile"))["careers"]
    [career] = [each for each in careers if each["game"] == "tavla"]
    corrected = second.rating - first.change
    assert [rating for _, rating in career["ratings"]] == [first.rating, second.rating, corrected]
    assert (career["rating_before"], career["corrections"]) == (1500, [2])
    assert career["standing"]["rating"] == corrected
    assert 'class="correction"' in await page(site, f"/p/{cheat.id}")


async def test_the_operators_annulment_is_an_act_and_is_marked_on_every_page(site, moderator, members):
    winner, loser = members
    async with match_between(winner, loser) as seats:
        await seats[1].send(ResignMatch())
    table = seats[0].table.id
    await rewards_of(winner, table)
    await until_told(winner, "won")

    await asyncio.to_thread(kahvehane, "annul", table, "--reason", "anlaşmalı", "--data", site.data)

    assert (await until_annulled(loser, table)).note == "anlaşmalı"
    [act] = (await evidence_on(moderator, winner))["account"]["acts"]
    assert (act["measure"], act["table"], act["reason"], act["moderator"]) == (
        "annul",
        table,
        "anlaşmalı",
        None,
    )
    assert [each["table"] for each in (await loser.request("GET", "/api/me/moderation"))["acts"]] == [table]
    async with site.bus() as bus:
        stored = await read_last(bus, RESULT_STREAM, f"result.{table}.annulled")
    assert "anlaşmalı".encode() not in stored.data
    marks = {
        f"/p/{winner.id}": '"tag">iptal<',
        "/lists": '"tag">iptal<',
        "/inbox": "· iptal<",
        f"/t/{table}/replay": "Bu maç iptal edildi.",
    }
    for address, mark in marks.items():
        shown = await page(site, address, winner)
        own = re.sub(
            r'(?s)<a class="row" href="/tournaments/.*?</a>', "", shown
        )  # other tests' are listed too
        assert (mark in own, "tag won" in own) == (True, False), address
