"""A hint, a review, trying again and the practice, at okey."""

import asyncio
import re

from playwright.async_api import expect

from tests.support.browsing import UPRIGHT
from tests.support.okey import GROUPS, holding
from tests.support.okey_reviews import reviewed_hand
from tests.support.planting import rewrite


async def test_a_mistake_is_explained_found_in_the_replay_tried_again_and_practised(site, guest, person):
    player = await guest()
    table = await reviewed_hand(site, player)
    review = await player.review(table)
    decision = next(
        each
        for each in review.turns
        if each.seat == 0 and each.mistake and each.mistake.reason == "gave_okey"
    )
    options = decision.mistake.advice.options
    best, played = options[0].tile, options[decision.mistake.played].tile
    at = await person(f"/t/{table}/review#hand-1-seat-1-turn-{decision.turn}", UPRIGHT, player)

    await expect(at["#why"]).to_contain_text("bu elin okeyi")
    await expect(at[".slot.better"]).to_have_attribute("data-holds", best)
    await expect(at[".slot.worse"]).to_have_attribute("data-holds", played)

    await at.press("#replay-link")
    await expect(at["#heap-0 .tile"]).to_have_attribute("data-tile", played)
    await at.press("#review-link")
    await at.press("#retry")
    await expect(at["#judged"]).to_be_hidden()
    await expect(at[".slot.better"]).to_have_count(0)
    await at.press(f"[data-holds={best}] >> nth=0")
    await expect(at["#prompt"]).to_have_text("Doğru: en iyisi bu.")

    await at.press("main [href='/okey/practice']")
    await at.press("#draw:visible, button.slot >> nth=0")
    await expect(at["#next"]).to_be_focused()
    assert (await player.request("GET", "/api/okey/practice"))["done_today"] == 1


async def test_a_hint_marks_its_tile_and_one_that_comes_too_late_is_dropped(site, guest, person):
    player = await guest()
    table = await player.host("okey", against="easy")
    at = await person(f"/t/{table}", client=player)
    await at.next_step()
    await rewrite(site, table, lambda state: holding(state, f"{GROUPS} k13"), seat=0)
    await at.page.reload()
    await at.next_step()
    await at.page.keyboard.press("h")
    await expect(at[".advised .tile"]).to_have_attribute("data-tile", "k13")
    await expect(at[".advice-note"]).to_contain_text("siyah 13 atarak bitir")

    await at.page.reload()
    await at.next_step()
    held = asyncio.Queue()
    await at.page.route(re.compile("/hint$"), lambda route: held.put_nowait(route))
    await at.press("#advise")
    request = await held.get()
    answer = await request.fetch()
    await at.press("#rack .slot:has([data-tile=k13])")
    await at.press("#discard")
    await expect(at["#controls"]).to_have_attribute("data-step", "draw")
    async with at.page.expect_request_finished(lambda each: each.url.endswith("/hint")):
        await request.fulfill(response=answer)
    await at.press("#by-groups")
    await expect(at[".advice-note"]).to_be_empty()
    await expect(at[".advised"]).to_have_count(0)
