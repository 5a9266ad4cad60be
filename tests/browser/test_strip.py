"""What needs an answer now is shown on whatever page is open, and never over a board or a rack."""

import pytest
from playwright.async_api import expect

from kahvehane_tavla.rules import ResignMatch
from tests.support.browsing import PHONE
from tests.support.playing import match_between
from tests.support.waiting import eventually


async def ended_match(players):
    async with match_between(*players, length=1) as seats:
        await seats[0].send(ResignMatch())
    return seats[0].table.id


@pytest.mark.parametrize("game", ["tavla", "okey"])
async def test_a_rematch_calls_from_above_the_table_and_leads_to_its_seat(person, players, game):
    ayse, mehmet = players
    ended = await ended_match(players)
    at = await person(f"/t/{await mehmet.host(game, against='easy')}", PHONE, mehmet)

    rematch = await ayse.rematch(ended)

    await expect(at["#live-table"]).to_contain_text("Ayşe rövanş istiyor.")
    strip, table = await at["#live-table"].bounding_box(), await at["main"].bounding_box()
    assert strip["y"] + strip["height"] <= table["y"] + 0.5
    assert table["y"] + table["height"] <= PHONE["viewport"]["height"] + 0.5
    await at.press("#live-table a")
    await at.page.wait_for_url(f"**/t/{rematch}")


async def test_on_the_result_screen_a_rematch_is_not_told_twice(person, players):
    ayse, mehmet = players
    at = await person(f"/t/{(ended := await ended_match(players))}", client=mehmet)

    await ayse.rematch(ended)

    async def has_read_both():
        return [each.read for each in (await mehmet.inbox()).notices] == [True, True]

    await expect(at["#rematch-asked"]).to_have_text("Ayşe rövanş istiyor.")
    await eventually(has_read_both)
    await expect(at["#live-table"]).to_be_hidden()
