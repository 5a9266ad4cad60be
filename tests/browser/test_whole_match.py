import asyncio
import random
import re

import pytest
from playwright.async_api import expect

from tests.support.browsing import PHONE


async def play_to_the_end(person, chance):
    """Returns how many taps and drags it took."""
    taps = drags = 0
    turn = ""
    while (turn := await person.next_turn(after=turn)) != "ended":
        if not await person.points("source"):
            continue  # a roll that cannot be played passes by itself
        while sources := await person.points("source"):
            before = await person.position()
            # Mostly from the back, so that the game is a race and not a long brawl.
            source = max(sources) if chance.random() < 0.8 else chance.choice(sources)
            if chance.random() < 0.5:
                await person.tap(source)
                taps += 1
            else:
                await person.pick_up(source)
                await person.put_down(chance.choice(await person.points("lit")))
                drags += 1
            assert await person.position() != before
        await person.press("#confirm")
    return taps, drags


@pytest.mark.timeout(400)
async def test_two_friends_play_a_match_verify_the_dice_and_ask_for_a_rematch(person):
    ayse = await person("/", reduced_motion="reduce")
    await ayse.choose("tavla")
    await ayse["#name"].fill("Ayşe")
    await ayse["#host"].get_by_role("radio", name="1", exact=True).check()
    await ayse.page.get_by_role("button", name="Masayı kur").click()
    await expect(ayse["#invitation"]).to_have_value(re.compile("/t/"))
    mehmet = await person(await ayse["#invitation"].input_value(), PHONE, reduced_motion="reduce")
    await expect(mehmet["#join-title"]).to_have_text("Ayşe rakip bekliyor")
    await mehmet["#name"].fill("Mehmet")
    await mehmet.press("#join .primary")

    gestures = await asyncio.gather(
        play_to_the_end(ayse, random.Random(1)), play_to_the_end(mehmet, random.Random(2))
    )

    assert all(taps and drags for taps, drags in gestures)
    titles = {await each["#ending-title"].inner_text() for each in (ayse, mehmet)}
    assert titles in ({"Maçı kazandın!", "Maçı Ayşe kazandı"}, {"Maçı kazandın!", "Maçı Mehmet kazandı"})
    assert await ayse.position() == await mehmet.position()
    assert await mehmet.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]
    for each in (ayse, mehmet):
        await expect(each["#verify"]).to_have_text("Zarları doğrula")
        verdict, report = await each.verdict()
        assert verdict == "yes"
        assert report.startswith(
            f"Evet: {await each['.rolls li'].count()} atışın hepsi oyundan önce belliydi"
        )
        await each.press("#verifier header button")

    await ayse.press("#rematch")
    await expect(mehmet["#rematch-asked"]).to_have_text("Ayşe rövanş istiyor.")
    await mehmet.press("#rematch")
    for each in (ayse, mehmet):
        await expect(each["body"]).to_have_attribute("data-phase", "playing")
    assert ayse.page.url == mehmet.page.url
